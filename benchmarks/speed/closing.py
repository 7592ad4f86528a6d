"""Closes the phases of large panels, while someone in a debate keeps saving a draft."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from threading import Event
from time import perf_counter

from django.conf import settings
from django.db import connections
from django.urls import reverse

from arena.base import server
from arena.engine import answering, chairing, installed
from arena.tools.rehearsal import Rehearsal, Size
from benchmarks.speed.grants import GrantPanel, drawn_scores
from benchmarks.speed.scenes import Debate

PAPERS_EACH, SECONDS_BETWEEN = 10, 0.02
DELPHI = Size({"panellist": 80}, items=50, rounds=3, comments=0.1)


@dataclass(frozen=True)
class Closing:
    action_ms: int
    other_write_ms: int


@dataclass(frozen=True)
class Closings:
    grant_panel: dict[str, Closing]
    delphi: dict[str, Closing]


class OtherWriter:
    """It has a thread and a connection of its own, as another request to the same server would."""

    def __init__(self, thread: ThreadPoolExecutor) -> None:
        self.thread, self.debate = thread, Debate(cycles=1)
        self.role = next(self.debate.to_argue())
        thread.submit(self._write_ms).result()

    def during(self, action: Callable[[], object]) -> Closing:
        done = Event()
        slowest, started = self.thread.submit(self._slowest_until, done), perf_counter()
        try:
            action()
        finally:
            done.set()
        return Closing(round(1000 * (perf_counter() - started)), round(slowest.result()))

    def _slowest_until(self, done: Event) -> float:
        slowest = 0.0
        while not done.wait(SECONDS_BETWEEN):
            slowest = max(slowest, self._write_ms())
        return slowest

    def _write_ms(self) -> float:
        author, arena, started = self.debate.cast[self.role], self.debate.arena, perf_counter()
        answering.save_draft(actor=author, arena=arena, phase=self.role, form={"argument": "So"})
        return 1000 * (perf_counter() - started)


def measure(applications: int) -> Closings:
    server.open_installation(demo=False)
    settings.SENDS_EMAIL = True  # The letters are queued. No worker runs, so none is sent.
    reverse("home")  # A server has loaded its addresses before its first request.
    with ThreadPoolExecutor(1) as thread:
        try:
            other = OtherWriter(thread)
            return Closings(_grant_panel(other, applications), _delphi(other))
        finally:
            thread.submit(connections.close_all)


def _grant_panel(other: OtherWriter, applications: int) -> dict[str, Closing]:
    """The chair closes the final scores, of which none is given. A last answer closes the rest."""
    panel = GrantPanel(drawn_scores(applications), max(applications // PAPERS_EACH, 3))
    advance, found = partial(chairing.advance, actor=panel.chair, arena=panel.arena), {}
    while stage := panel.stage:
        steps: list[Callable[[], object]] = [partial(advance, stage=stage.number)]
        *earlier, last = steps if stage.phase == "final_scores" else panel.steps(stage)
        for step in earlier:
            step()
        found[stage.phase] = other.during(last)
    return found


def _delphi(other: OtherWriter) -> dict[str, Closing]:
    play, found = Rehearsal(installed.mechanism("delphi"), size=DELPHI), {}
    play.gather()
    steps = play.steps()
    while stage := play.arena.stages.filter(closed_at=None).first():
        found[f"{stage.phase} {stage.round}"] = other.during(partial(next, steps, None))
    return found
