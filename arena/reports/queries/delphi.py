"""What the ACCORD guideline (Gattrell et al. 2024) asks of a consensus study's results."""

from collections.abc import Iterator

from arena.catalogue.rules.consensus_figures import Consensus, ItemRatings, Statement
from arena.reports.document import DataTable, DocumentBlock, paragraph
from arena.reports.queries.references import ReferenceList
from arena.reports.queries.results import laid_out


@laid_out.register
def _tables(figures: Consensus, references: ReferenceList) -> Iterator[DocumentBlock]:
    yield DataTable.of(
        "The flow of panellists.",
        ["Round", "Asked", "Answered", "Response", "Lost since the round before", "Statements"],
        (
            [
                *map(str, (one.round, one.asked, one.answered)),
                f"{one.rate}%",
                str(one.lost) if one.round > 1 else "–",
                str(sum(r.round == one.round for s in figures.statements for r in s.rounds)),
            ]
            for one in figures.responses
        ),
    )
    for section in figures.sections:
        about = f"{section.title}: each" if section.title else "Each"
        yield DataTable.of(
            f"{about} statement, as it was last rated.",
            ["Statement", "Round", "Result", "Ratings"],
            (
                [
                    f"{one.item}. {one.last.text}",
                    str(one.last.round),
                    one.last.label,
                    one.last.working,
                ]
                for one in section.statements
            ),
        )
    rounds = [one.round for one in figures.responses]
    if len(rounds) > 1:
        yield DataTable.of(
            "The median, and the result, in each round.",
            ["Statement", *(f"Round {number}" for number in rounds)],
            (
                [str(one.item), *(_in_round(by_round.get(number)) for number in rounds)]
                for one in figures.statements
                for by_round in [{rated.round: rated for rated in one.rounds}]
            ),
        )
    if changes := [row for one in figures.statements for row in _changes(one)]:
        yield DataTable.of("Changes between rounds.", ["Statement", "Round", "Change"], changes)
    elif len(rounds) > 1:
        yield paragraph("No statement was added, split or reworded between rounds.")


def _in_round(rated: ItemRatings | None) -> str:
    if rated is None:
        return "–"
    median = rated.estimate.shown if rated.estimate else rated.panel and rated.panel.median
    return " · ".join(filter(None, [median or "", rated.label]))


def _changes(statement: Statement) -> Iterator[list[str]]:
    number, first = str(statement.item), statement.rounds[0]
    if statement.parent or first.round > 1:
        how = f"Split from statement {statement.parent}." if statement.parent else "Added."
        yield [number, str(first.round), how]
    for before, after in zip(statement.rounds, statement.rounds[1:], strict=False):
        if before.text != after.text:
            yield [number, str(after.round), f"Reworded from “{before.text}”"]
