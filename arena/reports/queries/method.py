"""How an outcome was reached, and how to check it."""

from collections.abc import Iterator

from arena.base.text import count, listing, sentence
from arena.catalogue.rules.consensus_figures import Consensus
from arena.engine import Access, Outcome, Stage
from arena.reading.cards import ResultCard
from arena.reports.document import DocumentBlock, TextRun, day, heading, linked, paragraph, strong


def blocks(
    access: Access, outcome: Outcome, stages: list[Stage], cards: list[ResultCard]
) -> Iterator[DocumentBlock]:
    procedure, terms = access.procedure, access.terms
    yield heading("Method")
    began, ended = day(stages[0].opened_at if stages else outcome.at), day(outcome.at)
    rounds = max((stage.round for stage in stages), default=1)
    steps = dict.fromkeys(procedure.phase(stage.phase).label for stage in stages)
    rules = max((r.version for r in access.state.results if r.outcome_id == outcome.pk), default=0)
    said = [
        f"It followed the procedure “{procedure.label}”, version {procedure.version},",
        f"on {ended}." if began == ended else f"from {began} to {ended}.",
        f"It took {count(rounds, procedure.words.round)}." * (rounds > 1),
        f"Its phases were: {'; '.join(steps)}." * bool(steps),
        "Its rules were never amended." * (rules == 1),
        f"It was decided under version {rules} of its rules. The record has each." * (rules > 1),
    ]
    if blind := [role.label for role in procedure.roles if role.blind]:
        said.append(f"These roles worked without names: {listing(blind)}.")
    yield paragraph(" ".join(filter(None, [*said, terms.disclosure])))
    yield from (paragraph(c.figures.methods) for c in cards if isinstance(c.figures, Consensus))
    for rule in procedure.outcome_rules:
        yield paragraph(strong(sentence(rule.label)), " ", rule.explanation)


def verifying(access: Access, outcome: Outcome, record: str) -> Iterator[DocumentBlock]:
    yield heading("How to verify it")
    is_public = access.arena.audience == access.arena.Audience.PUBLIC
    where = "The record is at " if is_public else "Those who may read it can get the record at "
    yield paragraph(
        "Every step was sealed into a chain of hashes as it was taken. ",
        where,
        linked(record),
        ". The command ",
        TextRun("crux verify FILE", ("code",)),
        " checks that chain, and recomputes each result from the answers that may be shown.",
    )
    shown = (one for one in access.state.results if one.outcome_id == outcome.pk)
    if first := next(shown, None):
        said = "In that record, the first result of this version has the digest "
        yield paragraph(said, TextRun(first.digest, ("code",)), ".", style="note")
