"""The arithmetic of a score: the mean of what was earned, less what moderation took away."""

from dataclasses import dataclass
from fractions import Fraction

from arena.methods.averages import mean, trimmed


@dataclass(frozen=True)
class ScorePart:
    label: str
    value: Fraction | None
    working: str
    # It earns nothing, and multiplies the mean of the others.
    only_lowers: bool = False

    @property
    def percent(self) -> str | None:
        return None if self.value is None else trimmed(100 * self.value, 1)


class ScoredByParts:
    parts: list[ScorePart]

    @property
    def value(self) -> Fraction | None:
        found = mean(part.value for part in self._earned if part.value is not None)
        for part in self.parts:
            if part.only_lowers and found is not None and part.value is not None:
                found *= part.value
        return found

    @property
    def score(self) -> str | None:
        return None if self.value is None else trimmed(100 * self.value, 0)

    @property
    def working(self) -> str:
        earned = [part.percent for part in self._earned if part.percent is not None]
        kept = "".join(f" × {part.percent}%" for part in self.parts if part.only_lowers)
        return f"({' + '.join(earned)}) ÷ {len(earned)}{kept} = {self.score}" if earned else ""

    @property
    def _earned(self) -> list[ScorePart]:
        return [part for part in self.parts if not part.only_lowers]
