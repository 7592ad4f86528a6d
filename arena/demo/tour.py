"""A short path through the demo: who to be at each stop, where to go, and what to try."""

from collections.abc import Callable
from dataclasses import dataclass

from django.urls import reverse

from arena.engine import Arena


@dataclass(frozen=True)
class Stop:
    account: str
    says: str
    address: Callable[[], str]


def _page(route: str = "arena", place: str = "", **picked_by: str) -> Callable[[], str]:
    return lambda: (
        reverse(route, args=[Arena.objects.filter(**picked_by).earliest("pk").pk]) + place
    )


ON_POINTS = [
    Stop(
        "spectator",
        "Does clearing amyloid slow Alzheimer’s? This debate is over. Choose an underlined point "
        "to read its replies.",
        _page(place="#transcript", request_key="1_amyloid"),
    ),
    Stop(
        "spectator",
        "Its map shows which points stand, which were conceded, and which nobody answered.",
        _page("map", request_key="1_amyloid"),
    ),
    Stop(
        "spectator",
        "Its crux is the question that would move both sides most. Each said by how much.",
        _page(place="#crux", request_key="1_amyloid"),
    ),
]
OTHERS = [
    Stop(
        "spectator",
        "The causal claims that debates cite add up to a pathway. An arrow leads to its argument.",
        lambda: reverse("graph"),
    ),
    Stop(
        "expert",
        "This one is waiting for you, the Domain Expert. Write a line, cite pmid:30415629 in it, "
        "and submit.",
        _page(request_key="2_vitamin_d"),
    ),
    Stop(
        "senator_1",
        "Now you are a senator. The others have voted, in secret so far. Yours closes the ballot.",
        _page(mechanism__slug="senate_vote", question__contains="2,000 tokens"),
    ),
    Stop(
        "clerk",
        "Now you are the clerk. The docket lists whatever is stuck, with the way to move it on.",
        lambda: reverse("admin:index"),
    ),
]


def has_points() -> bool:
    """The debates in a folder that the first release made have none."""
    first = Arena.objects.filter(request_key="1_amyloid").order_by("pk").first()
    return first is None or first.procedure.replies is not None


def stops() -> list[Stop]:
    return [*ON_POINTS, *OTHERS] if has_points() else OTHERS
