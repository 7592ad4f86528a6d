"""How the time of an import grows with its size: `python -m benchmarks.speed.references`.

Each import is the real command, in a process and a database of its own. The time of importing one
reference is taken off the others, since starting up would otherwise flatter the ratio.
"""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

SMALL, LARGE, RUNS = 1_000, 10_000, 3
MOST_GROWTH, MOST_MEGABYTES = 12, 300
EMAIL = "importer@benchmark.invalid"
ACCOUNT = f"""
from arena.people.actions import NewAccount, create_account
create_account(NewAccount("Importer", "{EMAIL}", password=None))
"""
SET_UP = "from arena.base.server import open_installation; open_installation(demo=False)" + ACCOUNT
FORMS = {
    "bibtex": r"""@article{{k{n},
  title = {{{title}}},
  author = {{Gr{{\"u}}ppe{n}, A. and Unit, B.}},
  year = 2020, journal = {{Tests}}, doi = {{10.5555/{n}}}, pmid = {{{n}}},
  abstract = {{{abstract}}}
}}
""",
    "ris": """TY  - JOUR
TI  - {title}
AU  - Grüppe{n}, A.
AU  - Unit, B.
PY  - 2020
T2  - Tests
DO  - 10.5555/{n}
C2  - {n}
AB  - {abstract}
ER  -
""",
    "medline": """PMID- {n}
DP  - 2020
TI  - {title}
AB  - {abstract}
FAU - Grüppe{n}, A
FAU - Unit, B
JT  - Tests
AID - 10.5555/{n} [doi]
""",
    "csl-json": """{{"title": "{title}",
  "author": [{{"family": "Grüppe{n}"}}, {{"family": "Unit"}}],
  "issued": {{"date-parts": [[2020]]}}, "container-title": "Tests",
  "DOI": "10.5555/{n}", "PMID": "{n}", "abstract": "{abstract}"}}""",
}


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    progress_lines: int


def written(form: str, size: int) -> str:
    """Each has an abstract of about 1.5 KB, as an export from a database does."""
    random = Random(size)

    def words(count: int) -> str:
        return " ".join(f"w{random.randrange(10**5)}" for _ in range(count))

    records = (
        FORMS[form].format(n=10**7 + n, title=words(12), abstract=words(220)) for n in range(size)
    )
    return "[" + ",\n".join(records) + "]" if form == "csl-json" else "\n".join(records)


def crux(data: Path, *arguments: str) -> Run:
    ours = {name: value for name, value in os.environ.items() if not name.startswith("CRUX_")}
    environment = {**ours, "CRUX_DATA_DIR": str(data), "CRUX_LOOKUPS": "off"}
    command = [sys.executable, "-c", "from arena.config.cli import main; main()", *arguments]
    started = perf_counter()
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        assert process.stderr is not None
        messages = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(messages)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(perf_counter() - started, megabytes, messages.count(" of "))


def measure(scratch: Path, form: str) -> dict[str, float]:
    runs: dict[int, list[Run]] = {1: [], SMALL: [], LARGE: []}
    for size in runs:
        (scratch / str(size)).write_text(written(form, size), encoding="utf-8")
    for size in [*runs] * RUNS:
        data = shutil.copytree(scratch / "empty", scratch / "data")
        runs[size].append(crux(data, "refs", str(scratch / str(size)), "--import-as", EMAIL))
        shutil.rmtree(data)
    start, small, large = (median(run.seconds for run in each) for each in runs.values())
    return {
        "seconds_1000": round(small - start, 2),
        "seconds_10000": round(large - start, 2),
        "growth": round((large - start) / (small - start), 1),
        "growth_with_start": round(large / small, 1),
        "peak_mb": round(max(run.megabytes for run in runs[LARGE])),
        "progress_lines": runs[LARGE][0].progress_lines,
    }


def main() -> int:
    with TemporaryDirectory(prefix="crux-") as folder:
        crux(Path(folder) / "empty", "shell", "-c", SET_UP)
        figures = {form: measure(Path(folder), form) for form in FORMS}
    sys.stdout.write(json.dumps(figures, indent=2) + "\n")
    return any(
        f["growth"] > MOST_GROWTH or f["peak_mb"] >= MOST_MEGABYTES for f in figures.values()
    )


if __name__ == "__main__":
    sys.exit(main())
