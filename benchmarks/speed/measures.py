"""Each measurement. What is compared is timed in turn, so the machine's moods touch both alike."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from http.client import HTTPException
from math import ceil
from pathlib import Path
from statistics import median
from time import perf_counter

from django.conf import settings
from django.db import transaction
from django.urls import reverse

from arena.base import server
from arena.base.refusals import Refusal
from arena.engine import Arena, models
from benchmarks.speed import archives, meetings, processes, rooms, scenes
from benchmarks.speed.clients import Spectators, Visitor
from benchmarks.speed.processes import Running
from governance.actions import voting

Figures = dict[str, float]
# One spectator in this many is signed in.
SIGNED_IN = 4
# The last turns of the long debate, of which the spectators watch up to six.
LIVE_TURNS = 8
LISTS = [
    *(("search", f"/arenas/{query}") for query in ("", "?q=topic07", "?q=placebo+cohort")),
    *(("hypotheses", f"/hypotheses/{query}") for query in ("", "?q=marker")),
]


@dataclass(frozen=True)
class BenchmarkSize:
    turns: int = 40
    spectators: int = 1000
    crowd: int = 5000
    senators: int = 200
    guests: int = 300
    # The smaller of two archives. The other is ten times that.
    arenas: int = 1000
    events: int = 10_000
    # The smaller of two grant panels, and the reviewers of each.
    applications: int = 30
    reviewers: tuple[int, int] = (10, 40)
    views: int = 200
    pushes: int = 5
    repeats: int = 3


def measure(scale: BenchmarkSize) -> Iterator[tuple[str, Figures]]:
    """In the scratch data folder that the settings name."""
    server.open_installation(demo=False)
    folder = settings.DATA_FOLDER.path
    long = scenes.Debate(cycles=scale.turns // len(scenes.PERSONAS))
    long.play(scale.turns - LIVE_TURNS)
    with processes.stock(folder) as stock:
        with processes.crux(folder) as crux:
            yield "spectators", spectators(crux, stock, long, scale)
        long.play(scale.turns)
        yield "pages", pages(folder, stock, long, scale)
        yield "archives", growth(folder.parent, long, scale)
        with processes.crux(folder) as crux:
            with transaction.atomic():
                senate = scenes.Senate(scale.senators)
            yield "votes", votes(crux, stock, senate, scale)
            yield "senators’ pages", seated(crux, stock, senate, scale)
        panels = meetings.at_their_meetings(scale.applications, scale.reviewers)
        with processes.crux(folder) as crux:
            yield "meetings", meetings.measure(crux, panels, 2 * scale.pushes)
        yield "room", rooms.measure(folder, stock, scale.guests, scale.repeats)


def pages(folder: Path, stock: Running, debate: scenes.Debate, scale: BenchmarkSize) -> Figures:
    """For the Theorist, who is being asked for their final conviction."""
    plain, firsts = Visitor(stock), []
    for _ in range(scale.repeats):
        with processes.crux(folder) as crux:
            view = _theorists_view(crux, debate)
            firsts.append(view())
    with processes.crux(folder) as crux:
        view = _theorists_view(crux, debate)
        timed = [(view(), plain.milliseconds("/")) for _ in range(scale.views)]
        changed = [ms for _ in range(scale.repeats) for ms in _after_new_turns(crux, scale)]
    usual, baseline = map(median, zip(*timed, strict=True))
    return {
        "baseline_ms": baseline,
        "page_ms": usual,
        "page_ratio": usual / baseline,
        "page_changed_ms": median(changed),
        "changed_page_ratio": median(changed) / baseline,
        "page_first_ms": median(firsts),
        "cold_page_ratio": median(firsts) / baseline,
    }


def _theorists_view(crux: Running, debate: scenes.Debate) -> Callable[[], float]:
    """They come to it from the list of arenas. Each view must show the latest turn."""
    theorist = Visitor(crux, scenes.session_of(debate.cast["theorist"]))
    theorist.get("/arenas/")
    page = debate.arena.get_absolute_url()
    return lambda: theorist.milliseconds(page, f"Turn number {debate.turns}.".encode())


def _after_new_turns(crux: Running, scale: BenchmarkSize) -> Iterator[float]:
    """Each turn of a last cycle is written by this process, so the server has drawn none of it."""
    debate = scenes.Debate(scale.turns // len(scenes.PERSONAS), with_replies=True)
    debate.play(scale.turns - len(scenes.PERSONAS))
    view = _theorists_view(crux, debate)
    view()
    while debate.turns < scale.turns:
        debate.play(debate.turns + 1)
        yield view()


def spectators(
    crux: Running, stock: Running, debate: scenes.Debate, scale: BenchmarkSize
) -> Figures:
    page = debate.arena.get_absolute_url()
    with transaction.atomic():
        members = iter(scenes.accounts("Spectator", ceil(scale.crowd / SIGNED_IN)))
        sessions = [
            "" if n % SIGNED_IN else scenes.session_of(next(members)) for n in range(scale.crowd)
        ]
    turns = debate.to_argue()

    def argue(watchers: Spectators) -> tuple[float, bytes]:
        while (role := next(turns)) == "synthesizer":
            debate.conclude_cycle()
        speaker = Visitor(crux, scenes.session_of(debate.cast[role]))
        path = reverse("answer", args=[debate.arena.pk, role])
        return _reach(watchers, speaker, path, debate.form(role), f"Turn number {debate.turns}.")

    cursor = re.findall(r'data-cursor="(\w+)"', Visitor(crux).get(page).decode())[0]
    with Spectators(crux, f"{page}live/?cursor={cursor}") as watchers:
        watchers.admit(sessions[: scale.spectators])
        timed = []
        with Spectators(stock, "/") as stock_watchers:
            stock_watchers.admit([""] * scale.spectators)
            for _ in range(scale.pushes):
                stock_watchers.listen(0)
                ours, pushed = argue(watchers)
                theirs, _ = _reach(
                    stock_watchers, Visitor(stock), "/publish/", pushed, "Turn number"
                )
                timed.append((ours, theirs))
        watchers.admit(sessions[scale.spectators :])
        crowd_ms, _ = argue(watchers)
        megabytes = crux.megabytes
    ours, theirs = map(median, zip(*timed, strict=True))
    return {
        "fanout_ms": ours,
        "fanout_stock_ms": theirs,
        "fanout_ratio": ours / theirs,
        "fanout_crowd_ms": crowd_ms,
        "fanout_rss_mb": megabytes,
    }


def _reach(
    watchers: Spectators, speaker: Visitor, path: str, form: dict[str, str] | bytes, words: str
) -> tuple[float, bytes]:
    watchers.settle()
    started = perf_counter()
    speaker.post(path, form)
    pushed = watchers.wait_for(words.encode())
    taken = 1000 * (perf_counter() - started)
    speaker.reply()
    return taken, pushed


def seated(crux: Running, stock: Running, senate: scenes.Senate, scale: BenchmarkSize) -> Figures:
    """Half have voted. Each change is one more vote, which every page must show in its count."""
    arena, plain, voted = senate.put_to_the_vote(), Visitor(stock), scale.senators // 2
    for member in senate.members[:voted]:
        voting.cast(actor=member, arena=arena, ballot={"choice": "yes"})
    page, timed = arena.get_absolute_url(), []
    with Spectators(crux, f"{page}live/") as watchers:
        watchers.admit(senate.sessions)
        for n in range(voted + 1, voted + 1 + scale.pushes):
            voter, path = Visitor(crux, senate.sessions[n]), reverse("cast", args=[arena.pk])
            ours, _ = _reach(watchers, voter, path, {"choice": "no"}, f"{n} of {scale.senators} in")
            timed.append((ours, sum(plain.milliseconds("/") for _ in senate.sessions)))
    ours, theirs = map(median, zip(*timed, strict=True))
    return {"seated_fanout_ms": ours, "seated_fanout_ratio": ours / theirs}


def votes(crux: Running, stock: Running, senate: scenes.Senate, scale: BenchmarkSize) -> Figures:
    """The whole roll votes, so the last vote also closes the ballot and counts it."""
    timed, errors = [], 0
    for _ in range(scale.repeats):
        arena, plain = senate.put_to_the_vote(), Visitor(stock)
        senators = [Visitor(crux, session) for session in senate.sessions]
        Visitor(crux, senate.sessions[0]).get(arena.get_absolute_url())
        answered, started = set(), perf_counter()
        for senator in senators:
            with suppress(OSError):
                senator.post(reverse("cast", args=[arena.pk]), {"choice": "yes"})
        for senator, member in zip(senators, senate.members, strict=True):
            with suppress(OSError, HTTPException, Refusal):
                senator.reply()
                answered.add(member.pk)
        taken = 1000 * (perf_counter() - started)
        timed.append((taken, sum(plain.milliseconds("/") for _ in senators)))
        stored = set(arena.contributions.values_list("author", flat=True))
        errors += len(senators) - len(answered & stored)
    ours, theirs = map(median, zip(*timed, strict=True))
    return {"vote_ms": ours, "vote_ratio": ours / theirs, "vote_errors": errors}


def growth(scratch: Path, debate: scenes.Debate, scale: BenchmarkSize) -> Figures:
    debate.play()
    original = Arena.objects.get(pk=debate.arena.pk)
    session = scenes.session_of(scenes.accounts("Reader", 1)[0])
    recorded, listed = [], []
    for events in (scale.events, 10 * scale.events):
        lacking = ceil((events - models.Event.objects.count()) / original.sequence)
        archives.multiply(original, lacking, with_records=True)
        recorded.append(archives.save_as(scratch / f"{events}-events"))
    for arenas in (scale.arenas, 10 * scale.arenas):
        archives.multiply(original, arenas - Arena.objects.count(), with_records=False)
        listed.append(archives.save_as(scratch / f"{arenas}-arenas"))
    (before, small_mb), (large, large_mb), (after, _) = map(
        processes.verify, [*recorded, recorded[0]]
    )
    return {
        **_searches(listed, session, scale),
        "verify_seconds": large,
        "verify_growth": large / median([before, after]),
        "verify_small_mb": small_mb,
        "verify_large_mb": large_mb,
    }


def _searches(folders: list[Path], session: str, scale: BenchmarkSize) -> Figures:
    """The worst of the list, a rare word and words that every arena has, signed out and in."""
    pairs: dict[str, list[tuple[float, ...]]] = {"search": [], "hypotheses": []}
    with ExitStack() as stack:
        for folder in folders:
            (folder / "secret.key").write_text(settings.SECRET_KEY)
        servers = [stack.enter_context(processes.crux(folder)) for folder in folders]
        for who in ("", session):
            visitors = [Visitor(running, who) for running in servers]
            for name, path in LISTS:
                timed = [
                    [visitor.milliseconds(path, b"The marker predicts") for visitor in visitors]
                    for _ in range(5 * scale.repeats)
                ]
                pairs[name].append(tuple(map(median, zip(*timed, strict=True))))
    figures: Figures = {}
    for name, timings in pairs.items():
        small, large = max(timings, key=lambda pair: pair[1] / pair[0])
        figures |= {f"{name}_ms": large, f"{name}_growth": large / small}
    return figures
