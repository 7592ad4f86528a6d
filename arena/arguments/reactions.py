"""What follows when someone replies, an outcome ranks cruxes, or a crux is tested."""

from collections.abc import Iterable

from django.contrib.auth.models import AnonymousUser
from django.urls import reverse

from arena.arguments.models import Crux
from arena.arguments.queries.consequences import consequences, tested_by
from arena.arguments.queries.findings import crux_report
from arena.arguments.rules.ranking import CruxFigures, CruxRanking
from arena.base.refusals import Invalid
from arena.engine import (
    AUDIENCE,
    Access,
    Arena,
    ArenaState,
    Comment,
    facts,
    reactions,
    speakers,
    subjects,
)
from arena.methods.arguments import Move, speaker_of_point
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import User
from arena.reading.cards import DEEDS

PUT_TO_YOU = "A question was put to you"


@reactions.on(reactions.CommentAdded)
def replied(arena: Arena, news: reactions.CommentAdded, _: object) -> None:
    """It tells whoever is answered, or of a narrowing or withdrawal, those who had replied."""
    reply, link = news.comment, news.comment.link
    if link is None or link.move == Move.QUESTION:
        return
    state, threaded = ArenaState(arena), list(arena.comments.exclude(thread={}))
    known, label = speakers(state), link.label

    def voice_of(said: Comment) -> User | None:
        return (
            known[said.thread["speaker"]].seat.holder if "speaker" in said.thread else said.author
        )

    if link.move == Move.PUT:
        told, text, label = [known[reply.thread["for"]].seat.holder], PUT_TO_YOU, link.to
    else:
        text = f"{known[link.speaker].name} {DEEDS[link.move]} {link.to}"
        if link.move in (Move.NARROW, Move.WITHDRAW):
            told = [voice_of(c) for c in threaded if c.link and c.link.to == link.to]
            label = link.to
        elif answered := [c for c in threaded if c.thread.get("label") == link.to]:
            told = [voice_of(answered[0])]
        else:
            told = [known[speaker_of_point(link.to)].seat.holder]
    others = (one for one in told if one and one != reply.author)
    people = [one for one in others if Access(one, arena, state).visibility.sees_arena]
    notify(people, arena, Notice.Kind.TURN, text, path=reverse("point", args=[arena.pk, label]))


@reactions.on(facts.Decided)
def ranked(arena: Arena, fact: facts.Decided, by: User | None) -> None:
    if arena.procedure.rule_of(CruxRanking) is None:
        return
    Crux.objects.filter(arena=arena).update(closes=None)
    for figures in (one for one in arena.outcome_figures() if isinstance(one, CruxFigures)):
        for crux in figures.cruxes:
            closes = float(crux.closes or 0) if crux.brings_closer else None
            Crux.objects.update_or_create(arena=arena, label=crux.crux, defaults={"closes": closes})


@reactions.on(facts.Proposed)
def proposed(arena: Arena, fact: facts.Proposed, by: User | None) -> None:
    """A crux that its proposer may not read does not exist."""
    version = arena.versions.get(number=fact.version) if fact.version > 1 else None
    author, terms = (version.author, version.terms) if version else (arena.proposer, arena.terms)
    if not (named := set(subjects.ids_of("crux", terms.subjects))):
        return
    for pk in named - _tested(arena):
        crux = Crux.objects.filter(pk=pk).exclude(arena=arena).select_related("arena").first()
        seen = crux and Access(author, crux.arena).visibility
        if not (seen and seen.sees_arena and seen.sees_outcome):
            raise Invalid("subjects", f"There is no crux {pk} that you may see.")
    if fact.version == 1:
        amended(arena)


@reactions.on(facts.InForce)
def amended(arena: Arena, *_: object) -> None:
    if (named := set(subjects.ids_of("crux", arena.terms.subjects))) != _tested(arena):
        Crux.tested_in.through.objects.filter(arena=arena).delete()
        for crux in Crux.objects.filter(pk__in=named):
            crux.tested_in.add(arena)


def _tested(arena: Arena) -> set[int]:
    return set(Crux.objects.filter(tested_in=arena).values_list("pk", flat=True))


@reactions.on(facts.Final)
def settled(arena: Arena, fact: facts.Final, by: User | None) -> None:
    """The first arena's people are told, if they may see this one."""
    if not subjects.ids_of("crux", arena.terms.subjects):
        return
    for crux in Crux.objects.filter(tested_in=arena).select_related("arena"):
        report = crux_report(Access(AnonymousUser(), crux.arena))
        worded = (one.said for one in (report.ranked if report else ()) if one.label == crux.label)
        holds = next((tested_by(arena, said).holds for said in worded), None)
        way = "tested" if holds is None else "shown" if holds else "refuted"
        people = (one for one in _people(crux.arena) if Access(one, arena).visibility.sees_arena)
        text = f"One of its cruxes has been {way}. See what follows"
        _tell(people, crux.arena, text, f"crux-{crux.pk}-{arena.pk}-{way}")


@reactions.on(facts.SourceFlagged)
def source_flagged(arena: Arena, fact: facts.SourceFlagged, by: User | None) -> None:
    access = Access(AnonymousUser(), arena)
    if any(one.source == fact.source for one in consequences(access, [])):
        _tell(_people(arena), arena, f"A source under one of its points {fact.news}", "")


def _people(arena: Arena) -> list[User]:
    state = ArenaState(arena)
    held = (seat.holder for seat in state.seats if seat.is_accepted and seat.role != AUDIENCE)
    return [one for one in held if one and Access(one, arena, state).visibility.sees_arena]


def _tell(people: Iterable[User], arena: Arena, text: str, once: str) -> None:
    path = f"{arena.get_absolute_url()}#since"
    notify(people, arena, Notice.Kind.OUTCOME, text, path=path, once=once)
