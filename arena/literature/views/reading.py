"""Reading a source: on its own page, beside the editor, or at a passage that is quoted from it."""

import re
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from arena.base.forms import whole_number
from arena.base.refusals import Invalid, NotFound
from arena.base.text import one_line
from arena.engine import spec
from arena.evidence.identifiers import Identifier, without_mentions
from arena.evidence.papers import suggesting
from arena.evidence.papers.paper import Range
from arena.evidence.quotations import TextBasis
from arena.knowledge import access as library_policy
from arena.knowledge.queries import library
from arena.literature import access as policy
from arena.literature.actions import searching
from arena.literature.queries import checking
from arena.literature.queries.layout import laid_out
from arena.literature.queries.sources import ReadableSource, SourceText, ref_of
from arena.literature.views.frames import access_to, citing_in, shown, writing_in
from arena.people.access import member
from arena.people.models import User
from arena.reading.history import open_arena
from arena.web.views.blocks import fingerprint
from arena.web.views.responses import refusal_as_message

PASSAGE = re.compile(r"([0-9]{1,8})-([0-9]{1,8})")


@require_safe
def source(request: HttpRequest, source: str) -> HttpResponse:
    found, viewer = library.source_at(request.user, source), request.user
    listed = library.listed(viewer, [found])[0]
    names = found.names.filter(ref__in=listed.entry.work.refs)
    asked = [name for name in names if name.ask or name.answered_at]
    context = {
        **reader(request, ReadableSource(viewer, listed.identifiers[0].ref)),
        "listed": listed,
        "key": source,
        "checked": listed.entry.checked and (found.checked_by, found.checked_at),
        "names": [(Identifier.from_ref(name.ref), name) for name in asked],
    }
    if isinstance(viewer, User):
        context["may_vouch"] = not listed.entry.checked and not library_policy.why_not_vouch(viewer)
        waits = found.found_by and not listed.entry.found_by
        context["may_describe"] = waits or not library_policy.why_not_describe(viewer, found)
    return render(request, "literature/source.html", context)


@require_safe
def read(request: HttpRequest, arena: int | None = None) -> HttpResponse:
    access = access_to(request, arena)
    found = ReadableSource(request.user, _named(request.GET.get("ref", "")), access)
    return shown(request, "literature/reader.html", reader(request, found))


@require_safe
def quotation(request: HttpRequest, arena: int, contribution: str, key: str) -> HttpResponse:
    """What the record has of it, above the paper as this reader can open it."""
    access = open_arena(request.user, arena)
    quoted, recorded = checking.quotation_at(access, contribution, key)
    found = ReadableSource(request.user, recorded.source or quoted.ref, access)
    texts = sorted(found.to_check_against(), key=lambda text: text.digest != recorded.digest)
    text, check = checking.best_check(texts, quoted.words) or (None, None)
    passage = (check.passage.start, check.passage.end) if check and check.passage else (0, 0)
    now = checking.result_of(quoted.ref, quoted.words, text, check) if text and check else None
    context = {
        **reader(request, found, text, passage),
        "quoted": quoted,
        "recorded": recorded,
        "now": now,
    }
    return shown(request, "literature/reader.html", context)


@require_safe
def summary(request: HttpRequest) -> HttpResponse:
    """What a citation in the text shows when it is pointed at."""
    found = ReadableSource(request.user, _named(request.GET.get("ref", "")))
    text = found.abstract or found.full_text
    paragraphs = text.prepared.paper.paragraphs if text else ()
    abstract = [
        one for one in paragraphs if one.headings[:1] == ("Abstract",) and one.kind == "prose"
    ]
    context = {"source": found, "text": text, "abstract": abstract}
    return render(request, "literature/summary.html", context)


@login_required
@require_POST
def fetch(request: HttpRequest) -> HttpResponse:
    access = access_to(request, whole_number(request, "arena"))
    found = ReadableSource(request.user, _named(request.POST.get("ref", "")), access)
    with refusal_as_message(request):
        searching.fetch(actor=member(request.user), ref=found.ref)
    return redirect(found.address(about=_about(request.POST)))


def reader(
    request: HttpRequest,
    found: ReadableSource,
    text: SourceText | None = None,
    passage: Range = (0, 0),
) -> dict[str, Any]:
    """Unless it is given a text and a passage, they are those that the address names."""
    texts, access, wanted = found.texts, found.access, request.GET.get("text", "")
    named = next((one for one in texts if one.short_digest == wanted), None)
    if named and (at := PASSAGE.fullmatch(request.GET.get("at", ""))):
        passage = (int(at[1]), max(int(at[1]), int(at[2])))
    text, about = text or named or next(iter(texts), None), _about(request.GET)
    passages = text.prepared.finder.about(about) if text and about else []
    citing = citing_in(access or writing_in(request))
    return {
        **citing,
        "title": found.citation.name,
        "arena": access and access.arena,
        "notices": list(map(Identifier.from_ref, found.citation.work.notices)),
        "source": found,
        "row": spec.row_name(citing["cites_with"], found.ref) if citing else "",
        "text": text,
        "others": [(one, found.address(text=one.short_digest)) for one in texts if one != text],
        "layout": text and laid_out(text.prepared.paper, passage),
        "is_whole": bool(text and text.basis != TextBasis.ABSTRACT),
        "about": about,
        "passages": [(one, found.address_of(text, one.start, one.end)) for one in passages if text],
        "may_attach": access and access.person and not policy.why_not_attach(access),
        "is_blind": access and policy.is_blind(access),
        "may_remove": access
        and text
        and text.attached
        and not policy.why_not_remove(access, text.attached),
        "looks_up": settings.LOOKUPS,
        "state": fingerprint([found.entry, [one.digest for one in texts], found.is_awaited]),
    }


def _about(asked: QueryDict) -> str:
    return without_mentions(one_line(asked.get("about", "")[: suggesting.MOST_CHARACTERS]))


def _named(written: str) -> str:
    try:
        return ref_of(written)
    except Invalid:
        raise NotFound from None
