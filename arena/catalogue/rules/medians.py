"""The median rating of each item."""

from fractions import Fraction

from arena.base.strict import Strict
from arena.base.text import count, listing, shorten
from arena.methods.averages import median, trimmed
from arena.spec.fields.base import UNABLE
from arena.spec.rules import RULES, Figures, OwnPosition, Place, Rule, Tally


class MedianRow(Strict):
    item: int
    text: str
    ratings: tuple[int, ...]
    unable: int
    median: str | None

    @property
    def working(self) -> str:
        unable = f" Left out: {self.unable} unable to rate." if self.unable else ""
        if self.median is None:
            return f"No ratings.{unable}"
        return f"The middle of {', '.join(map(str, self.ratings))} is {self.median}.{unable}"


class MediansFigures(Figures):
    items: tuple[MedianRow, ...]

    @property
    def decision(self) -> str | None:
        medians = {rated: Fraction(rated.median) for rated in self.items if rated.median}
        if not medians:
            return None
        best = [rated for rated, value in medians.items() if value == max(medians.values())]
        if len(best) > 3:
            return f"{count(len(best), 'item')} tie for the highest median, {best[0].median}"
        named = listing(f"“{shorten(rated.text)}”" for rated in best)
        return f"Highest median{', shared' if best[1:] else ''}: {named} ({best[0].median})"

    @property
    def working(self) -> list[str]:
        return [f"{rated.text}: {rated.working}" for rated in self.items]


@RULES.add
class Medians(Rule):
    rule: str = "medians"
    rating: Place

    figures = MediansFigures
    reads = {"rating": "scale"}
    over = ("each_item",)
    follows_voices = False
    in_words = "Each item gets the median of its ratings. A tie for the highest is shared."

    def position_of(self, own: Tally, figures: MediansFigures) -> OwnPosition | None:
        given = {answer.item: n for answer, n in own.given(self.rating) if n != UNABLE}
        rated = [one for one in figures.items if one.item in given and one.median]
        above = sum(given[one.item] > Fraction(one.median or 0) for one in rated)
        below = sum(given[one.item] < Fraction(one.median or 0) for one in rated)
        said = f"Of your {count(len(rated), 'rating')}, {above} above the median and {below} below."
        return OwnPosition(said, {one.item: given[one.item] for one in rated}) if rated else None

    def compute(self, tally: Tally) -> MediansFigures:
        given: dict[int | None, list[int | str]] = {number: [] for number in tally.items}
        for answer, value in tally.given(self.rating):
            given[answer.item].append(value)
        return MediansFigures(
            items=tuple(_rated(n, text, given[n]) for n, text in tally.items.items())
        )


def _rated(number: int, text: str, values: list[int | str]) -> MedianRow:
    ratings = sorted(value for value in values if isinstance(value, int))
    middle = median(ratings)
    return MedianRow(
        item=number,
        text=text,
        ratings=tuple(ratings),
        unable=values.count(UNABLE),
        median=None if middle is None else trimmed(middle),
    )
