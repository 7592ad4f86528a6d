"""What the rules are given beyond the answers. It is sealed with each result."""

from dataclasses import astuple
from typing import Any

from arena.arguments.rules.ranking import CruxRanking
from arena.engine import AUDIENCE, Arena, ArenaState, Seat, speakers, spec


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


def named_raters(arena: Arena) -> dict[str, Any]:
    """Seat holders, by the voice that they have in the ratings and nowhere else."""
    state, rules = ArenaState(arena), arena.procedure.results.values()
    phases = [rule.ratings.split(".")[0] for rule in rules if isinstance(rule, CruxRanking)]
    given = arena.contributions.counted().filter(stage__phase__in=phases).exclude(role=AUDIENCE)
    raters = {
        answer.voice: {
            "name": name_of(state, answer.turn.seat),
            "colour": arena.procedure.role(answer.role).colour,
            "role": answer.role,
            "place": answer.turn.seat.place,
        }
        for answer in (given.select_related("turn__seat") if phases else [])
    }
    return {"raters": raters} if raters else {}


def beliefs_named(arena: Arena) -> dict[str, Any]:
    """How many people's beliefs stand beside their names, and could be matched with a poll's."""
    places = {rater["place"] for rater in named_raters(arena).get("raters", {}).values()}
    return {"named": len(places)} if places else {}


def name_of(state: ArenaState, seat: Seat) -> str:
    role = state.procedure.role(seat.role)
    for speaker in speakers(state).values():
        if speaker.seat.place == seat.place:
            return speaker.name
    return role.label if role.seats.max == 1 else f"{role.label} {seat.place}"
