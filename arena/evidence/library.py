"""Keeps one entry for each source, whatever it is called and whoever describes it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from arena.base import clock, fulltext, plain_sql
from arena.evidence.identifiers import Identifier
from arena.evidence.models import Ask, Name, Service, Source
from arena.evidence.works import (
    ARXIV_DOI,
    FLAGGED,
    REGISTRIES,
    Publication,
    SourceStanding,
    gravity,
    titles_differ,
)
from arena.people.models import User

# The first question to ask about each kind of identifier, in the order in which they are believed.
FIRST_ASK = {"pmid": "pubmed", "pmc": "pmc", "doi": "crossref", "arxiv": "datacite"}
KINDS = [*FIRST_ASK, *REGISTRIES, "source"]
Urgency = Name.Urgency


@dataclass
class AddedSources:
    added: int = 0
    known: int = 0
    doubts: list[str] = field(default_factory=list)


def lock() -> None:
    """Merging touches several sources, so the library has one writer at a time."""
    Service.objects.select_for_update().get_or_create(name="library")


def kind_of(ref: str) -> str:
    return ref.partition(":")[0]


def in_order(names: Iterable[Name]) -> list[Name]:
    return sorted(names, key=lambda name: (KINDS.index(kind_of(name.ref)), name.ref))


def first_ask(ref: str) -> str:
    return "datacite" if ref.startswith(ARXIV_DOI) else FIRST_ASK.get(kind_of(ref), "")


def want(refs: Collection[str], *, watch: bool = False) -> None:
    """Have these looked up soon. It calls nothing, so it can run in any transaction."""
    if not refs:
        return
    settled = (
        f"SELECT watched FROM evidence_name WHERE urgency <> %s AND ref {plain_sql.one_of(refs)}"
    )
    watched = plain_sql.column(settled, Urgency.IMPORTED, *refs)
    if len(watched) == len(set(refs)) and (all(watched) or not watch):
        return
    known = Name.objects.filter(ref__in=refs)
    with transaction.atomic():
        lock()
        for ref in set(refs) - set(known.values_list("ref", flat=True)):
            twin = Name.objects.filter(ref=_twin(ref)).first()
            source = twin.source if twin else Source.objects.create(search=fulltext.indexed(ref))
            _name(ref, source, Urgency.PASTED).save()
        names = Name.objects.filter(source__in=known.values("source"))
        names.filter(Q(state=Name.State.WAITING) | Q(urgency=Urgency.IMPORTED)).update(
            urgency=Urgency.PASTED
        )
        if watch:
            idle = names.filter(watched=False, due_at=None).exclude(ask="")
            idle.update(due_at=clock.now(), urgency=Urgency.RECHECK)
            names.update(watched=True)


def ask(refs: Collection[str], *, person: User | None = None, arena: int | None = None) -> None:
    """Have these looked up for a place that is new to them, as if nobody had ever typed them."""
    want(refs)
    if not (refs and settings.LOOKUPS):
        return
    asked = Ask.objects.filter(person=person, arena=arena).values("name")
    if names := list(Name.objects.filter(ref__in=refs).exclude(pk__in=asked)):
        _ask_afresh(names, Urgency.PASTED, person=person, arena=arena)


def _ask_afresh(names: Iterable[Name], urgency: int, **place: User | int | None) -> None:
    for name in (name for name in names if settings.LOOKUPS and first_ask(name.ref)):
        Ask.objects.create(name=name, **place)
        Name.objects.filter(pk=name.pk).update(
            ask=first_ask(name.ref), due_at=clock.now(), urgency=urgency, failures=0
        )


def answer_asks(name: Name) -> None:
    name.asks.filter(person=None).delete()
    name.asks.update(answered=True)


def learn(name: Name, work: Publication, service: str) -> None:
    """A service's word settles which identifiers belong together. The caller holds the lock."""
    name.state, name.reply, name.answered_by = Name.State.FOUND, work.as_json(), service
    name.save()
    answer_asks(name)
    refs = _with_aliases({name.ref, *(ref for ref in work.refs if not _is_anothers(ref, work))})
    source = _merged(list(Source.objects.filter(names__ref__in=refs).distinct().order_by("pk")))
    names = list(source.names.all())
    for other in (other for other in names if other.ref not in refs):
        if _was_joined_in_error(other, work, refs):
            other.source = Source.objects.create(listed_by=source.listed_by)
            other.save(update_fields=["source"])
            describe(other.source)
            source.checked_by = source.checked_at = None
    watched = any(other.watched for other in names)
    for ref in refs - {other.ref for other in names}:
        _name(ref, source, Urgency.RECHECK).save()
    source.names.update(watched=watched)
    # PubMed has just answered for its other number too.
    if work.value_of("pmid"):
        for number in source.names.filter(ref__startswith="pmc:"):
            answer_asks(number)
        source.names.filter(ref__startswith="pmc:").update(ask="", due_at=None, state="")
    describe(source)


