"""From a jury's bands and verdicts to a skill's credit."""

from collections.abc import Sequence
from fractions import Fraction

from arena.base.strict import Strict
from arena.base.text import count, listing
from arena.engine import Figures, Place, Rule, Tally, spec
from arena.methods.averages import mean, median
from benchmarks.skills.fields import BANDS, Signature, lines_of, signed

FEWEST_JURORS = 3
VERDICTS = {
    "calibration": "calibration multiplier",
    "reuse": "reuse multiplier",
    "gaming": "gaming penalty",
    "self_dealing": "self-dealing penalty",
}


class AttemptsFigures(Figures):
    """Totals only, since the target could work gold answers out from anything finer."""

    tasks: int = 0
    adversarial: int = 0
    answered: int = 0
    # Of the skill's version, the tasks and its answers, salted.
    sha256: str = ""

    @property
    def decision(self) -> str | None:
        return f"It answered {self.answered} of {count(self.tasks, 'held-out task')}"

    @property
    def working(self) -> list[str]:
        return [f"{self.decision}, of which {self.adversarial} were adversarial."]


@spec.RULES.add
class Attempts(Rule):
    rule: str = "attempts"

    figures = AttemptsFigures
    is_awaited = True
    shown_with = "rules/working.html"
    in_words = (
        "The skill is sent tasks that neither it nor its owner has seen. Only the jury reads "
        "its answers."
    )

    def compute(self, tally: Tally) -> AttemptsFigures:
        return AttemptsFigures(**tally.rule_inputs.measured)


class BandsLine(Strict):
    label: str
    bands: tuple[str, ...]

    @property
    def values(self) -> list[Fraction]:
        return [BANDS[band] for band in self.bands]

    @property
    def shown(self) -> str:
        return ", ".join(map(signed, self.values))

    @property
    def mean(self) -> str:
        return signed(mean(self.values) or Fraction())


class BandSummary(Figures):
    jurors: int
    lines: tuple[BandsLine, ...]

    @property
    def score(self) -> Fraction | None:
        enough = self.jurors >= FEWEST_JURORS
        return mean(value for line in self.lines for value in line.values) if enough else None

    @property
    def still_open(self) -> Sequence[int | str]:
        return [] if self.score is None else ["credit"]

    @property
    def shown(self) -> str:
        return "" if self.score is None else signed(self.score)

    @property
    def decision(self) -> str | None:
        return None if self.score is None else f"Rubric score: {self.shown}"

    @property
    def working(self) -> list[str]:
        if self.score is None:
            return [f"{count(self.jurors, 'juror')} gave bands, and it takes {FEWEST_JURORS}."]
        bands = count(sum(len(line.bands) for line in self.lines), "band")
        lines = (f"{line.label}: {line.shown}." for line in self.lines)
        return [f"The mean of {bands} is {signed(self.score)}.", *lines]


@spec.RULES.add
class MeanBand(Rule):
    rule: str = "mean_band"
    bands: Place

    figures = BandSummary
    reads = {"bands": "bands"}
    in_words = (
        "Each line gets strong fail (−1), fail (−0.5), pass (0.5) or strong pass (1). "
        f"The rubric score is the mean band, and takes {FEWEST_JURORS} jurors."
    )

    def compute(self, tally: Tally) -> BandSummary:
        return _banded(tally, self.bands)


