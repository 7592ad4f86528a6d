"""Runs a function on a stranger's file in another process, which is killed if it overruns.

A thread cannot be stopped, and a parser written in C can take its whole process down with it. The
function, its arguments and its result are pickled, and it has no settings and no database.
"""

import os
import resource
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import BoundedSemaphore
from time import monotonic
from typing import Any, TypeVar

from arena.base.refusals import Refusal

Value = TypeVar("Value")

MOST_AT_ONCE = 3
MOST_MEMORY = 2_000_000_000
LONGEST_WAIT_SECONDS = 10
# A process is used again within this time, since starting one takes longer than most jobs.
IDLE_SECONDS = 20
# The limit is on processor time. On a busy machine the clock may run this many times as far.
SLACK = 3
# And this much further, since a new process must first start and import its function.
STARTING_SECONDS = 3


class LimitExceeded(Refusal):
    """The job used up its time or its memory, or crashed. It would do so again."""

    def __init__(self, seconds: float) -> None:
        limits = f"{seconds:g} seconds or {MOST_MEMORY // 10**9} GB of memory"
        super().__init__("overran", f"Reading this file takes more than {limits}.")


class Busy(Refusal):
    def __init__(self) -> None:
        super().__init__("busy", "The server could not read this file in time. Try again shortly.")


class _Worker:
    def __init__(self) -> None:
        self.pipe, theirs = Pipe()
        self.used_at = monotonic()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            )

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        self.pipe.close()


_slots = BoundedSemaphore(MOST_AT_ONCE)
_idle: list[_Worker] = []


def run(function: Callable[..., Value], *arguments: Any, seconds: float) -> Value:
    """What the function returns, or the refusal that it raises."""
    if not _slots.acquire(timeout=LONGEST_WAIT_SECONDS):
        raise Busy
    try:
        ending, value = _ask(_free_worker(), (function, arguments), seconds)
    finally:
        _slots.release()
    match ending:
        case "refused":
            raise Refusal(*value)
        case "failed":
            raise RuntimeError(value)
    result: Value = value
    return result


def _free_worker() -> _Worker:
    with suppress(IndexError):
        while True:
            worker = _idle.pop()
            if monotonic() - worker.used_at < IDLE_SECONDS and worker.process.poll() is None:
                return worker
            worker.end()
    return _Worker()


def _ask(worker: _Worker, job: tuple[Any, ...], seconds: float) -> tuple[str, Any]:
    try:
        worker.pipe.send((*job, seconds))
        if not worker.pipe.poll(STARTING_SECONDS + SLACK * seconds):
            worker.end()
            raise Busy
        answer: tuple[str, Any] = worker.pipe.recv()
    except (EOFError, OSError):
        worker.end()
        raise LimitExceeded(seconds) from None
    worker.used_at = monotonic()
    _idle.append(worker)
    return answer


def _serve(pipe: Connection) -> None:
    """Until it is left idle, or its parent has gone. The timer's signal kills it."""
    with suppress(ValueError):  # The machine's own limit is lower.
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while pipe.poll(2 * IDLE_SECONDS):
        try:
            function, arguments, seconds = pipe.recv()
            signal.setitimer(signal.ITIMER_PROF, seconds)
            pipe.send(("done", function(*arguments)))
        except Refusal as refusal:
            pipe.send(("refused", (refusal.code, refusal.message, refusal.fields)))
        except (MemoryError, EOFError):
            return
        except Exception:
            pipe.send(("failed", traceback.format_exc()))
        signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