def _primes(names: Iterable[Name]) -> dict[str, str]:
    """Asked for an alias DOI, Crossref answers with the record of the DOI that replaced it."""
    return {
        name.ref: ref
        for name in names
        if name.reply and kind_of(name.ref) == "doi"
        for ref in name.reply["refs"]
        if kind_of(ref) == "doi"
    }


def _with_aliases(refs: set[str]) -> set[str]:
    primes = _primes(Name.objects.filter(source__names__ref__in=refs))
    meant = {primes.get(ref, ref) for ref in refs}
    return refs | meant | {alias for alias, prime in primes.items() if prime in meant}


def _is_anothers(ref: str, work: Publication) -> bool:
    """A notice or a reply can carry its paper's DOI. That stays with the paper."""
    pmid = work.value_of("pmid")
    if pmid is None or kind_of(ref) != "doi":
        return False
    rivals = Name.objects.filter(
        source__names__ref=ref, ref__startswith="pmid:", reply__isnull=False
    )
    replies = (
        Publication.from_json(rival.reply or {}) for rival in rivals.exclude(ref=f"pmid:{pmid}")
    )
    papers = (reply for reply in replies if reply.standing != SourceStanding.NOTICE)
    return any(_with_aliases({ref}).intersection(paper.refs) for paper in papers)


def _was_joined_in_error(other: Name, work: Publication, refs: set[str]) -> bool:
    """Where only somebody's file joins them, no retraction may pass from one to the other."""
    if kind_of(other.ref) == "source" or _twin(other.ref) in refs:
        return False
    if kind_of(other.ref) in map(kind_of, refs):
        return True
    vouched = (Publication.from_json(n.reply).refs for n in other.source.names.all() if n.reply)
    if any(other.ref in together and refs.intersection(together) for together in vouched):
        return False
    if other.reply:
        return titles_differ(other.reply["title"], work.title)
    return work.standing in FLAGGED


def enter(
    works: Sequence[Publication], by: User, *, correcting: bool = False, seen: bool = False
) -> AddedSources:
    """List these for every member. The caller holds the lock.

    `seen` says that whoever lists them has already been shown their look-ups.

    The new ones are written together, since one at a time is too slow for a large file.
    """
    every = {ref for work in works for ref in (*work.refs, *map(_twin, work.refs), work.title_ref)}
    known = dict(Name.objects.filter(ref__in=every).values_list("ref", "source"))
    entered, fresh, taken, others = AddedSources(), [], set(known), []
    for work in works:
        refs = {*work.refs, *map(_twin, work.refs), *_by_title(work)}
        if taken.isdisjoint(refs):
            fresh.append(work)
            taken |= refs
        else:
            others.append(work)
    sources = [_described(Source(typed=w.as_json(), listed_by=by), [], w.refs) for w in fresh]
    Source.objects.bulk_create(sources)
    Name.objects.bulk_create(
        _name(ref, source, Urgency.IMPORTED)
        for work, source in zip(fresh, sources, strict=True)
        for ref in (*work.refs, *_by_title(work))
    )
    entered.added = len(fresh)
    for work in others:
        _enter_again(work, by, entered, correcting, seen)
    return entered


def describe(source: Source) -> None:
    names = in_order(source.names.all())
    _described(source, names, [name.ref for name in names]).save()


