import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.base.commands import FINDING, CruxCommand, require_installation
from arena.base.files import read_bytes
from arena.base.text import count, one_line

if TYPE_CHECKING:
    from arena.spec.sealing import Receipt

UNANCHORED = (
    "No receipt was given, so nothing anchored the chain: it agrees with itself, but it could "
    "have been rewritten whole."
)


class Command(CruxCommand):
    help = "Check the chain, digests and results of an exported record, or of the whole database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("record", nargs="?", type=Path, metavar="RECORD.json")
        parser.add_argument("--receipt", metavar="R", help="as given to a participant")

    def handle(self, *args: Any, record: Path | None, receipt: str | None, **options: Any) -> None:
        from arena.spec.sealing import Receipt

        anchor = None if receipt is None else Receipt.parse(receipt)
        found, summary = self.file(record, anchor) if record else self.database(anchor)
        for finding in found:
            self.stdout.write(one_line(finding))
        if found:
            self.tell(f"{count(len(found), 'finding')}.")
            sys.exit(FINDING)
        self.stdout.write(summary)
        if anchor:
            self.stdout.write("The receipt is in the chain, so nothing up to it was rewritten.")
        elif record:
            self.stdout.write(UNANCHORED)

    def file(self, path: Path, receipt: "Receipt | None") -> tuple[list[str], str]:
        from arena.records import format
        from arena.records.checking import check, receipt_finding

        record = format.parse(read_bytes(path, format.MOST_BYTES))
        report = check(record)
        for name, status in report.results:
            self.stdout.write(one_line(f"{name}: {status}"))
        if report.undone:
            self.stdout.write(report.undone)
        if receipt and (finding := receipt_finding(record, receipt)):
            report.findings.append(finding)
        rows = [*record.events, *record.contributions, *record.comments, *record.versions]
        unseen = sum(not event.parts for event in record.events)
        parts = sum(len(row.digests) - len(row.parts) for row in rows if row.parts)
        withheld = sum(not answer.parts for answer in record.contributions)
        return report.findings, (
            f"Verified arena {record.arena}: a chain of {count(len(record.events), 'event')}, and "
            f"{count(len(record.contributions), 'contribution')}, of which {withheld} withheld.\n"
            f"Withheld besides, and so not checked: {count(unseen, 'event')} and "
            f"{count(parts, 'part')} of other rows. People's names are not sealed."
        )

    def database(self, receipt: "Receipt | None") -> tuple[list[str], str]:
        from arena.process.models import Arena, Event
        from arena.records.database import VERIFY_CHECKS, guard_findings, settled_findings

        require_installation()
        arenas = list(Arena.objects.order_by("pk").values_list("pk", flat=True))
        found = [finding for checker in (guard_findings, *VERIFY_CHECKS) for finding in checker()]
        for arena in arenas:
            found += [f"Arena {arena}: {finding}" for finding in settled_findings(arena)]
        if receipt and not Event.objects.filter(arena=receipt.arena, digest=receipt.event).exists():
            found.append("The receipt is not in the chain, so history was rewritten.")
        return found, f"Verified {count(len(arenas), 'arena')}: every record is intact."
