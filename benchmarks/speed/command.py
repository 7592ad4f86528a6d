"""`crux speed`. Exit 1 means that a figure is past its limit."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from arena.base.open_files import allow_many
from arena.base.refusals import Refusal
from benchmarks.speed.processes import scratch_installation

# The most that each may be, and the aim.
LIMITS = {
    "page_ratio": (3, 1.5),
    "changed_page_ratio": (4, 2),
    "cold_page_ratio": (12, 8),
    "fanout_ratio": (0.2, 0.1),
    "fanout_rss_mb": (280, 220),
    "seated_fanout_ratio": (2, 0.5),
    "vote_ratio": (2, 1),
    "vote_errors": (0, 0),
    "room_ratio": (3, 2),
    "room_errors": (0, 0),
    "meeting_growth": (2, 1.2),
    "panel_page_growth": (3, 1.5),
    "hypotheses_growth": (1.5, 1.1),
    "search_growth": (1.3, 1.1),
    "verify_growth": (12, 10),
}
SMALL: dict[str, Any] = {
    "turns": 12,
    "spectators": 8,
    "crowd": 16,
    "senators": 6,
    "guests": 5,
    "arenas": 110,
    "events": 500,
    "applications": 4,
    "reviewers": (3, 4),
}
ONCE = {"views": 5, "pushes": 1, "repeats": 1}


def parser() -> ArgumentParser:
    made = ArgumentParser(
        prog="crux speed",
        description="Measure a real server on scratch data, beside stock Django and Channels.",
        epilog="With CRUX_DATABASE_URL set, it makes scratch databases on that PostgreSQL server.",
    )
    made.add_argument("--json", action="store_true", help="print the figures as JSON")
    made.add_argument(
        "--small", action="store_true", help="try it on a little data, to which no limit applies"
    )
    return made


def main(arguments: list[str]) -> int:
    options = parser().parse_args(arguments)
    try:
        figures = measured(options.small)
    except (Refusal, OSError) as error:
        sys.stderr.write(f"The measurement could not be made. {error}\n")
        return 2
    sys.stdout.write((json.dumps(figures, indent=2) if options.json else table(figures)) + "\n")
    return int(bool(past_their_limits(figures)) and not options.small)


def measured(small: bool) -> dict[str, float]:
    figures: dict[str, float] = {}
    with scratch_installation():
        measures = import_module("benchmarks.speed.measures")  # It needs Django set up.
        scale = measures.BenchmarkSize(**SMALL, **ONCE) if small else measures.BenchmarkSize()
        if allow_many() < (needed := scale.crowd + scale.spectators + 100):
            raise Refusal("too-few-files", f"It needs {needed:,} open files: raise `ulimit -Hn`.")
        for name, found in measures.measure(scale):
            sys.stderr.write(f"Measured the {name}.\n")
            figures |= {key: round(value, 3 if value < 1 else 2) for key, value in found.items()}
    return figures


def past_their_limits(figures: Mapping[str, float]) -> list[str]:
    return [key for key, (most, _) in LIMITS.items() if figures[key] > most]


def table(figures: Mapping[str, float]) -> str:
    lines, past = [f"{'':<20}{'Measured':>10}{'At most':>10}{'Aim':>8}"], past_their_limits(figures)
    for key, value in figures.items():
        most, aim = LIMITS.get(key, ("", ""))
        note = "  past its limit" if key in past else ""
        lines.append(f"{key:<20}{value:>10g}{most:>10}{aim:>8}{note}".rstrip())
    return "\n".join(lines)