class CreditFigures(Figures):
    # Exact fractions. A verdict is missing where too few jurors gave it.
    score: str | None
    verdicts: dict[str, str]
    given: dict[str, tuple[str, ...]]
    # None while the foreperson has not been asked.
    is_signed: bool | None

    @property
    def worked_out(self) -> Fraction | None:
        if self.score is None or self.verdicts.keys() != VERDICTS.keys():
            return None
        score, of = Fraction(self.score), {k: Fraction(v) for k, v in self.verdicts.items()}
        multiplied = score * of["calibration"] * of["reuse"] if score > 0 else score
        return multiplied - of["gaming"] - of["self_dealing"]

    @property
    def credit(self) -> Fraction | None:
        return self.worked_out if self.is_signed else None

    @property
    def still_open(self) -> Sequence[int | str]:
        lacks_a_score = self.score is None and self.given.keys() == VERDICTS.keys()
        is_whole = self.given.keys() <= self.verdicts.keys() and not lacks_a_score
        return ["credit"] if is_whole and self.is_signed is not False else []

    @property
    def decision(self) -> str | None:
        return None if self.credit is None else f"Credit: {signed(self.credit)}"

    @property
    def arithmetic(self) -> str:
        if self.worked_out is None or self.score is None:
            return ""
        score, of = Fraction(self.score), {k: signed(Fraction(v)) for k, v in self.verdicts.items()}
        times = f" × {of['calibration']} × {of['reuse']}" * (score > 0)
        return (
            f"{signed(score)}{times} − {of['gaming']} − {of['self_dealing']} = "
            f"{signed(self.worked_out)}"
        )

    @property
    def working(self) -> list[str]:
        medians = [
            f"The {VERDICTS[key]} is {signed(Fraction(self.verdicts[key]))}, the median of "
            f"{listing(self.given[key])}."
            for key in VERDICTS
            if key in self.given and key in self.verdicts
        ]
        if self.worked_out is None or self.score is None:
            return [f"No credit follows: it takes a score, and {FEWEST_JURORS} verdicts.", *medians]
        negative = ["Multipliers never apply to a negative score."] * (Fraction(self.score) < 0)
        signature = {
            True: ["The foreperson signed."],
            False: ["The foreperson did not sign, so no credit follows."],
            None: [],
        }
        return [f"Credit = {self.arithmetic}", *negative, *medians, *signature[self.is_signed]]


class Signable(Rule):
    """Without a `signature`, it is the arithmetic that the foreperson is shown."""

    signature: Place | None = None

    figures = CreditFigures
    shown_with = "rules/working.html"

    @property
    def verdicts(self) -> dict[str, str]:
        return {key: getattr(self, key) for key in VERDICTS if key in self.reads}

    def credited(self, tally: Tally, score: str | None, standing: dict[str, str]) -> CreditFigures:
        given = {
            key: tuple(sorted(tally.values(place), key=Fraction))
            for key, place in self.verdicts.items()
        }
        medians = {
            k: str(median(map(Fraction, v))) for k, v in given.items() if len(v) >= FEWEST_JURORS
        }
        is_signed = None
        if self.signature and isinstance(field := tally.fields[self.signature], Signature):
            is_signed = field.signs in tally.values(self.signature)
        return CreditFigures(
            score=score, verdicts=standing | medians, given=given, is_signed=is_signed
        )


@spec.RULES.add
class Credit(Signable):
    rule: str = "skill_credit"
    bands: Place
    calibration: Place
    reuse: Place
    gaming: Place
    self_dealing: Place
    # Where new instructions may be proposed. They are no part of the arithmetic.
    patch: Place | None = None

    reads = {"bands": "bands", **dict.fromkeys(VERDICTS, "factor"), "signature": "signature"}
    in_words = (
        "Credit is the rubric score × the calibration multiplier × the reuse multiplier − the "
        "gaming penalty − the self-dealing penalty. Each is the median of the jurors’ "
        "verdicts. "
        "Multipliers never apply to a negative score, and nothing counts unsigned."
    )

    def compute(self, tally: Tally) -> CreditFigures:
        score = _banded(tally, self.bands).score
        return self.credited(tally, None if score is None else str(score), {})


@spec.RULES.add
class Reuse(Signable):
    rule: str = "reuse"
    reuse: Place

    reads = {"reuse": "factor", "signature": "signature"}
    in_words = (
        "The median verdict takes the place of the benchmark’s reuse multiplier, once it is signed."
    )

    def compute(self, tally: Tally) -> CreditFigures:
        settled = dict(tally.rule_inputs.measured)
        return self.credited(tally, settled.pop("score", None), settled)


def _banded(tally: Tally, place: str) -> BandSummary:
    cards = tally.values(place)
    lines = (
        BandsLine(
            label=label, bands=tuple(sorted((card[label] for card in cards), key=BANDS.__getitem__))
        )
        for label in lines_of(tally.rubric)
    )
    return BandSummary(jurors=len(cards), lines=tuple(lines))
