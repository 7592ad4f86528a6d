"""What the rules are given beyond the answers. It is sealed with each result."""

from dataclasses import astuple
from typing import Any

from django.contrib.auth.models import AnonymousUser

from arena.arguments.queries.offering import name_of, nominating, observations
from arena.arguments.queries.reading import argument_of
from arena.arguments.rules.ranking import CruxRanking
from arena.catalogue.rules.shift import Shift
from arena.engine import AUDIENCE, Access, Arena, ArenaState, Contribution, spec
from arena.methods.arguments import PointStatus


def points_and_replies(arena: Arena) -> dict[str, Any]:
    closed = arena.contributions.standing().filter(stage__closed_at__isnull=False)
    names = (name for sealed in closed.values_list("digests", flat=True) for name in sealed)
    links = (comment.link for comment in arena.comments.exclude(thread={}))
    return {
        "points": in_order(set(map(spec.point_in, names)) - {""}),
        "replies": [list(astuple(link)) for link in links if link],
    }


def in_order(labels: set[str]) -> list[str]:
    return sorted(labels, key=lambda label: (label.rstrip("0123456789"), len(label), label))


def out_of_the_running(arena: Arena) -> dict[str, Any]:
    """What has been withdrawn since it was nominated, or has lost its words."""
    access = Access(AnonymousUser(), arena)
    said, worded = argument_of(access).statements, observations(access)
    given = arena.contributions.filter(stage__phase__in=[p.key for p in nominating(access)])
    lists = (
        value for answer in given for value in answer.values.values() if isinstance(value, list)
    )
    named = {e["crux"] for entries in lists for e in entries if isinstance(e, dict) and "crux" in e}
    live = {
        n for n, one in said.items() if not (one.is_gone or one.status == PointStatus.WITHDRAWN)
    }
    return {"out": sorted(out)} if (out := named - live - worded.keys()) else {}


def named_raters(arena: Arena) -> dict[str, Any]:
    """Seat holders, by the voice that they have in the ratings and nowhere else."""
    state, given = ArenaState(arena), _named_ratings(arena)
    latest = {(answer.stage_id, answer.turn.seat.place): answer for answer in given}
    raters = {
        answer.voice: {
            "name": name_of(state, answer.turn.seat),
            "colour": arena.procedure.role(answer.role).colour,
            "role": answer.role,
            "place": answer.turn.seat.place,
            # Whoever took the seat over has rated too.
            "is_replaced": answer not in latest.values(),
        }
        for answer in given
    }
    return {"raters": raters} if raters else {}


def beliefs_named(arena: Arena) -> dict[str, Any]:
    """A named belief is close to a conviction, and a judge's probability is named too."""
    if not (named := _named_ratings(arena)):
        return {}
    shifts = (rule for rule in arena.procedure.results.values() if isinstance(rule, Shift))
    phases = {place.split(".")[0] for rule in shifts for place in rule.inputs()}
    polled = list(arena.contributions.filter(stage__phase__in=phases).select_related("author"))
    if all(answer.author.provider for answer in polled):  # The site's agents need no shielding.
        return {}
    seated = {arena.counts_as(a.author) for a in (*named, *polled) if a.role != AUDIENCE}
    return {"left_out": sorted({a.voice for a in polled if arena.counts_as(a.author) in seated})}


def _named_ratings(arena: Arena) -> list[Contribution]:
    """Those of earlier holders of a seat come first."""
    rules = (rule for rule in arena.procedure.results.values() if isinstance(rule, CruxRanking))
    if not (phases := [rule.ratings.split(".")[0] for rule in rules]):
        return []
    given = arena.contributions.counted().filter(stage__phase__in=phases).exclude(role=AUDIENCE)
    return list(given.select_related("turn__seat", "author").order_by("turn__seat"))
