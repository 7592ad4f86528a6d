"""The argument as Argdown, and as sections of the Markdown report."""

import json
import re
from collections.abc import Iterator

from arena.arguments.queries.findings import AgreementLine, agreement, crux_report
from arena.arguments.queries.reading import argument_of
from arena.arguments.queries.statements import ArgumentStatement, ArgumentView
from arena.base.markdown_export import escaped
from arena.engine import Access
from arena.methods.arguments import Move

ARGDOWN_MARKS = re.compile(r"[\\\[\]<>#@*_{}:]|/(?=[/*])|\.(?=[A-Za-z]{1,3}\.)")
RELATIONS = {"for": "+", "against": "-", Move.REBUT: "-", Move.UNDERCUT: "_"}


def as_argdown(access: Access) -> str:
    """Points and objections are arguments. What neither supports nor attacks is a comment."""
    argument, claim = argument_of(access), access.arena.question
    points = [point for point in argument.roots if not point.is_sealed]
    leaning = [point for point in points if point.leaning]
    blocks = [
        [
            f"[The claim]: {_inert(claim)}",
            *(line for p in leaning for line in _tree(argument, p, 1)),
        ],
        *(list(_tree(argument, point, 0)) for point in points if not point.leaning),
    ]
    return "\n\n".join("\n".join(lines) for lines in blocks) + "\n"


def _tree(argument: ArgumentView, point: ArgumentStatement, indent: int) -> Iterator[str]:
    drawn = set() if point.key else {point.label}
    for depth, said in argument.walk(point):
        margin = "  " * (indent + depth)
        if said.label in drawn or (said.to in drawn and said.move in RELATIONS):
            drawn.add(said.label)
            sign = RELATIONS.get(said.leaning or said.move)
            about = json.dumps({"speaker": said.by, "sources": list(said.sources)})
            named = f"<{said.label}>: {_inert(said.words)} #{said.status} {about}"
            yield f"{margin}{sign} {named}" if sign else named
        else:
            words = f"{said.deed}: {said.words}" if said.words else said.deed
            yield f"{margin}// {said.label}, on {said.to or 'the claim'}. {words}"


def _inert(words: str) -> str:
    return ARGDOWN_MARKS.sub(r"\\\g<0>", words)


def report_sections(access: Access) -> Iterator[str]:
    if report := crux_report(access):
        yield "## The crux"
        yield escaped(report.summary)
        for rank, crux in enumerate(report.ranked, 1):
            said = f"[{crux.label}] {crux.said.words}"
            raters = (
                f"   - {escaped(one.name)}: the crux {one.likely}% likely; the claim "
                f"{one.if_false}% if it fails, {one.belief}% today, {one.if_true}% if it holds"
                for one in crux.figures.raters
            )
            heading = (
                f"{rank}. **{escaped(said)}** {escaped(f'{crux.figures.working} {crux.in_words}')}"
            )
            yield "\n".join([heading, *raters])
    if argument_of(access).roots:
        found = agreement(access)
        yield from _listed("Both sides accept", found.accepted)
        yield from _listed("Also conceded or withdrawn", found.given_way)
        yield from _listed("Still in dispute", found.disputed)
        yield from _listed("Never answered", found.unanswered)


def _listed(title: str, lines: tuple[AgreementLine, ...]) -> Iterator[str]:
    if lines:
        yield f"## {title}"
        about = ((one.said, ", ".join(filter(None, [one.said.by, one.note]))) for one in lines)
        yield "\n".join(f"- {escaped(f'[{s.label}] {s.words} ({note})')}" for s, note in about)
