"""How the time of an import grows with its size: `python -m benchmarks.speed.references`.

Each import is the real command, in a process and a database of its own. It is timed from within,
after one reference has been imported, since starting up would otherwise flatter the ratio.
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
from typing import Any

from benchmarks.speed.processes import CRUX, environment

SMALL, LARGE, RUNS = 1_000, 10_000, 5
MOST_GROWTH, MOST_MEGABYTES = 12, 300
EMAIL = "importer@benchmark.invalid"
ACCOUNT = f"""
from arena.people.actions import NewAccount, create_account
create_account(NewAccount("Importer", "{EMAIL}", password=None))
"""
SET_UP = "from arena.base.server import open_installation; open_installation(demo=False)" + ACCOUNT
TIMED = """
from time import perf_counter
from django.core.management import call_command
call_command("refs", {first!r}, import_as={email!r})
started = perf_counter()
call_command("refs", {file!r}, import_as={email!r})
print(perf_counter() - started)
"""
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
class ImportRun:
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


def crux(data: Path, script: str) -> tuple[str, str, float]:
    """Its output, its messages, and its peak memory in megabytes."""
    command = [*CRUX, "shell", "-c", script]
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment(data), **pipes) as process:
        assert process.stdout and process.stderr
        messages, output = process.stderr.read(), process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(messages)
    return output, messages, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def imported(scratch: Path, size: int) -> ImportRun:
    data = shutil.copytree(scratch / "empty", scratch / "data")
    script = TIMED.format(first=str(scratch / "1"), file=str(scratch / str(size)), email=EMAIL)
    output, messages, megabytes = crux(data, script)
    shutil.rmtree(data)
    *_, report, seconds = output.splitlines()
    counts = json.loads(report)
    assert counts["added"] + counts["known"] == size, counts
    return ImportRun(float(seconds), megabytes, messages.count(f" of {size:,}"))


def measure(scratch: Path, form: str) -> dict[str, float]:
    for size in (1, SMALL, LARGE):
        (scratch / str(size)).write_text(written(form, size), encoding="utf-8")
    runs = [(imported(scratch, SMALL), imported(scratch, LARGE)) for _ in range(RUNS)]
    small, large = (median(run.seconds for run in each) for each in zip(*runs, strict=True))
    return {
        "seconds_1000": round(small, 2),
        "seconds_10000": round(large, 2),
        "growth": round(large / small, 1),
        "peak_mb": round(max(run.megabytes for _, run in runs)),
        "progress_lines": runs[0][1].progress_lines,
    }


def main() -> int:
    with TemporaryDirectory(prefix="crux-") as folder:
        crux(Path(folder) / "empty", SET_UP)
        figures = {form: measure(Path(folder), form) for form in FORMS}
    sys.stdout.write(json.dumps(figures, indent=2) + "\n")
    return any(
        f["growth"] > MOST_GROWTH or f["peak_mb"] >= MOST_MEGABYTES for f in figures.values()
    )


if __name__ == "__main__":
    sys.exit(main())