def _enter_again(
    work: Publication, by: User, entered: AddedSources, correcting: bool, seen: bool
) -> None:
    """It counts as new unless members could see it, so that no private citation shows."""
    refs = list(work.refs or _by_title(work))
    named = Q(names__ref__in=[*refs, *map(_twin, refs)])
    sources = list(Source.objects.filter(named).distinct().order_by("pk"))
    if sources and not correcting and all(kind_of(ref) in REGISTRIES for ref in refs):
        known = sources[0].title
        if titles_differ(work.title, known):  # Two works can be about one trial, or one dataset.
            again = enter([replace(work, refs=())], by)
            entered.added, entered.known = entered.added + again.added, entered.known + again.known
            return
    if not sources:
        # It has the title of an entry. That is the same work, unless their identifiers differ.
        alike = Source.objects.filter(names__ref=work.title_ref).first()
        fits = alike and _may_join(list(alike.names.all()), refs)
        sources = [alike if alike and fits else Source.objects.create()]
    names = list(Name.objects.filter(source__in=sources))
    was_listed = any(source.listed_by_id for source in sources)
    if not (was_listed or seen):
        _ask_afresh((name for name in names if name.ref in refs), Urgency.IMPORTED)
    entered.known, entered.added = entered.known + was_listed, entered.added + (not was_listed)
    if _may_join(names, refs):
        sources = [_merged(sources)]
        for ref in set(refs) - {name.ref for name in names}:
            _name(ref, sources[0], Urgency.IMPORTED).save()
    else:
        labels = " and ".join(Identifier.from_ref(ref).label for ref in refs)
        entered.doubts.append(f"{labels} are not known as one work, so they were kept apart.")
        for ref in set(refs) - {name.ref for name in names}:
            sources.append(Source.objects.create())
            _name(ref, sources[-1], Urgency.IMPORTED).save()
    for source in sources:
        fills = work.title and (correcting or not (source.typed or {}).get("title"))
        if fills or not source.listed_by_id or {name.ref for name in names} != set(refs):
            source.typed = work.as_json() if fills else source.typed
            source.listed_by_id = source.listed_by_id or by.pk
            describe(source)


def _may_join(names: list[Name], refs: list[str]) -> bool:
    """No file joins what the services have apart, or spreads a retraction to another identifier."""
    together = {*refs, *(name.ref for name in names)}
    primes = _primes(names)
    distinct = {primes.get(ref, ref) for ref in together}
    public = [kind_of(ref) for ref in distinct if kind_of(ref) != "source"]
    found = [name for name in names if name.reply]
    is_new = len({name.source_id for name in names}) > 1 or len(together) > len(names)
    in_doubt = any(Publication.from_json(name.reply or {}).standing in FLAGGED for name in found)
    overrules = len({name.source_id for name in found}) > 1 or (is_new and in_doubt)
    return len(public) == len(set(public)) and not overrules


def _merged(sources: list[Source]) -> Source:
    kept, *others = sources
    for other in others:
        other.names.update(source=kept)
        kept.typed = kept.typed or other.typed
        kept.listed_by_id = kept.listed_by_id or other.listed_by_id
        if other.standing in FLAGGED or kept.standing in FLAGGED:
            kept.is_news, kept.troubled_at = True, clock.now()
        if other.checked_at and not kept.checked_at:
            kept.checked_by_id, kept.checked_at = other.checked_by_id, other.checked_at
        other.delete()
    return kept


def _described(source: Source, names: list[Name], refs: Iterable[str]) -> Source:
    """Only a service can say that a work is retracted. A file could have been edited."""
    found = [name for name in names if name.reply]
    replies = [Publication.from_json(name.reply) for name in found if name.reply]
    best = next(iter(replies), Publication.from_json(source.typed or {}))
    source.title, source.authors = best.title, list(best.authors)
    source.year, source.venue = best.year, best.venue
    source.design = next((reply.design for reply in replies if reply.design), "")
    source.is_preprint = best.preprint
    source.trials = sorted({number for reply in replies for number in reply.trials})
    source.found_by = found[0].answered_by if found else ""
    worst = max(replies, key=lambda work: gravity(work.standing), default=Publication())
    if worst.standing in FLAGGED and gravity(worst.standing) > gravity(source.standing):
        source.is_news, source.troubled_at = True, clock.now()
    source.standing, source.notices = worst.standing, list(worst.notices)
    source.search = fulltext.indexed(searchable_text(source, refs))
    return source


def searchable_text(source: Source, refs: Iterable[str]) -> str:
    return "\n".join([source.title, *source.authors, str(source.year or ""), source.venue, *refs])


def _name(ref: str, source: Source, urgency: int) -> Name:
    ask = first_ask(ref)
    return Name(
        ref=ref,
        key=Identifier.from_ref(ref).key,
        source=source,
        state=Name.State.WAITING if ask else Name.State.UNKNOWN,
        ask=ask,
        due_at=clock.now() if ask else None,
        urgency=urgency,
    )


def _by_title(work: Publication) -> list[str]:
    return [work.title_ref] if work.title else []


def _twin(ref: str) -> str:
    """An arXiv identifier and its DOI can each be worked out from the other."""
    if ref.startswith(ARXIV_DOI):
        return f"arxiv:{ref.removeprefix(ARXIV_DOI)}"
    return ARXIV_DOI + ref.removeprefix("arxiv:") if kind_of(ref) == "arxiv" else ref
