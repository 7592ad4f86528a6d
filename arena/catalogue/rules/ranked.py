"""A choice among several options, counted by Schulze's method."""

from arena.base.text import listing
from arena.catalogue.fields.ranking import Ranking
from arena.methods import schulze
from arena.spec.rules import RULES, Tally
from arena.spec.rules.ballots import BallotFigures, OnARoll, in_words


class RankedFigures(BallotFigures):
    options: tuple[str, ...]
    ranking: tuple[tuple[str, ...], ...]
    # By row and column, in the order of the options.
    preferred: tuple[tuple[int, ...], ...]
    paths: tuple[tuple[int, ...], ...]

    @property
    def winner(self) -> str | None:
        return self.ranking[0][0] if self.favourable else None

    @property
    def favourable(self) -> bool | None:
        return len(self.ranking[0]) == 1 if self.roll and not self.shortfall else None

    @property
    def decision(self) -> str | None:
        if self.favourable is None:
            return "No quorum" if self.roll else None
        return f"Chosen: {self.winner}" if self.winner else "Rejected: a tie"

    @property
    def working(self) -> list[str]:
        if self.favourable is None:
            return [self.turnout]
        order = " > ".join(" = ".join(group) for group in self.ranking)
        found = f"{listing(self.ranking[0])} tie for first, and a tie fails."
        if self.winner:
            w, others = self.options.index(self.winner), enumerate(self.options)
            paths = [f"{o} ({self.paths[w][n]} to {self.paths[n][w]})" for n, o in others if n != w]
            found = (
                f"The strongest chain of wins from {self.winner} holds against {listing(paths)}."
            )
        return [self.turnout, f"By Schulze’s method: {order}.", found]

    @property
    def table(self) -> list[tuple[str, list[tuple[int | None, bool]]]]:
        """For each option, how many preferred it to each other one, and whether that is a win."""

        def cell(row: int, column: int) -> tuple[int | None, bool]:
            ours, theirs = self.preferred[row][column], self.preferred[column][row]
            return None if row == column else ours, ours > theirs

        places = range(len(self.options))
        return [(self.options[row], [cell(row, column) for column in places]) for row in places]


@RULES.add
class Ranked(OnARoll):
    rule: str = "ranked"

    figures = RankedFigures
    reads = {"ballot": "ranking", "reason": "prose"}

    @property
    def explanation(self) -> str:
        return (
            f"Quorum is more than {in_words(self.quorum)} of the roll after recusals. Rankings are "
            "counted by Schulze’s method, on winning votes. A tie for first place fails."
        )

    def compute(self, tally: Tally) -> RankedFigures:
        field, ballots = tally.fields[self.ballot], self.ballots(tally)
        assert isinstance(field, Ranking)
        options = field.options
        preferred = schulze.preferences(options, ((1, self.vote_of(a) or {}) for a in ballots))

        def square(pairs: schulze.Pairs) -> tuple[tuple[int, ...], ...]:
            return tuple(tuple(pairs.get((a, b), 0) for b in options) for a in options)

        return RankedFigures(
            **self.turnout(tally, len(ballots)),
            roll_call=self.roll_call(tally, ballots),
            options=options,
            ranking=tuple(map(tuple, schulze.ranking(options, preferred))),
            preferred=square(preferred),
            paths=square(schulze.strongest_paths(options, preferred)),
        )
