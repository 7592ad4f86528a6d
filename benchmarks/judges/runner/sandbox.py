"""Runs one command under bubblewrap, and watches it from outside."""

import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import monotonic
from typing import IO

from arena.base import text
from arena.base.refusals import Refusal
from benchmarks.judges.material import MOST_OUTPUT, output_digest
from benchmarks.judges.runner.protocol import MOST_PRINTED, Ending, TestAttempt

MEGABYTE = 2**20
MOST_PROCESSES = 64
LOOKS_EVERY_SECONDS = 0.02
BESIDE_USR = ("/bin", "/sbin", "/lib", "/lib64")
ISOLATED = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--uid", "65534", "--gid", "65534", "--hostname", "sandbox"),
    *("--die-with-parent", "--new-session", "--clearenv"),
)


@dataclass(frozen=True)
class Limits:
    seconds: int = 10
    megabytes: int = 64


class Sandbox:
    """It holds /usr, any other runtime and the entry, all read-only, and an empty /tmp."""

    def __init__(self, runtimes: Sequence[Path] = ()) -> None:
        if (program := shutil.which("bwrap")) is None:
            raise Refusal("no-sandbox", "There is no `bwrap`. Install bubblewrap, 0.8 or later.")
        self.program, self.runtimes = program, runtimes

    def check(self, program: str = "true") -> None:
        """Refuses unless it works, and has this program, so that neither costs an entry a test."""
        with TemporaryDirectory(prefix="crux-runner-") as empty:
            tried = self.run(["sh", "-c", "echo ready"], Path(empty), "", Limits())
            if tried.printed.strip() != "ready":
                said = text.shorten(text.one_line(tried.printed), 200)
                raise Refusal("no-sandbox", f"The sandbox does not work here: {said}")
            asked = ["sh", "-c", 'PATH=/bin:/usr/bin command -v -- "$0"', program]
            is_entrys = "/" in program and not program.startswith("/")
            if not is_entrys and self.run(asked, Path(empty), "", Limits()).ended != "finished":
                raise Refusal("no-runtime", f"The runtime has no “{text.shorten(program)}”.")

    def run(self, command: Sequence[str], entry: Path, given: str, limits: Limits) -> TestAttempt:
        with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
            stdin.write(given.encode())
            stdin.seek(0)
            started = monotonic()
            with subprocess.Popen(
                [*self._wrapper(entry, limits), *command],
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                env={},
            ) as process:
                try:
                    ended = _watched(process, limits, (stdout, stderr))
                finally:
                    process.kill()  # Its whole process namespace dies with it.
            took = round(1000 * (monotonic() - started))
            output, errors = _read(stdout), _read(stderr)
        printed = output if ended == "finished" else f"{output[:100]}\n{errors[-390:]}".strip()
        return TestAttempt(
            ended=ended,
            sha256=output_digest(output if ended == "finished" else ""),
            printed=text.plain(printed)[:MOST_PRINTED],
            milliseconds=took,
        )

    def _wrapper(self, entry: Path, limits: Limits) -> list[str]:
        most, mounts = str(limits.megabytes * MEGABYTE), ["--ro-bind", "/usr", "/usr"]
        for path in map(Path, BESIDE_USR):
            if path.is_symlink():
                mounts += ["--symlink", str(path.readlink()), str(path)]
            else:
                mounts += ["--ro-bind-try", str(path), str(path)]
        mounts += ["--proc", "/proc", "--dev", "/dev", "--size", most, "--tmpfs", "/tmp"]
        for runtime in map(str, self.runtimes):
            mounts += ["--ro-bind", runtime, runtime]
        mounts += ["--ro-bind", str(entry), "/entry", "--chdir", "/entry"]
        sealed = ["--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/"]
        limited = [f"--data={most}", f"--fsize={most}", "--core=0", "--nofile=256", "--nproc=512"]
        inside = ["prlimit", *limited, "--", "env", "-i", "--"]
        return [self.program, *ISOLATED, *mounts, *sealed, "--", *inside]


def _watched(
    process: "subprocess.Popen[bytes]", limits: Limits, outputs: Sequence[IO[bytes]]
) -> Ending:
    """A limit on each process is not enough, since an entry can start many."""
    deadline = monotonic() + limits.seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(LOOKS_EVERY_SECONDS)
        printed, complained = (os.fstat(file.fileno()).st_size for file in outputs)
        if printed > MOST_OUTPUT or complained > 10 * MOST_OUTPUT:
            return "too much output"
        if process.returncode is not None:
            return "crashed" if process.returncode else "finished"
        if monotonic() > deadline:
            return "timed out"
        sizes = _resident(process.pid)
        if len(sizes) > MOST_PROCESSES or sum(sizes) > limits.megabytes * MEGABYTE:
            return "out of memory"


def _resident(root: int) -> list[int]:
    """The bytes that each process below this one holds."""
    children, sizes, page = defaultdict[int, list[int]](list), {}, os.sysconf("SC_PAGE_SIZE")
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            fields = (path / "stat").read_bytes().rpartition(b")")[2].split()
            sizes[int(path.name)] = int(fields[21]) * page
            children[int(fields[1])].append(int(path.name))
    below = list(children[root])
    for pid in below:
        below += children[pid]
    return [sizes[pid] for pid in below]


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(10 * MOST_OUTPUT).decode(errors="replace")
