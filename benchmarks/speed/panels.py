"""How a full-sized Delphi and grant panel compare with a finished debate.

    python -m benchmarks.speed.panels

It prints JSON, and exits 1 if a figure is past its limit.
"""

import json
import sys
from dataclasses import asdict
from importlib import import_module

from benchmarks.speed.processes import scratch_installation

MOST_PAGE_RATIO, MOST_TALLY_GROWTH = 10, 12


def main() -> int:
    with scratch_installation():
        found = import_module("benchmarks.speed.panel_pages").measure()  # It needs Django set up.
    sys.stdout.write(json.dumps(asdict(found), indent=2) + "\n")
    slow = max(found.page_ratios.values()) > MOST_PAGE_RATIO
    return int(slow or bool(found.queries_that_grew) or found.tally_growth > MOST_TALLY_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
