"""How long a write to another arena takes, at worst, while each phase of a large panel closes.

    python -m benchmarks.speed.waiting [APPLICATIONS]

It plays a grant panel, of 300 applications by default, and a Delphi of 80 by 50. It prints JSON:
for each phase, the milliseconds that its last action took, and those of the slowest other write.
"""

import json
import sys
from dataclasses import asdict
from importlib import import_module

from benchmarks.speed.processes import scratch_installation


def main(applications: str = "300") -> None:
    with scratch_installation():
        closing = import_module("benchmarks.speed.closing")  # It needs Django set up.
        found = closing.measure(int(applications))
    sys.stdout.write(json.dumps(asdict(found), indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:2])
