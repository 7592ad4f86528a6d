"""How minds moved, where some people's beliefs stand beside their names."""

from dataclasses import replace

from arena.catalogue.rules.shift import Shift, ShiftFigures
from arena.engine import Tally, spec


class UnnamedShiftFigures(ShiftFigures):
    # How many seat holders were left out.
    left_out: int = 0

    @property
    def working(self) -> list[str]:
        why = (
            "This is the audience alone. Seat holders have rated the cruxes by name, "
            "which would show which line was whose."
        )
        return [*[why] * bool(self.left_out), *super().working]


@spec.RULES.add
class UnnamedShift(Shift):
    """It is given `left_out`, the voices whose answers it neither reads nor publishes."""

    version: int = 2

    figures = UnnamedShiftFigures

    @property
    def explanation(self) -> str:
        return f"{super().explanation} If anyone rated cruxes by name, only the audience is drawn."

    def uncounted(self, tally: Tally) -> list[spec.Answer]:
        rest = _without_the_named(tally)
        return [*(a for a in tally.answers if a not in rest.answers), *super().uncounted(rest)]

    def compute(self, tally: Tally) -> UnnamedShiftFigures:
        figures = super().compute(_without_the_named(tally))
        left_out = len(tally.rule_inputs.measured.get("left_out", []))
        return UnnamedShiftFigures(**dict(figures), left_out=left_out)


def _without_the_named(tally: Tally) -> Tally:
    named = tally.rule_inputs.measured.get("left_out", [])
    return replace(tally, answers=[a for a in tally.answers if a.voice not in named])
