"""Checks a record, with no database. Findings never quote what is sealed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from arena.base.digests import broken_seals, digest
from arena.base.hooks import Hook
from arena.base.text import count, listing
from arena.methods import lots
from arena.process import facts
from arena.records.format import ExportedEvent, ExportedRecord, ExportedRow
from arena.spec import Terms
from arena.spec.deciding import decision_of, tally_of
from arena.spec.rules import Answer, Figures, RuleInputs, Tally
from arena.spec.sealing import Receipt, row_digest

# Each table of the record, and the facts that commit the chain to its rows.
TABLES: dict[str, list[type[facts.Fact]]] = {
    "versions": [facts.Proposed],
    "contributions": [facts.Answered],
    "comments": [facts.Commented, facts.CommentedPrivately],
    "snapshots": [facts.Frozen],
    "results": [facts.Tallied],
}
UNDOING: dict[type[facts.Fact], str] = {
    facts.StageOpened: "It was being judged again when this was exported.",
    facts.Voided: "Its outcome was declared void.",
}


# Upper packages check that what their rules were given is what the record holds.
RECORD_CHECKS = Hook[Callable[[ExportedRecord], Iterable[str]]]()


class InputUnavailable(Exception):
    """A result's input is "withheld" or "erased"."""


@dataclass
class VerificationReport:
    findings: list[str] = field(default_factory=list)
    # Each result, and whether it was recomputed, withheld or erased.
    results: list[tuple[str, str]] = field(default_factory=list)
    # Why its last outcome is not to be relied on, if it is not.
    undone: str = ""


def check(record: ExportedRecord) -> VerificationReport:
    checker = _Checker(record)
    steps = (checker.chain, checker.rows, checker.results, checker.inputs, checker.lots)
    for step in (*steps, checker.headline):
        try:
            checker.report.findings.extend(step())
        except Exception as error:  # An altered record can hold anything.
            fault = type(error).__name__
            checker.report.findings.append(f"The {step.__name__} cannot be read ({fault}).")
    return checker.report


def receipt_finding(record: ExportedRecord, receipt: Receipt) -> str | None:
    if receipt.arena != record.arena:
        return f"The receipt is for arena {receipt.arena}, and this record is of {record.arena}."
    if not any(event.digest == receipt.event for event in record.events):
        return (
            "The receipt is not in this chain. History was rewritten, or else this record was "
            "exported before that answer, or by someone else while it was still sealed."
        )
    return None


