import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from arena.base.commands import FINDING, CruxCommand, member_at
from arena.base.files import read_bytes
from arena.base.text import count
from arena.evidence import imports, references
from arena.evidence.models import Import
from arena.evidence.references.records import Broken, Record, work_of


class Command(CruxCommand):
    help = "Read a file of references, and print a JSON line for each record."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--import-as", metavar="EMAIL", help="add them to the library, as this member"
        )

    def handle(self, *args: Any, file: Path, import_as: str | None, **options: Any) -> None:
        records = references.read(read_bytes(file, references.MOST_BYTES))
        faults = self.enter(records, file, import_as) if import_as else self.show(records)
        for fault in faults:
            self.tell(fault)
        if faults:
            summary = f"{count(len(faults), 'fault')} in {count(len(records), 'record')}."
            raise CommandError(summary, returncode=FINDING)

    def show(self, records: list[Record]) -> list[str]:
        for work in filter(None, map(work_of, records)):
            line = {
                "title": work.title or None,
                **{kind: work.value_of(kind) for kind in ("doi", "pmid")},
                **{"authors": work.authors, "year": work.year, "venue": work.venue or None},
                "refs": work.refs,
            }
            self.stdout.write(json.dumps(line))
        return [str(record) for record in records if isinstance(record, Broken)]

    def enter(self, records: list[Record], file: Path, email: str) -> list[str]:
        job = Import.objects.create(by=member_at(email), name=file.name[-200:])
        imports.carry_out(job, records, lambda job: self.tell(f"{job.done:,} of {job.total:,}"))
        self.stdout.write(
            json.dumps({"added": job.added, "known": job.known, "left_out": job.left_out})
        )
        return list(job.faults)
