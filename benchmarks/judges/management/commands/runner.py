from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from time import sleep
from typing import Any

from arena.base.commands import CruxCommand, site_and_token
from arena.base.refusals import Refusal
from benchmarks.judges.runner.client import Runner, Unreachable
from benchmarks.judges.runner.sandbox import Sandbox

IDLE_SECONDS = 10


class Command(CruxCommand):
    help = (
        "Run agent challenges’ tests under bubblewrap, for the site at CRUX_BASE_URL, with a "
        "CRUX_TOKEN that has the scope “run”. Use a machine that holds nothing else."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--once", action="store_true", help="stop when no job is waiting")
        parser.add_argument(
            "--runtime",
            action="append",
            default=[],
            type=Path,
            metavar="DIR",
            help="a folder that entries may read, beside /usr",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        runtimes = [path.absolute() for path in options["runtime"]]
        for path in runtimes:
            if not path.is_dir() or path.resolve() == Path("/"):
                raise Refusal("no-runtime", f"{path} is not a folder that holds a runtime.")
        runner = Runner(*site_and_token(), Sandbox(runtimes))
        with suppress(KeyboardInterrupt):
            while (done := self._one(runner, options["once"])) or not options["once"]:
                if done:
                    self.stdout.write(done)
                    self.stdout.flush()
                else:
                    sleep(IDLE_SECONDS)

    def _one(self, runner: Runner, once: bool) -> str:
        try:
            return runner.take_one()
        except Unreachable as trouble:
            if once:
                raise
            self.tell(f"{trouble.message} Trying again.")
            return ""
