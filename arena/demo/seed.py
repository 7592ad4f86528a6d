"""Fills the demo: first what the tour needs, and then the rest, a part at a time."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import ModuleType

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import QuerySet

from arena.demo import agents, graph, knowledge, lab, panels, paper, questions, room, scripted
from arena.demo.accounts import BY_KEY, user
from arena.engine import Arena, Office, chairing
from arena.officers.actions.offices import appoint
from arena.people.actions import declare_interest, update_profile
from arena.people.actions.groups import USUAL, set_group

# The cache is a table, so this count commits with each part, and a start cut short resumes.
PARTS_LEFT = "demo-parts-left"


def prepare() -> None:
    begin()
    while add_a_part():
        pass


@transaction.atomic
def begin() -> None:
    """Play what the tour needs, if that has not been done here, and renew every open deadline."""
    extensions = _modules("DEMO_EXTENSIONS")
    if fresh := not Arena.objects.exists():
        _gather_people()
        for extension in extensions:
            extension.before()
    scripted.play_those_not_yet_played()
    if fresh:
        for extension in (knowledge, graph, *extensions):
            extension.after()
        cache.set(PARTS_LEFT, len(_parts()), timeout=None)
    _renew(Arena.objects.all())


@transaction.atomic
def add_a_part() -> bool:
    """False if there was none left to add."""
    if not (left := parts_left()):
        return False
    last = Arena.objects.latest("pk").pk
    _parts()[-left]()
    _renew(Arena.objects.filter(pk__gt=last))
    cache.set(PARTS_LEFT, left - 1, timeout=None)
    return True


def parts_left() -> int:
    return int(cache.get(PARTS_LEFT, 0))


def _parts() -> list[Callable[[], None]]:
    endings = (one.after for one in (agents, *_modules("DEMO_ENDINGS")))
    # First, since a start that was cut short counts the parts that are left from the end.
    later = partial(scripted.play_those_not_yet_played, scripted.LATER)
    before: list[Callable[[], None]] = [lab.play, later, questions.plan_experiments]
    return [*before, *panels.parts(), questions.fill_briefs, room.play, *endings]


def _modules(setting: str) -> list[ModuleType]:
    return [import_module(name) for name in getattr(settings, setting, [])]


def _renew(arenas: QuerySet[Arena]) -> None:
    for arena in arenas.filter(status=Arena.Status.RUNNING):
        chairing.renew_deadline(arena=arena, reason="The demo was started.")


def _gather_people() -> None:
    for key in BY_KEY:
        user(key)
    for handle, purpose in USUAL.items():
        about = {"handle": handle, "purpose": purpose}
        set_group(actor=user("administrator"), members=[user("spectator")], **about)
    knowledge.before()
    paper.install()
    _appoint_officers()


def _appoint_officers() -> None:
    """Two accounts share an affiliation, so that Crux has a conflict to suggest."""
    for key, kind in (
        ("clerk", Office.Kind.CLERK),
        ("conflict_officer", Office.Kind.CONFLICT_OFFICER),
    ):
        appoint(actor=user("administrator"), holder=user(key), kind=kind, reason="For the demo.")
    for person in map(user, ("theorist", "audience_1")):
        update_profile(
            actor=person, name=person.name, affiliations="Demo Institute", orcid="", time_zone=""
        )
    declare_interest(
        actor=user("reviewer"),
        kind="financial",
        details="Speaker’s fees",
        organisation="Demo Pharma",
    )
