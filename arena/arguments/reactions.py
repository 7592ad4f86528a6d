"""What follows when someone replies, an outcome ranks cruxes, or a crux is tested."""

from collections.abc import Iterable

from django.contrib.auth.models import AnonymousUser
from django.urls import reverse

from arena.arguments.models import Crux
from arena.arguments.queries.consequences import consequences, tested_by
from arena.arguments.rules.ranking import CruxFigures, CruxRanking
from arena.base.refusals import Invalid
from arena.engine import AUDIENCE, Access, Arena, ArenaState, facts, reactions, speakers, subjects
from arena.methods.arguments import Move, speaker_of_point
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import User
from arena.reading.cards import DEEDS


@reactions.on(reactions.CommentAdded)
def replied(arena: Arena, news: reactions.CommentAdded, _: object) -> None:
    reply, link = news.comment, news.comment.link
    if link is None or link.move in (Move.QUESTION, Move.NARROW, Move.WITHDRAW):
        return
    known, path = (
        speakers(ArenaState(arena)),
        reverse("point", args=[arena.pk, link.label]),
    )
    if link.move == Move.PUT:
        told, text = known[reply.thread["for"]].seat.holder, "A question was put to you"
        path = reverse("point", args=[arena.pk, link.to])
    else:
        answered = next(
            (c for c in arena.comments.exclude(thread={}) if c.thread.get("label") == link.to), None
        )
        letter = answered.thread.get("speaker") if answered else speaker_of_point(link.to)
        told = known[letter].seat.holder if letter else answered.author if answered else None
        text = f"{known[link.speaker].name} {DEEDS[link.move]} {link.to}"
    if told and told != reply.author and Access(told, arena).visibility.sees_arena:
        notify([told], arena, Notice.Kind.TURN, text, path=path)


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
    holds = tested_by(arena).holds
    way = "has been tested" if holds is None else f"has been {'shown' if holds else 'refuted'}"
    for crux in Crux.objects.filter(tested_in=arena).select_related("arena"):
        people = (one for one in _people(crux.arena) if Access(one, arena).visibility.sees_arena)
        _tell(
            people,
            crux.arena,
            f"One of its cruxes {way}. See what follows",
            f"crux-{crux.pk}-{arena.pk}-{holds}",
        )


@reactions.on(facts.SourceFlagged)
def source_flagged(arena: Arena, fact: facts.SourceFlagged, by: User | None) -> None:
    access = Access(AnonymousUser(), arena)
    if any(one.news.startswith(f"{fact.source} ") for one in consequences(access, [])):
        _tell(_people(arena), arena, f"A source under one of its points {fact.news}", "")


def _people(arena: Arena) -> list[User]:
    state = ArenaState(arena)
    held = (seat.holder for seat in state.seats if seat.is_accepted and seat.role != AUDIENCE)
    return [one for one in held if one and Access(one, arena, state).visibility.sees_arena]


def _tell(people: Iterable[User], arena: Arena, text: str, once: str) -> None:
    path = f"{arena.get_absolute_url()}#since"
    notify(people, arena, Notice.Kind.OUTCOME, text, path=path, once=once)
