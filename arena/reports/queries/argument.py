"""The crux, and the points with their replies."""

from collections.abc import Iterator

from arena.arguments.queries.findings import CruxReport, agreement
from arena.arguments.queries.reading import argument_of
from arena.base.text import capitalised, listing, sentence
from arena.engine import Access
from arena.reports.document import (
    DocumentBlock,
    TextParagraph,
    bullet,
    heading,
    line,
    paragraph,
    slanted,
    strong,
)
from arena.reports.queries.plots import PlotRow, plotted
from arena.reports.queries.prose import in_a_line
from arena.reports.queries.references import ReferenceList

MOST_DEPTH = 3
BELIEFS = (
    "Belief in the claim if the crux fails (ring), today (dot) and if it holds (diamond), "
    "in percent."
)


def crux(report: CruxReport) -> Iterator[DocumentBlock]:
    yield heading("The crux")
    if (best := report.best) is None:
        yield paragraph(report.summary)
    else:
        yield paragraph(strong(capitalised(sentence(best.said.words))), style="quote")
        yield paragraph(" ".join(filter(None, [best.in_words, report.summary, report.notes])))
        rows = [
            PlotRow(
                one.name,
                f"{one.if_false} · {one.belief} · {one.if_true}",
                float(one.if_false) / 100,
                float(one.belief) / 100,
                float(one.if_true) / 100,
                "swing",
            )
            for one in best.figures.raters
        ]
        yield plotted(BELIEFS, rows, [(n / 4, str(25 * n)) for n in range(5)])
    if report.others:
        yield heading("Other candidates" if best else "Candidates", 2)
        for one in report.others:
            yield bullet(capitalised(sentence(one.said.words)), " ", slanted(one.figures.working))


def points(access: Access, references: ReferenceList) -> Iterator[DocumentBlock]:
    argument = argument_of(access)
    if not (roots := [point for point in argument.roots if not point.is_sealed]):
        return
    yield heading("The argument")
    found = agreement(access)
    groups = {
        "Both sides accept": found.accepted,
        "Still in dispute:": found.disputed,
        "Never answered:": found.unanswered,
    }
    said = (f"{what} {listing(x.said.label for x in of)}." for what, of in groups.items() if of)
    yield paragraph(" ".join([*said, "A status says what was answered, and is never a verdict."]))
    for point in roots:
        for depth, one in argument.walk(point):
            words = in_a_line(capitalised(one.text), references)
            shown = {run.cites for run in words}
            more = (references.cite(ref) for ref in one.sources)
            runs = line(
                strong(f"{one.deed}. "),
                words,
                *(line(" ", number) for number in more if number and number.cites not in shown),
                slanted(f" ({one.standing})" if one.standing else ""),
            )
            yield TextParagraph(runs, "point", one.label, min(depth, MOST_DEPTH))
