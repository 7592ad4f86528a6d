"""A grant meeting, small and ten times as large, as its chair leads it."""

import re
from collections.abc import Iterator
from statistics import median
from time import perf_counter

from django.urls import reverse

from arena.base.refusals import Refusal
from benchmarks.speed import scenes
from benchmarks.speed.clients import Visitor
from benchmarks.speed.grants import GrantPanel, drawn_scores
from benchmarks.speed.processes import Running

STEP, PANEL_PAGE, ADMIN_PAGE = range(3)


def at_their_meetings(applications: int, reviewers: tuple[int, int]) -> list[GrantPanel]:
    sizes = zip((applications, 10 * applications), reviewers, strict=True)
    panels = [GrantPanel(drawn_scores(many), seated) for many, seated in sizes]
    for panel in panels:
        panel.play_to("meeting")
    return panels


def measure(crux: Running, panels: list[GrantPanel], steps: int) -> dict[str, float]:
    """The two take their steps in turn. The first of each is left out, as it warms the server."""
    leading = [_steps(crux, panel) for panel in panels]
    timed = [[next(one) for one in leading] for _ in range(1 + steps)][1:]
    small, large = (
        [median(ms) for ms in zip(*own, strict=True)] for own in zip(*timed, strict=True)
    )
    return {
        "meeting_ms": large[STEP],
        "meeting_growth": large[STEP] / small[STEP],
        "panel_page_ms": large[PANEL_PAGE],
        "panel_page_growth": max(large[page] / small[page] for page in (PANEL_PAGE, ADMIN_PAGE)),
    }


def _steps(crux: Running, panel: GrantPanel) -> Iterator[tuple[float, float, float]]:
    """The minutes are sent, and the next application is read. Then each of the chair's pages."""
    chair, arena = Visitor(crux, scenes.session_of(panel.chair)), panel.arena.pk
    for item in range(1, len(panel.scores)):
        started = perf_counter()
        form = {f"{item}-minutes": "It was discussed.", "_do": "submit"}
        chair.post(f"{reverse('answer', args=[arena, 'meeting'])}?item={item}", form)
        chair.reply()
        if not re.search(
            rb"<form[^>]*/answer/meeting/", chair.get(reverse("item", args=[arena, item + 1]))
        ):
            raise Refusal("failed", "The meeting did not move on to the next application.")
        yield (
            1000 * (perf_counter() - started),
            chair.milliseconds(reverse("arena", args=[arena]), f"now on {item + 1} of".encode()),
            chair.milliseconds(reverse("admin:arena", args=[arena]), b"Who still owes what"),
        )
