"""Plays panels at full size, and times their pages as each phase opens, and at the outcome."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from statistics import median
from time import perf_counter

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from arena.base import server
from arena.engine import answers, installed
from arena.people.models import User
from arena.tools.rehearsal import Rehearsal, Size

RUNS = 5
SIZES = {
    "delphi": ("panellist", Size({"panellist": 80}, items=50, rounds=3, comments=0.1)),
    "grant_panel": ("reviewer", Size({"reviewer": 15}, items=60, rounds=1, comments=0.1)),
}
PAGES = [
    "",
    "items/",
    "items/2/",
    "seats/",
    "rules/",
    "record/",
    "report/",
    "evidence/",
    "discussion/",
]
CHAIRS = ["assignments/", "letters/", "rules/amend/"]


@dataclass(frozen=True)
class PanelTimings:
    debate_ms: float
    # Each page at its slowest moment, for its slowest viewer: the chair, a steward or a member.
    page_ratios: dict[str, float]
    queries_that_grew: list[str]
    tally_ms: float
    tally_growth: float


def measure() -> PanelTimings:
    server.open_installation(demo=False)
    debate = Rehearsal(installed.mechanism("debate"))
    debate.play()
    baseline = partial(_client(debate.cast["skeptic"][0]).get, debate.arena.get_absolute_url())
    ratios, baselines, grown = dict[str, float](), [], []
    for slug, (role, size) in SIZES.items():
        few = Size({role: 4}, items=4, rounds=size.rounds)
        least = {name: _queries(get) for name, get in pages(slug, role, few)}
        for name, get in pages(slug, role, size):
            grown += [name] if _queries(get) > least[name] else []
            # The two are timed in turn, so that the machine's moods touch both alike.
            page, usual = map(
                median, zip(*((_ms(get), _ms(baseline)) for _ in range(RUNS)), strict=True)
            )
            kind = name.partition(" for ")[0]
            ratios[kind] = max(ratios.get(kind, 0), round(page / usual, 1))
            baselines.append(usual)
    small, large = _tally_ms(8), _tally_ms(80)
    return PanelTimings(
        round(median(baselines), 1), ratios, grown, round(large), round(large / small, 1)
    )


def pages(slug: str, role: str, size: Size) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each page that opens, by a name that is the same at any size."""
    play = Rehearsal(installed.mechanism(slug), size=size)
    arena, seen = play.arena, set()
    clients = {"chair": _client(play.chair), role: _client(play.cast[role][-1])}
    if stewards := play.cast.get("steward"):
        clients["steward"] = _client(stewards[0])
    for _ in play.steps():
        stage = arena.stages.latest("number")
        if (moment := "the outcome" if arena.is_over else f"stage {stage.number}") in seen:
            continue
        seen.add(moment)
        own = [
            f"{arena.get_absolute_url()}{page}"
            for page in (*PAGES, *CHAIRS, f"answer/{stage.phase}/")
        ]
        for who, client in clients.items():
            for path in (*own, f"/admin/arenas/{arena.pk}/"):
                if client.get(path).status_code == 200:
                    name = path.replace(f"/{arena.pk}/", "/N/", 1)
                    yield f"{slug} {name} for the {who} at {moment}", partial(client.get, path)


def _client(person: User) -> Client:
    client = Client(headers={"host": "localhost"})
    client.force_login(person)
    return client


def _queries(get: Callable[[], object]) -> int:
    """The least of two, since the masthead's counts are worked out again now and then."""

    def counted() -> int:
        with CaptureQueriesContext(connection) as captured:
            get()
        return len(captured)

    return min(counted(), counted())


def _ms(run: Callable[[], object]) -> float:
    started = perf_counter()
    run()
    return 1000 * (perf_counter() - started)


def _tally_ms(panellists: int) -> float:
    """From the database to the figures, for three rounds of fifty statements."""
    play = Rehearsal(
        installed.mechanism("delphi"), size=Size({"panellist": panellists}, 50, 3, 0.1)
    )
    play.play()
    tally = partial(
        answers.compute, play.arena, "consensus", up_to=play.arena.stages.latest("number")
    )
    return median(_ms(tally) for _ in range(RUNS))
