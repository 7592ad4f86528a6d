"""How the time to score predictions grows with their number: `python -m benchmarks.speed.scoring`.

Each run is a process of its own. It reads the answers and the predictions, checks the ids, and
scores both splits with all their resamples. A small run comes first, so that imports are not timed.
"""

import json
import resource
import subprocess
import sys
from random import Random
from statistics import median
from time import perf_counter

from arena.challenges import scoring
from arena.methods.metrics import METRICS

SMALL, LARGE, RUNS = 10_000, 100_000, 3
MOST_GROWTH, MOST_MEGABYTES = 12, 400


def seconds(metric: str, rows: int) -> float:
    random, labels = Random(rows), METRICS[metric].predictions == "label"
    answers, predictions = ["id,answer"], ["id,prediction"]
    for row in range(rows):
        truth = random.randrange(2)
        guess = (truth + 2 * random.random()) / 3
        answers.append(f"sample-{row},{truth}")
        predictions.append(f"sample-{row},{round(guess) if labels else round(guess, 6)}")
    files = ["\n".join(lines).encode() for lines in (answers, predictions)]
    started = perf_counter()
    scoring.score(scoring.read_key(files[0], metric, "seed"), files[1], metric, "seed")
    return perf_counter() - started


def apart(metric: str, rows: int) -> tuple[float, float]:
    """Seconds, and the process's peak memory in megabytes."""
    command = [sys.executable, "-m", "benchmarks.speed.scoring", metric, str(rows)]
    taken, megabytes = json.loads(subprocess.check_output(command))
    return taken, megabytes


def measure(metric: str) -> dict[str, float]:
    runs = [(apart(metric, SMALL), apart(metric, LARGE)) for _ in range(RUNS)]
    small, large = (median(taken for taken, _ in each) for each in zip(*runs, strict=True))
    return {
        "seconds_10000": round(small, 2),
        "seconds_100000": round(large, 2),
        "growth": round(large / small, 1),
        "peak_mb": round(max(megabytes for _, (_, megabytes) in runs)),
    }


def main(arguments: list[str]) -> int:
    if arguments:
        seconds(arguments[0], 100)
        taken = seconds(arguments[0], int(arguments[1]))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        sys.stdout.write(json.dumps([taken, peak / (1e6 if sys.platform == "darwin" else 1e3)]))
        return 0
    figures = {metric: measure(metric) for metric in METRICS}
    sys.stdout.write(json.dumps(figures, indent=2) + "\n")
    return any(
        f["growth"] > MOST_GROWTH or f["peak_mb"] >= MOST_MEGABYTES for f in figures.values()
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
