"""`crux passages`. It is no Django command, since loading the site takes longer than the work."""

import json
import sys
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arena.base.files import read_bytes
from arena.base.refusals import Refusal
from arena.evidence.papers import reading
from arena.evidence.papers.checking import QuotationCheck, QuotationChecker, QuotationStatus
from arena.evidence.papers.suggesting import PassageFinder


def parser() -> ArgumentParser:
    made = ArgumentParser(
        prog="crux passages",
        description="Check quotations against a paper, and find the passages that bear on a point.",
        epilog="It prints a JSON line for each quotation, then for each point. It exits 1 if a "
        "quotation is not found, and 2 if the paper cannot be read.",
    )
    made.add_argument("paper", type=Path, metavar="PAPER", help="JATS, PDF or plain text")
    for option, meaning in (("--quote", "a quotation to check"), ("--about", "a point")):
        made.add_argument(option, action="append", default=[], metavar="TEXT", help=meaning)
    return made


def main(arguments: list[str]) -> int:
    options = parser().parse_args(arguments)
    try:
        paper = reading.read(read_bytes(options.paper, reading.MOST_BYTES))
    except Refusal as refusal:
        sys.stderr.write(f"{refusal.message}\n")
        return 2
    if not (options.quote or options.about):
        sys.stderr.write("The paper can be read. Give --quote or --about to ask something of it.\n")
    checks = list(map(QuotationChecker(paper).check, options.quote))
    lines = list(map(_line, checks))
    for passages in map(PassageFinder(paper).about, options.about) if options.about else ():
        places = [{"section": one.section, "place": one.place} for one in passages]
        lines.append({"passages": [one.text for one in passages], "places": places})
    sys.stdout.writelines(json.dumps(line) + "\n" for line in lines)
    return int(any(check.status != QuotationStatus.FOUND for check in checks))


def _line(check: QuotationCheck) -> dict[str, Any]:
    found = check.status == QuotationStatus.FOUND
    line: dict[str, Any] = {"found": found, "status": check.status}
    if passage := check.passage:
        where = {"section": passage.section, "place": passage.place, "text": passage.text}
        line |= where if found else {"nearest": where}
    details = {
        "differences": list(map(asdict, check.differences)),
        "left_out": check.left_out,
        "reason": check.reason,
        "digest": check.digest,
    }
    return line | {key: value for key, value in details.items() if value}
