"""Swiss rounds of blind comparisons, rated by Bradley–Terry."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from arena.base.settings import setting
from arena.base.strict import Strict
from arena.base.text import count, listing
from arena.engine import Figures, Place, Rule, Tally, spec
from arena.methods import bradley_terry, swiss
from arena.methods.averages import trimmed
from arena.methods.prizes import ranks, shared

FEWEST_ENTRIES = 4
TO_THE_FIRST = {"first": Fraction(1), "equal": Fraction(1, 2), "second": Fraction(0)}
METHOD = (
    "A rating is a Bradley–Terry log strength, by maximum likelihood, with a mean of zero and a "
    "95% interval. Equal ratings share a rank. Points only decide who meets whom."
)
PRIOR = (
    "The likelihood has no finite maximum, as when an entry is unbeaten. So each rating has a weak "
    f"prior: normal, with a standard deviation of {bradley_terry.PRIOR_SPREAD}."
)

# By winner and loser.
Wins = dict[swiss.Pair, Fraction]


class SwissRow(Strict):
    item: int
    name: str
    voice: str
    rank: int | None
    rating: str | None
    span: str
    won: str
    lost: str
    points: str
    byes: int


class SwissFigures(Figures):
    rated: tuple[SwissRow, ...]
    played: int
    has_prior: bool
    # The pairs of the last round, and of the next.
    last: tuple[swiss.Pair, ...] = ()
    next: tuple[swiss.Pair, ...] = ()

    @property
    def decision(self) -> str | None:
        first = [one.name for one in self.rated if one.rank == 1]
        return f"{'Joint winners' if first[1:] else 'Winner'}: {listing(first)}" if first else None

    @property
    def notes(self) -> list[str]:
        if len(self.rated) < FEWEST_ENTRIES:
            entries = count(len(self.rated), "entry", "entries")
            return [f"It has {entries}, and takes {FEWEST_ENTRIES}."]
        return [f"After {count(self.played, 'round')}. {METHOD}", *[PRIOR] * self.has_prior]

    @property
    def placings(self) -> list[spec.Placing]:
        return [spec.Placing(r.rank, r.name, r.item, wins=r.rank == 1) for r in self.rated]

    @property
    def working(self) -> list[str]:
        rated = (one for one in self.rated if one.rank)
        return [*(f"Rank {r.rank}: {r.name}, {r.rating} ({r.span})." for r in rated), *self.notes]

    @property
    def reasoning(self) -> str:
        ranked = [one for one in self.rated if one.rank]
        if len(ranked) < 2:
            return super().reasoning
        first, second = ranked[:2]
        return (
            f"Compared in pairs, {first.name} won {first.won} and lost {first.lost}. "
            f"That rates it {first.rating} ({first.span}), "
            f"against {second.rating} ({second.span}) for {second.name}."
        )

    @property
    def still_open(self) -> list[int]:
        return [item for pair in self.next for item in pair]

    @property
    def favourable(self) -> bool | None:
        return True if self.decision else None

    @property
    def shares(self) -> dict[str, Fraction]:
        return shared({one.voice: one.rank for one in self.rated if one.rank}, [Fraction(1)])


@spec.RULES.add
class Swiss(Rule):
    rule: str = "swiss"
    comparisons: Place
    rounds: int = setting(
        0, "Rounds", "0 gives ⌈log₂ n⌉ rounds for n entries.", ge=0, le=spec.MOST_ROUNDS
    )

    figures = SwissFigures
    reads = {"comparisons": "comparisons"}
    wants = ("entries",)
    cumulative = True
    names_payees = True
    in_words = (
        "Each round pairs entries with like points, and none meets another twice. An odd one "
        "out has a bye, worth a point and no rating. Every pair is judged in both orders. It "
        f"ends early if only rematches are left. {METHOD} The first take any prize."
    )
    fewest_entries = FEWEST_ENTRIES + 1

    def compute(self, tally: Tally) -> SwissFigures:
        entries = tally.rule_inputs.entries
        enough = len(entries) >= FEWEST_ENTRIES
        played = tally.rule_inputs.measured.get("rounds", 0) * enough
        points, byes = dict.fromkeys(entries, Fraction()), list[int]()
        wins, drawn = defaultdict[swiss.Pair, Fraction](Fraction), None

        def draw() -> swiss.Round | None:
            return swiss.pair(sorted(points, key=lambda item: (-points[item], item)), wins, byes)

        for round in range(1, played + 1):
            drawn, won = draw(), self._wins(tally, round)
            if drawn and drawn.bye and not any(drawn.bye in pair for pair in won):
                byes.append(drawn.bye)
                points[drawn.bye] += 1
            for (one, other), many in won.items():
                points[one] += many / (many + won[other, one])
                wins[one, other] += many
        more = enough and played < (self.rounds or swiss.usual_rounds(len(entries)))
        coming = draw() if more else None
        ratings, has_prior = _ratings(wins)
        ranked = ranks({item: rating for item, (rating, _) in ratings.items()})

        def rated(item: int) -> SwissRow:
            rating, margin = ratings.get(item, (None, 0))
            return SwissRow(
                item=item,
                name=entries[item][0],
                voice=entries[item][1],
                rank=ranked.get(item),
                rating=None if rating is None else _shown(rating),
                span=""
                if rating is None
                else f"{_shown(rating - margin)} to {_shown(rating + margin)}",
                won=trimmed(sum((n for (a, _), n in wins.items() if a == item), Fraction())),
                lost=trimmed(sum((n for (_, b), n in wins.items() if b == item), Fraction())),
                points=trimmed(points[item]),
                byes=byes.count(item),
            )

        order = sorted(entries, key=lambda item: (ranked.get(item, len(entries) + 1), item))
        return SwissFigures(
            rated=tuple(map(rated, order)),
            played=played,
            has_prior=has_prior,
            last=tuple(drawn.pairs) if drawn else (),
            next=tuple(coming.pairs) if coming else (),
        )

    def _wins(self, tally: Tally, round: int) -> Wins:
        phase, key = self.comparisons.split(".")
        numbers = {letter_of(name): item for item, (name, _) in tally.rule_inputs.entries.items()}
        wins: Wins = defaultdict(Fraction)
        for answer in (a for a in tally.answers if (a.phase, a.round) == (phase, round)):
            for pair, better in answer.values.get(key, {}).items():
                first, second = (numbers.get(letter) for letter in pair.split("-"))
                if first and second:
                    wins[first, second] += TO_THE_FIRST[better]
                    wins[second, first] += 1 - TO_THE_FIRST[better]
        return wins


def letter_of(name: str) -> str:
    return name.rpartition(" ")[2]


def _ratings(wins: Mapping[swiss.Pair, Fraction]) -> tuple[dict[int, tuple[float, float]], bool]:
    """Each rating, with its margin. An entry that was never compared has none."""
    if not (items := sorted({item for pair in wins for item in pair})):
        return {}, False
    numbered = {(items.index(a), items.index(b)): float(many) for (a, b), many in wins.items()}
    fit = bradley_terry.fit(len(items), numbered)
    fitted = zip(items, fit.strengths, fit.errors, strict=True)
    # Equal records give ratings that differ only by the error of the fit.
    return {item: (round(one, 6), 1.96 * error) for item, one, error in fitted}, fit.has_prior


def _shown(rating: float) -> str:
    return f"{round(rating, 2) + 0.0:.2f}".replace("-", "−")
