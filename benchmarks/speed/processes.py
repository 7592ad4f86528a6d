"""The processes that are measured. They know nothing of this machine's own installation."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, perf_counter, sleep

import django

from arena.base.refusals import Refusal
from benchmarks.speed.databases import ScratchDatabases

HOST = "127.0.0.1"
MOST_STARTING_SECONDS = 240
# -P keeps the current folder's packages from standing in for ours.
PYTHON = [sys.executable, "-P"]
CRUX = [*PYTHON, "-c", "from arena.config.cli import main; main()"]

# Once a scratch installation has been set up on PostgreSQL.
postgres: ScratchDatabases | None = None


@dataclass(frozen=True)
class Running:
    port: int
    pid: int

    @property
    def megabytes(self) -> float:
        """Its resident memory now."""
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) / 1024


def environment(folder: Path) -> dict[str, str]:
    others = {k: v for k, v in os.environ.items() if not k.startswith(("CRUX_", "DJANGO_"))}
    database = {"CRUX_DATABASE_URL": postgres.address_of(folder)} if postgres else {}
    return others | database | {"CRUX_DATA_DIR": str(folder), "CRUX_LOOKUPS": "off"}


@contextmanager
def scratch_installation() -> Iterator[None]:
    """Sets Django up in this process, on data that is deleted afterwards."""
    global postgres
    if address := os.environ.get("CRUX_DATABASE_URL"):
        postgres = ScratchDatabases(address)
    with TemporaryDirectory(prefix="crux-") as scratch, ExitStack() as afterwards:
        clean = environment(folder := Path(scratch) / "data")
        os.environ.clear()
        os.environ.update(clean, DJANGO_SETTINGS_MODULE="arena.config.settings")
        django.setup()
        if postgres:
            afterwards.callback(postgres.drop_all)
            postgres.create(folder)
        yield


@contextmanager
def crux(folder: Path, **variables: str) -> Iterator[Running]:
    with _serving([*CRUX, "serve"], folder, **variables) as running:
        yield running


@contextmanager
def stock(folder: Path) -> Iterator[Running]:
    command = [*PYTHON, "-m", "daphne", "--verbosity", "0", "benchmarks.speed.stock:application"]
    with _serving(command, folder) as running:
        yield running


def verify(folder: Path) -> tuple[float, float]:
    """The seconds that `crux verify` takes, and its peak memory in megabytes."""
    peak = "import atexit, benchmarks.speed.processes as p; atexit.register(p.print_peak); "
    command = [*PYTHON, "-c", peak + CRUX[-1], "verify"]
    started = perf_counter()
    done = subprocess.run(command, env=environment(folder), capture_output=True, text=True)
    if done.returncode:
        raise Refusal("failed", f"`crux verify` failed: {(done.stdout + done.stderr)[:1000]}")
    return perf_counter() - started, float(done.stdout.split()[-1])


def print_peak() -> None:
    """On Linux, `getrusage` would count the memory of the parent that forked this process."""
    import resource  # Windows has none.

    if (status := Path("/proc/self/status")).exists():
        kilobytes = float(status.read_text().partition("VmHWM:")[2].split()[0])
    else:
        kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    sys.stdout.write(f"{kilobytes / 1024}\n")


@contextmanager
def _serving(command: list[str], folder: Path, **variables: str) -> Iterator[Running]:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        port = probe.getsockname()[1]
    log = folder.parent / f"{port}.log"
    with log.open("w") as file:
        process = subprocess.Popen(
            [*command, "--port", str(port)],
            env=environment(folder) | variables,
            stdout=file,
            stderr=file,
        )
    try:
        deadline = monotonic() + MOST_STARTING_SECONDS
        while not _answers(port):
            if process.poll() is not None or monotonic() > deadline:
                raise Refusal("failed", f"A server did not start: {log.read_text()[-1000:]}")
            sleep(0.1)
        yield Running(port, process.pid)
    finally:
        process.kill()
        process.wait()


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
