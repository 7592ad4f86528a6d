import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from arena.base.commands import CruxCommand, member_at
from benchmarks.skills.reading import manifests


class Command(CruxCommand):
    help = "Check a SKILL.md, or a folder or zip archive of them, and print a JSON line for each."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--register-as", metavar="EMAIL", help="register them, as this member")
        parser.add_argument("--family", default="", help="for those whose front matter has none")

    def handle(
        self, *args: Any, path: Path, register_as: str | None, family: str, **options: Any
    ) -> None:
        from benchmarks.skills.actions import skills
        from benchmarks.skills.queries import families

        given = manifests.read_path(path)
        lines: list[dict[str, Any]] = [
            {"name": one.name, "description": one.description, "digest": one.digest}
            for one in given
        ]
        if register_as:
            made = skills.register(actor=member_at(register_as), given=given, family=family)
            lines = [
                a | {"id": b.pk, "version": b.version} for a, b in zip(lines, made, strict=True)
            ]
        else:
            for one in (one for one in given if one.family or family):
                families.of(one, family, families.built_in_labels())
        for line in lines:
            self.stdout.write(json.dumps(line))
