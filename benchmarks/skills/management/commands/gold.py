import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from arena.base.commands import CruxCommand
from arena.base.files import read_bytes
from benchmarks.skills.reading import gold


class Command(CruxCommand):
    help = "Check a file of gold tasks, and print a JSON line for each as it would be imported."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        for one in gold.read(read_bytes(file, gold.MOST_BYTES)):
            line = {
                "id": one.key,
                "task": one.prompt,
                "answer": one.answer,
                "adversarial": one.adversarial,
            }
            self.stdout.write(json.dumps(line))
