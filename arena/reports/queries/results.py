"""Each result of an outcome, with its figures and tables, and the reasons that were given."""

from collections.abc import Iterator
from functools import singledispatch

from arena.arguments.rules.ranking import CruxFigures
from arena.arguments.rules.statuses import StatusFigures
from arena.base.text import count, sentence
from arena.catalogue.rules import synthesis_figures
from arena.catalogue.rules.assessment import AssessmentFigures
from arena.catalogue.rules.statements import StatementsFigures
from arena.catalogue.rules.synthesis_figures import SynthesisFigures
from arena.engine import Access, Figures, Outcome, Phase, Stage, facts
from arena.reading.cards import ResultCard, contribution_card
from arena.reading.transcript import readable
from arena.reports.document import DataTable, DocumentBlock, bullet, heading, paragraph, strong
from arena.reports.queries.plots import PlotRow, plotted
from arena.reports.queries.prose import in_a_line, quoted
from arena.reports.queries.references import ReferenceList

# Other sections tell these in full.
TOLD_APART = (CruxFigures, StatusFigures, StatementsFigures)
MOST_REASONS = 12


def blocks(cards: list[ResultCard], references: ReferenceList) -> Iterator[DocumentBlock]:
    for card in cards:
        if not isinstance(card.figures, TOLD_APART):
            yield heading(card.title, 2)
            yield from laid_out(card.figures, references)


@singledispatch
def laid_out(figures: Figures, references: ReferenceList) -> Iterator[DocumentBlock]:
    working = figures.working
    yield from map(bullet if len(working) > 1 else paragraph, working)


@laid_out.register
def _assessment(figures: AssessmentFigures, references: ReferenceList) -> Iterator[DocumentBlock]:
    lines = figures.scores.lines if figures.scores else ()
    rows = [
        PlotRow(one.dimension.label, numbers, 0, one.percent / 100, one.percent / 100, "bar")
        for one in lines
        for numbers in [f"{one.score or 'Not scored'} · weight {one.dimension.weight}"]
    ]
    if rows:
        caption = " ".join(["The claim’s score on each dimension.", *figures.working])
        yield plotted(caption, rows, [(0, "worst"), (1, "best")])
    else:
        yield from map(paragraph, figures.working)
    if grounds := [one for one in lines if one.evidence]:
        cells = ((one.dimension.label, in_a_line(one.evidence, references)) for one in grounds)
        yield DataTable.of("The grounds for each score.", ["Dimension", "Grounds"], cells)
    for remark in (one for one in figures.remarks if one.points):
        yield heading(remark.label, 2)
        yield from (bullet(in_a_line(point, references)) for point in remark.points)


@laid_out.register
def _synthesis(figures: SynthesisFigures, references: ReferenceList) -> Iterator[DocumentBlock]:
    yield paragraph(" ".join([figures.working[0], sentence(figures.method), *figures.notes]))
    if figures.result is None:
        return
    forest, margin = figures.forest, synthesis_figures.MARGIN

    def share(place: float) -> float:
        return (place - margin) / (synthesis_figures.WIDTH - 2 * margin)

    rows = [
        PlotRow(
            row.study.text if row.study else "Pooled",
            str(row.study.span if row.study else figures.result),
            share(row.left),
            share(row.middle),
            share(row.right),
            "range" if row.study else "diamond",
            row.radius,
        )
        for row in filter(None, (*forest.rows, forest.whole))
    ]
    ticks = [(share(place), label) for place, label in forest.ticks]
    yield plotted(f"{figures.measure} in each study.", rows, ticks, share(forest.null))
    for study in (one for one in figures.studies if one.left_out):
        yield paragraph(f"{study.text}: {study.left_out}", style="note")


def reasons(
    access: Access, outcome: Outcome, last_stage: int, references: ReferenceList
) -> Iterator[DocumentBlock]:
    """The prose of those who decided, in the phases that count and in any that follow them."""
    procedure = access.procedure
    taken_out = access.arena.events.filter(kind=facts.SetAside.kind, at__lte=outcome.at)
    uncounted = {digest for event in taken_out for digest in event.values["batch"]}
    counted = {place.split(".")[0] for place in procedure.outcome_rules[0].inputs()}
    stages = [stage for stage in access.state.stages if stage.number <= last_stage]
    after = max((stage.number for stage in stages if stage.phase in counted), default=last_stage)

    def follows(stage: Stage) -> bool:
        return stage.number > after and not procedure.repeats(procedure.phase(stage.phase))

    latest: dict[str, Stage] = {
        stage.phase: stage
        for stage in stages
        if not stage.extra_place and (stage.phase in counted or follows(stage))
        if _gives_reasons(access, procedure.phase(stage.phase))
    }
    extra = (stage for stage in stages if stage.extra_place and stage.phase in latest)
    for stage in sorted((*latest.values(), *extra), key=lambda stage: stage.number):
        phase = procedure.phase(stage.phase)
        prose = {field.label for field in phase.fields if field.type == "prose"}
        given = [one for one in readable(access, stage) if one.digest not in uncounted]
        if len(given) > MOST_REASONS:
            yield paragraph(
                f"{phase.label}: {count(len(given), 'answer')}, which are in the record."
            )
            continue
        for card in (contribution_card(access, answer) for answer in given):
            who = ", on ".join(filter(None, [card.author, card.item and f"“{card.item}”"]))
            for part in (one for one in card.parts if one.label in prose and one.text):
                yield paragraph(strong(sentence(part.label)), f" {who}:", style="label")
                yield from quoted(part.text, references)
            yield from (paragraph(f"{who}: {words}", style="note") for words in card.tombstones)


def _gives_reasons(access: Access, phase: Phase) -> bool:
    roles = (role for role in access.procedure.roles if role.key in phase.who)
    decides = phase.is_joint or any(role.judges or role.presides for role in roles)
    return decides and not phase.is_itemised and any(f.type == "prose" for f in phase.fields)
