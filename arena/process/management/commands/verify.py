import sys
from typing import Any

from arena.base.commands import FINDING, CruxCommand, require_installation
from arena.base.text import count
from arena.process.audit.database import guard_findings, settled_findings
from arena.process.models import Arena


class Command(CruxCommand):
    help = "Check every arena's chain and digests, and recompute its results."

    def handle(self, *args: Any, **options: Any) -> None:
        require_installation()
        arenas = list(Arena.objects.order_by("pk").values_list("pk", flat=True))
        found = guard_findings()
        for arena in arenas:
            found += [f"Arena {arena}: {finding}" for finding in settled_findings(arena)]
        for finding in found:
            self.stdout.write(finding)
        if found:
            self.tell(f"{count(len(found), 'finding')} in {count(len(arenas), 'arena')}.")
            sys.exit(FINDING)
        self.stdout.write(f"Verified {count(len(arenas), 'arena')}: every record is intact.")