class _Checker:
    def __init__(self, record: ExportedRecord) -> None:
        self.record, self.report = record, VerificationReport()
        # What had been taken out of the count, as far as the chain has been read.
        self.set_aside: set[str] = set()

    def events(self, *kinds: type[facts.Fact]) -> list[ExportedEvent]:
        wanted = {fact.kind for fact in kinds}
        return [event for event in self.record.events if event.get("@kind") in wanted]

    def chain(self) -> Iterator[str]:
        sequence, previous = 0, ""
        for event in self.record.events:
            if event.sequence != sequence + 1:
                yield f"Events are missing between {sequence} and {event.sequence}."
            elif event.previous != previous:
                yield f"Event {event.sequence} does not follow from the one before."
            header = {
                "arena": self.record.arena,
                "sequence": event.sequence,
                "previous": event.previous,
            }
            body = digest(event.digests) if event.digests else event.body
            yield from _altered(f"Event {event.sequence}", event, row_digest(header, body))
            sequence, previous = event.sequence, event.digest
        if not self.events(facts.Proposed):
            yield "The chain does not hold the proposal that it should begin with."

    def rows(self) -> Iterator[str]:
        """Each row matches its seals and stands in the chain, and the chain names no other."""
        batches = {
            named for event in self.events(facts.StageClosed) for named in event.get("batch")
        }
        for table, kinds in TABLES.items():
            rows: list[ExportedRow] = getattr(self.record, table)
            named = {event.get("digest") for event in self.events(*kinds)}
            named |= batches if table == "contributions" else set()
            held = Counter(row.digest for row in rows)
            for row in rows:
                name = self._name(table, row)
                expected = row_digest({}, digest(row.digests)) if row.digests else row.digest
                yield from _altered(name, row, expected)
                if row.digest not in named or held[row.digest] > 1:
                    yield f"{name} is not in the chain."
            if missing := named - held.keys():
                yield f"The chain names {count(len(missing), table[:-1])} that the record lacks."

    def results(self) -> Iterator[str]:
        outcome: dict[str, Figures] = {}
        whole = True
        results = {result.digest: result for result in self.record.results}
        for event in self.events(facts.Tallied, facts.Decided, facts.SetAside):
            if event.get("@kind") == facts.SetAside.kind:
                self.set_aside.update(event.get("batch"))
            elif event.get("@kind") == facts.Decided.kind:
                if (
                    whole
                    and outcome
                    and decision_of(list(outcome.values())) != event.get("decision")
                ):
                    yield "The outcome is not the one that its results give."
                outcome, whole = {}, True
            elif (result := results.get(event.get("digest"))) and "figures" in result.parts:
                rule = self.terms[result.get("@version")].procedure.rule(result.get("@result"))
                yield from self._recomputed(result, rule.label)
                if result.get("@of_outcome"):
                    outcome[result.get("@result")] = rule.figures.model_validate(
                        result.get("figures")
                    )
            else:
                whole = whole and not (result and result.get("@of_outcome"))
                erased = result is not None and bool(result.erased)
                self.report.results.append(
                    (event.get("result"), "erased" if erased else "withheld")
                )

    def inputs(self) -> Iterator[str]:
        for findings in RECORD_CHECKS:
            yield from findings(self.record)

    def lots(self) -> Iterator[str]:
        """Once the seed is published, every draw and lottery is repeated from it."""
        for published in self.events(facts.SeedPublished):
            seed, committed = published.get("seed"), self.events(facts.SeedCommitted)
            if [event.get("sha256") for event in committed] != [lots.commitment(seed)]:
                yield "The published seed is not the one that was committed to."
            for drawn in self.events(facts.Drawn):
                order = lots.stratified(seed, dict(drawn.get("pool")), equal=drawn.get("equal"))
                if order != drawn.get("order"):
                    yield "The draw does not follow from the seed."
            for result in self.record.results:
                tickets = (result.get("givens") or {}).get("lots", {})
                if any(ticket != lots.ticket(seed, item) for item, ticket in tickets.items()):
                    yield f"The lottery in “{result.get('@result')}” does not follow from the seed."

    def headline(self) -> Iterator[str]:
        """The question and decision at the top of the file are the sealed ones."""
        in_force = max((event.get("version") for event in self.events(facts.InForce)), default=1)
        if self.terms[in_force].question != self.record.question:
            yield "The question is not the one that was agreed."
        decided = self.events(facts.Decided)
        last = decided[-1].get("decision") if decided else None
        for kind, words in UNDOING.items() if decided else ():
            if any(event.sequence > decided[-1].sequence for event in self.events(kind)):
                self.report.undone = words
        if self.record.decision not in (last, None if self.report.undone else last):
            yield "The decision is not the one that the chain records."

    @cached_property
    def terms(self) -> dict[int, Terms]:
        return {
            v.get("@number"): Terms.model_validate(v.get("terms")) for v in self.record.versions
        }

    @cached_property
    def stages(self) -> dict[int, ExportedEvent]:
        return {event.get("stage"): event for event in self.events(facts.StageOpened)}

    def _recomputed(self, result: ExportedRow, label: str) -> Iterator[str]:
        terms = self.terms[result.get("@version")]
        key = result.get("@result")
        last = result.get("@stage")
        name = f"{label} ({'outcome' if result.get('@of_outcome') else f'after stage {last}'})"
        try:
            tally = self._tally(result, terms)
        except InputUnavailable as why:
            self.report.results.append((name, str(why)))
            return
        figures = terms.procedure.rule(key).compute(tally)
        same = figures.model_dump(mode="json") == result.get("figures")
        self.report.results.append((name, "recomputed" if same else "differs"))
        if not same:
            yield f"The result “{key}” does not follow from the contributions."

    def _tally(self, result: ExportedRow, terms: Terms) -> Tally:
        """A value that is missing stands as None, which will do only if the rule never reads it."""
        key, last = result.get("@result"), result.get("@stage")
        given = list(self._answers(terms.procedure.inputs_of(key), last))
        lacking = [(answer, why) for answer, why in given if why]
        if "givens" in result.digests.keys() - result.parts.keys():
            raise InputUnavailable("withheld")

        def tally(answers: list[Answer]) -> Tally:
            round, rule_inputs = self.stages[last].get("round"), RuleInputs(**result.get("givens"))
            signals, roll = result.get("signals"), result.get("roll")
            return tally_of(terms, answers, round, signals, roll, rule_inputs)

        answers = [answer for answer, _ in given]
        plain = not any(terms.procedure.phase(a.phase).is_packed for a, _ in lacking)
        spare = terms.procedure.rule(key).uncounted(tally(answers)) if lacking and plain else []
        for answer, why in lacking:
            if answer not in spare:
                raise InputUnavailable(why)
        return tally(answers)

    def _answers(self, places: set[str], last: int) -> Iterator[tuple[Answer, str]]:
        """The answers that each stage closed with, and why any of their values is missing."""
        rows = {row.digest: row for row in self.record.contributions}
        for closed in self.events(facts.StageClosed):
            opened = self.stages[closed.get("stage")]
            phase = opened.get("phase")
            keys = {place.split(".")[1] for place in places if place.startswith(f"{phase}.")}
            for named in closed.get("batch") if keys and closed.get("stage") <= last else []:
                if named in self.set_aside:
                    continue
                row = rows.get(named, ExportedRow(digest=named))
                sealed = keys & row.digests.keys()
                why = "erased" if sealed & set(row.erased) else "withheld"
                if {"@item", "@voice"} - row.parts.keys():
                    raise InputUnavailable(why)
                values = {key: row.get(key) for key in sealed}
                answer = Answer(
                    phase, opened.get("round"), row.get("@item"), row.get("@voice"), values
                )
                yield answer, why if sealed - row.parts.keys() else ""

    def _name(self, table: str, row: ExportedRow) -> str:
        stage = self.stages.get(row.get("@stage")) if isinstance(row.get("@stage"), int) else None
        where = f" (stage {stage.get('stage')}, {stage.get('phase')})" if stage else ""
        return f"{table[:-1].capitalize()} {row.digest[:8]}{where}"


def _altered(name: str, row: ExportedRow, expected: str) -> Iterator[str]:
    values = {part: shown.value for part, shown in row.parts.items()}
    salts = {part: shown.salt for part, shown in row.parts.items()}
    sealed = {part: row.digests[part] for part in values.keys() & row.digests.keys()}
    broken = broken_seals(values, salts, sealed) or ([] if expected == row.digest else ["digest"])
    if broken:
        yield f"{name} was altered: {listing(part.lstrip('@') for part in broken)}."
