"""A conference as one grant panel, through the real actions, and again at ten times its size.

    python -m benchmarks.speed.conference SCORES.csv

The file has a column `scores`, such as "8;6;7", with a row for each paper. It prints JSON: the
processor's seconds for each part, the peak memory, and how much each grew.
"""

import csv
import json
import resource
import subprocess
import sys
from collections.abc import Callable
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from time import process_time

from benchmarks.speed import processes

PAPERS_EACH, TIMES = 10, 10


def main(file: str, times: str = "") -> None:
    """Each size has a process of its own, so that its memory is its own."""
    if times:
        with Path(file).open(encoding="utf-8-sig") as rows:
            scores = [list(map(int, row["scores"].split(";"))) for row in csv.DictReader(rows)]
        with processes.scratch_installation():
            figures: object = measure(scores * int(times))
    else:
        command = [*processes.PYTHON, "-m", __spec__.name, file]
        small, large = (json.loads(subprocess.check_output([*command, str(n)])) for n in (1, TIMES))
        growth = {key: round(large[key] / small[key], 1) for key in small}
        figures = {"small": small, "large": large, "growth": growth}
    sys.stdout.write(json.dumps(figures, indent=2) + "\n")


def measure(scores: list[list[int]]) -> dict[str, float]:
    """Each paper has three reviews. Nobody declares a conflict, and no score is changed."""
    from django.conf import settings

    from arena.base import server
    from arena.engine import chairing

    server.open_installation(demo=False)
    grants, exporting = map(import_module, ("benchmarks.speed.grants", "arena.records.exporting"))
    import_module("scipy.optimize")
    figures: dict[str, float] = {"papers": len(scores)}

    def timed(name: str, work: Callable[[], object]) -> None:
        started = process_time()
        work()
        figures[name] = round(process_time() - started, 2)
        sys.stderr.write(f"{len(scores)} papers, {name}: {figures[name]} s\n")

    panel = grants.GrantPanel(scores, max(len(scores) // PAPERS_EACH, 3))
    chair, arena = panel.chair, panel.arena
    timed("intake", lambda: panel.play_to("declarations"))
    timed("assigning", lambda: chairing.advance(actor=chair, arena=arena, stage=panel.stage.number))
    timed("reviewing", lambda: panel.play_to("meeting"))
    timed("meeting", lambda: panel.play_to("final_scores"))
    timed("release", lambda: panel.play_to(None))
    arena.refresh_from_db()
    timed("export", lambda: exporting.export_of(arena.pk, chair).as_text())
    _check_the_ranks(arena.results.filter(key="scores").last().figures["rows"], scores)
    figures["peak_mb"] = round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    seconds, megabytes = processes.verify(settings.DATA_FOLDER.path)
    return figures | {"verify": round(seconds, 2), "verify_mb": round(megabytes)}


def _check_the_ranks(rows: list[dict[str, int]], scores: list[list[int]]) -> None:
    """Against the first three scores of each paper, of which one with two repeats its first."""
    means = [Fraction(sum((own * 3)[:3]), 3) for own in scores]
    in_order = sorted(means, reverse=True)
    ranks = {mean: place for place, mean in reversed(list(enumerate(in_order, 1)))}
    if {row["item"]: row["rank"] for row in rows} != {n: ranks[m] for n, m in enumerate(means, 1)}:
        raise SystemExit("The panel’s ranks are not those of the file.")


if __name__ == "__main__":
    main(*sys.argv[1:3])
