"""What members do to the library's entries."""

from dataclasses import dataclass

from django.db import transaction

from arena.base import clock, text
from arena.base.refusals import Invalid, Refusal
from arena.engine import Access
from arena.evidence import identifiers, library
from arena.evidence.identifiers import Identifier
from arena.evidence.models import Name, Source
from arena.evidence.works import MOST_CHARACTERS, YEAR, work
from arena.knowledge import access as policy
from arena.knowledge.queries.library import source_at
from arena.people.access import in_good_standing
from arena.people.models import User


@dataclass(frozen=True)
class Details:
    identifier: str = ""
    title: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""


@transaction.atomic
def add(*, actor: User, details: Details) -> Identifier:
    """Every member can then see it. Typed details give way to a service's, when those come."""
    in_good_standing(actor)
    found = identifiers.find_in_entry(written := text.one_line(details.identifier)[:2000])
    if written and (not found or len({identifier.kind for identifier in found}) < len(found)):
        message = "Give one source’s PMID, DOI, or arXiv, PMC, trial or dataset number."
        raise Invalid("identifier", f"{message} For several sources, import a file.")
    if details.year is not None and not YEAR.fullmatch(str(details.year)):
        raise Invalid("year", "Give a year of four digits.")
    missing = None if found else "Give an identifier, or else a title."
    typed = work(
        title=text.checked(details.title, field="title", most=MOST_CHARACTERS, missing=missing),
        authors=details.authors,
        date=details.year or "",
        venue=text.checked(details.venue, field="venue", most=MOST_CHARACTERS),
        refs=[identifier.ref for identifier in found],
    )
    if not (typed.title or typed.refs):
        raise Invalid("title", "Give an identifier, or else a title.")
    library.lock()
    known = Source.objects.filter(names__ref__in=typed.refs or [typed.title_ref]).first()
    if found and found[0].kind == "source" and not (known and known.listed_by_id):
        raise Invalid("identifier", "The library has no such entry.")
    if known and typed.title and known.checked_at:
        Access.require(policy.why_not_describe(actor, known))
    seen = known is not None and policy.known_sources(actor).filter(pk=known.pk).exists()
    if doubts := library.enter([typed], actor, correcting=True, seen=seen).doubts:
        raise Invalid("identifier", doubts[0].replace(", so they were kept apart", ""))
    library.want(typed.refs)
    return found[0] if found else Identifier.from_ref(typed.title_ref)


@transaction.atomic
def vouch(*, actor: User, key: str) -> None:
    """A citation reviewer has seen that the source exists, and is as described."""
    Access.require(policy.why_not_vouch(actor))
    if actor.is_agent:
        raise Refusal("agent", "This mark says that a person checked it.")
    library.lock()
    Source.objects.filter(pk=source_at(actor, key).pk).update(
        checked_by=actor, checked_at=clock.now()
    )


def look_again(*, actor: User, key: str) -> None:
    names = source_at(in_good_standing(actor), key).names.exclude(ask="")
    if not names.exists():
        raise Refusal("no-service", "No service that Crux calls knows this kind of identifier.")
    names.update(due_at=clock.now(), urgency=Name.Urgency.PASTED, failures=0)
