"""The scored agent policy, as a rule for a tournament and one for a bounty."""

import shlex
from collections.abc import Mapping
from fractions import Fraction
from pathlib import PurePosixPath
from typing import Any, ClassVar, Literal

from arena.base.settings import setting
from arena.base.text import listing
from arena.challenges.rules.held_out import LABELS, MetricRule, Name
from arena.challenges.rules.leaderboard import Number
from arena.challenges.rules.prize import PLACES, PaidBounty
from arena.engine import Field, Figures, Place, Tally, spec
from arena.methods.averages import trimmed
from arena.methods.metrics import METRICS
from arena.methods.prizes import ranks, shared
from benchmarks.judges import verdicts
from benchmarks.judges.verdicts import COLUMNS, EntryVerdict, SealedRun

BASES = {"tests": "Hidden tests, which the site’s runner runs", "metric": "Hidden answers"}
BY_TESTS, BY_METRIC = ("judged_by", "tests"), ("judged_by", "metric")
METHOD = (
    "A score is 60% correctness, 20% process and 20% strategy, adjusted for integrity by −25 to "
    "+10, and held within 0 to 100. Equal scores share a rank."
)


class AiJudgedFigures(Figures):
    lines: tuple[EntryVerdict, ...]
    # By item: its share of any prize.
    awards: dict[int, str]
    method: str = METHOD

    columns: ClassVar[tuple[str, ...]] = COLUMNS

    @property
    def is_settled(self) -> bool:
        return all(one.standing in ("ranked", "excluded") for one in self.lines)

    @property
    def decision(self) -> str | None:
        first = [one for one in self.lines if one.rank == 1]
        if not (first and self.is_settled):
            return None
        said = f"{listing(one.name for one in first)}, with {first[0].shown['score']}"
        return f"First: {said}" if self.awards else f"No award. The best was {said}"

    @property
    def schedule(self) -> list[str]:
        won = (one for one in self.lines if one.item in self.awards)
        return [f"{one.name} {trimmed(100 * Fraction(self.awards[one.item]))}%" for one in won]

    @property
    def placings(self) -> list[spec.Placing]:
        return [
            spec.Placing(r.rank, r.name, r.item, wins=r.rank == 1 and r.item in self.awards)
            for r in (self.lines if self.is_settled else [])
        ]

    @property
    def working(self) -> list[str]:
        prize = [f"Of any prize: {listing(self.schedule)}."] if self.awards else []
        return [self.method, *(f"{one.name}: {one.working}" for one in self.lines), *prize]

    @property
    def favourable(self) -> bool:
        return bool(self.awards)

    @property
    def shares(self) -> dict[str, Fraction]:
        return {o.voice: Fraction(self.awards[o.item]) for o in self.lines if o.item in self.awards}

    @property
    def lowest_score(self) -> Fraction | None:
        won = (one.exact for one in self.lines if one.item in self.awards)
        return min((Fraction(score) for score in won if score), default=None)


