"""The library."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, File, Query, Schema, UploadedFile

from arena.base.refusals import NotFound
from arena.base.text import plain
from arena.evidence import imports
from arena.evidence.models import Import
from arena.knowledge.actions import sources
from arena.knowledge.queries import library
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer

operation = Operations()


class SourceIn(In):
    identifier: str = ""
    title: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""


class UseOut(Schema):
    arena: int
    where: str
    stance: str
    design: str
    verdicts: list[str]


class SourceOut(Schema):
    key: str
    refs: list[str]
    title: str
    authors: list[str]
    year: int | None
    venue: str
    well_formed: bool
    lookup: str = Field(description="found, absent, elsewhere, waiting, unreachable, or empty.")
    checked: bool
    standing: str = Field(description="Such as retracted, expression_of_concern or notice.")
    flags: list[str]
    cited: list[UseOut]


class ImportOut(Schema):
    key: str
    total: int | None
    done: int
    added: int
    known: int
    left_out: int
    faults: list[str]
    finished_at: datetime | None


def _out(source: library.ListedSource) -> SourceOut:
    work = source.entry.work
    return SourceOut(
        key=source.identifiers[0].key,
        refs=[identifier.ref for identifier in source.identifiers],
        title=source.title,
        authors=list(work.authors),
        year=work.year,
        venue=work.venue,
        well_formed=source.well_formed,
        lookup=source.entry.state,
        checked=source.checked,
        standing=work.standing,
        flags=[flag.words for flag in source.flags],
        cited=[
            UseOut(
                arena=use.arena,
                where=use.where,
                stance=use.citation.stance,
                design=use.citation.design,
                verdicts=list(use.citation.verdicts),
            )
            for use in source.uses
        ],
    )


def _one(request: HttpRequest, key: str) -> SourceOut:
    return _out(library.listed(viewer(request), [library.source_at(viewer(request), key)])[0])


@operation("GET /evidence", "evidence.list", Scope.READ, Page[SourceOut])
def listing(request: HttpRequest, paging: Query[Paging], q: str = "", only: str = "") -> Any:
    """Search by words or an identifier. `only` is `cited` or `flagged`."""
    who = viewer(request)
    return paging.of(
        library.search(who, q, only), lambda part: list(map(_out, library.listed(who, part)))
    )


@operation("POST /evidence", "evidence.add", Scope.PARTICIPATE, SourceOut)
def add(request: HttpRequest, body: SourceIn) -> SourceOut:
    """List a source for every member, by identifier or by hand. It is looked up afterwards."""
    return _one(
        request, sources.add(actor=actor(request), details=sources.Details(**body.model_dump())).key
    )


@operation("POST /evidence/imports", "evidence.import", Scope.PARTICIPATE, ImportOut)
def start_import(request: HttpRequest, file: File[UploadedFile]) -> ImportOut:
    """Import a file of references, in the background."""
    return ImportOut.from_orm(imports.start(actor=actor(request), file=file))


@operation("GET /evidence/imports/{key}", "evidence.import_status", Scope.READ, ImportOut)
def progress(request: HttpRequest, key: str) -> Any:
    """How far an import of yours has come, and each record that it could not read."""
    if job := Import.objects.filter(by=actor(request), key=plain(key)).first():
        return job
    raise NotFound


@operation("GET /evidence/{source}", "evidence.get", Scope.READ, SourceOut)
def get(request: HttpRequest, source: str) -> SourceOut:
    """One source, by its key, with where you may see it cited."""
    return _one(request, source)


@operation("POST /evidence/{source}/check", "evidence.vouch", Scope.PARTICIPATE)
def vouch(request: HttpRequest, source: str) -> None:
    """As a citation reviewer, mark it as checked by a person."""
    sources.vouch(actor=actor(request), key=source)


@operation("POST /evidence/{source}/lookup", "evidence.look_again", Scope.PARTICIPATE)
def look_again(request: HttpRequest, source: str) -> None:
    """Have it looked up again soon."""
    sources.look_again(actor=actor(request), key=source)
