"""The parts of the site, and which of them this installation uses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet, Value
from django.urls import reverse

from arena.base.hooks import NamedHook
from arena.people.access import Viewer
from arena.people.models import User
from arena.reading import counts


@dataclass(frozen=True)
class SiteSection:
    label: str
    route: str
    about: str
    # How the addresses of its pages start.
    paths: tuple[str, ...]
    # The rest are under More.
    is_main: bool = False
    for_members: bool = False

    @property
    def address(self) -> str:
        return reverse(self.route)


SECTIONS = (
    SiteSection(
        "Debates",
        "arenas",
        "Every debate, review, panel and vote, under way or decided.",
        ("/arenas/", "/rooms/"),
        is_main=True,
    ),
    SiteSection(
        "Questions",
        "hypotheses",
        "Where each hypothesis stands, with its experiments and the causal graph.",
        ("/hypotheses/", "/experiments/", "/artifacts/"),
        is_main=True,
    ),
    SiteSection(
        "Evidence",
        "library",
        "The papers that have been cited, and where.",
        ("/evidence/",),
        is_main=True,
    ),
    SiteSection(
        "Senate",
        "senate",
        "Proposals, appeals, research priorities and the treasury.",
        ("/senate/",),
        is_main=True,
    ),
    SiteSection(
        "Challenges",
        "challenges",
        "Bounties, tournaments and their AI judges.",
        ("/challenges/", "/judges/"),
    ),
    SiteSection("Markets", "markets", "Prediction markets on claims.", ("/markets/",)),
    SiteSection(
        "Skills", "skills", "Instructions for AI agents, and their benchmarks.", ("/skills/",)
    ),
    SiteSection(
        "People", "people", "The members, and their groups.", ("/people/",), for_members=True
    ),
    SiteSection(
        "Mechanisms", "mechanisms", "Each way of deciding, with its rules.", ("/mechanisms/",)
    ),
    SiteSection("Manual", "manual", "Help with each job, from a first debate on.", ("/manual/",)),
)

# By a section's route: rows of which one shows that it is used. Strangers learn that there is
# one, so private work is left out. A section with no entry is always shown.
SIGNS_OF_USE = NamedHook[Callable[[], QuerySet[Any]]]()


def is_member(viewer: Viewer | None) -> bool:
    return isinstance(viewer, User) and not viewer.guest_of


def open_to(viewer: Viewer | None) -> list[SiteSection]:
    return [one for one in SECTIONS if is_member(viewer) or not one.for_members]


def in_use(viewer: Viewer | None) -> list[SiteSection]:
    unused = counts.for_everyone(_unused)
    return [one for one in open_to(viewer) if one.route not in unused]


def _unused() -> frozenset[str]:
    first, *others = (
        rows().order_by().annotate(route=Value(route)).values_list("route", flat=True)
        for route, rows in SIGNS_OF_USE.items()
    )
    return frozenset(SIGNS_OF_USE.keys() - set(first.union(*others)))