@spec.RULES.add
class AiJudgedRule(MetricRule):
    rule: str = "scored_agents"
    task: Place
    # Where the curator gives hidden answers, and hidden tests.
    answers: Place
    tests: Place
    # Where an entrant gives each part of an entry.
    model: Place
    report: Place
    work: Place
    telemetry: Place
    rulings: Place
    judged_by: Literal["tests", "metric"] = setting("tests", "Correctness comes from", "", BASES)
    command: str = setting(
        "python3 main.py",
        "Test command",
        "It is run for each test, in the entry’s folder.",
        when=BY_TESTS,
        max_length=500,
    )
    seconds: int = setting(10, "Seconds for each test", when=BY_TESTS, ge=1, le=300)
    megabytes: int = setting(512, "Memory for each test, in MB", when=BY_TESTS, ge=32, le=16_000)
    metric: Name = setting("accuracy", "Metric", "", LABELS, when=BY_METRIC)
    baseline: Number = setting("0", "The metric’s value that scores 0", when=BY_METRIC)
    goal: Number = setting("1", "The value that scores 100", when=BY_METRIC)

    figures = AiJudgedFigures
    reads = {"rulings": "ruling"}
    wants = ("entries", "lots")
    reads_repeats = True
    names_payees = True
    is_awaited = True
    cumulative = True
    is_tournament: ClassVar[bool] = True

    shown_with = "judges/standings.html"

    @property
    def explanation(self) -> str:
        by_tests = "the share of hidden tests that it passes every time"
        by_metric = f"its {LABELS[self.metric]} on hidden rows, from {self.baseline} to {self.goal}"
        return (
            f"An entry’s correctness is {by_tests if self.judged_by == 'tests' else by_metric}. AI "
            f"judges of three families mark its process, strategy and integrity, blind. {METHOD} "
            "If process and strategy are more than 15 apart, an audit judge is heard. If that "
            "settles nothing, or integrity is −15 or worse, the referee decides. Nothing is "
            f"published or paid until then. {self.sharing}"
        )

    @property
    def sharing(self) -> str:
        return "The first take any prize, and split it if they tie."

    @property
    def argv(self) -> list[str]:
        try:
            return shlex.split(self.command)
        except ValueError:
            return []

    def name_for(self, work: Mapping[str, Any]) -> str:
        """A blind upload loses its name. So a lone file takes the one that the command runs."""
        kind, words = PurePosixPath(work["name"]).suffix.lower(), [*map(PurePosixPath, self.argv)]
        run = (word.name for word in words if word.suffix and word.suffix.lower() == kind)
        # It loses a rare extension too.
        any_kind = (word.name for word in words[1:] if word.suffix[1:].isalpha() and not kind)
        own = (word.removeprefix("./") for word in self.argv[:1] if word.startswith("./"))
        return next(run, None) or next(own, None) or next(any_kind, str(work["name"]))

    def faults(self, fields: Mapping[str, Field]) -> list[str]:
        given = {self.answers: "answer_key", self.tests: "tests"}
        entered = {self.work: "work", self.telemetry: "telemetry", self.model: "prose"}
        wanted = given | entered | {self.task: "prose", self.report: "prose"}
        wrong = [
            f"{place} must be a required {kind} field, without `only`"
            for place, kind in wanted.items()
            if not ((f := fields.get(place)) and f.type == kind and f.required and not f.only)
        ]
        phases = {place.partition(".")[0] for place in (*entered, self.report)}
        return wrong + ["an entry’s parts must be in one phase"] * (len(phases) > 1)

    def unready(self) -> list[str]:
        if self.judged_by == "tests":
            return [] if self.argv else ["Its test command is blank, or has an unclosed quote."]
        lower = METRICS[self.metric].lower_is_better
        rise = Fraction(self.goal) - Fraction(self.baseline) if self.goal and self.baseline else 0
        if rise < 0 if lower else rise > 0:
            return []
        side = "below" if lower else "above"
        return [f"For this metric, the value that scores 100 must be {side} the one that scores 0."]

    def rehearsed(self) -> dict[str, Any]:
        return {"judged_by": "metric"}

    def compute(self, tally: Tally) -> AiJudgedFigures:
        rulings = {(one["item"], one["run"]): one for one in tally.values(self.rulings)}

        def line(item: int, name: str, voice: str) -> EntryVerdict:
            run = SealedRun.model_validate(tally.rule_inputs.measured.get(str(item), {}))
            return verdicts.line(item, name, voice, run, rulings.get((item, run.run), {}))

        lines = [line(item, *entry) for item, entry in tally.rule_inputs.entries.items()]
        scores = {one.item: Fraction(one.exact) for one in lines if one.exact}
        ranked = ranks(scores)
        lines.sort(key=lambda one: (ranked.get(one.item, len(scores) + 1), one.item))
        placed = tuple(one.model_copy(update={"rank": ranked.get(one.item)}) for one in lines)
        is_settled = AiJudgedFigures(lines=placed, awards={}).is_settled
        awards = self.awards(scores) if is_settled else {}
        return AiJudgedFigures(
            lines=placed, awards={item: str(share) for item, share in awards.items()}
        )

    def awards(self, scores: dict[int, Fraction]) -> dict[int, Fraction]:
        return shared(ranks(scores), PLACES["winner"])


@spec.RULES.add
class ScoredBounty(PaidBounty, AiJudgedRule):
    rule: str = "scored_bounty"

    is_tournament: ClassVar[bool] = False

    @property
    def sharing(self) -> str:
        return f"It takes {self.floor} to win. Whatever is not awarded goes back to the funders."

    def awards(self, scores: dict[int, Fraction]) -> dict[int, Fraction]:
        eligible = {item: score for item, score in scores.items() if score >= self.floor}
        return shared(ranks(eligible), PLACES[self.payout_policy])
