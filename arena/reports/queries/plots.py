"""One kind of drawing serves every figure: rows, each with a range or a mark on one axis."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.template.loader import render_to_string

from arena.base.text import shorten
from arena.reports.document import NOT_IN_XML, DrawnFigure, line

LEFT, SPAN, EACH, MOST_LABEL = 190, 260, 26, 30


@dataclass(frozen=True)
class PlotRow:
    label: str
    # What stands at its right.
    numbers: str
    # Each from 0 to 1 along the axis.
    start: float
    mark: float
    end: float
    # "bar", "range" with a dot, "diamond", or "swing" with a ring at its start.
    shape: str
    size: float = 4.5


def plotted(
    caption: str,
    rows: Sequence[PlotRow],
    ticks: Sequence[tuple[float, str]],
    null: float | None = None,
) -> DrawnFigure:
    def x(share: float) -> int:
        return round(LEFT + SPAN * share)

    drawn = [
        {
            "row": row,
            "label": shorten(row.label, MOST_LABEL),
            "y": EACH * n + EACH // 2,
            "start": x(row.start),
            "mark": x(row.mark),
            "end": x(row.end),
            "size": f"{row.size:g}",
        }
        for n, row in enumerate(rows)
    ]
    context = {
        "rows": drawn,
        "axis": EACH * len(rows) + 4,
        "height": EACH * len(rows) + 30,
        "ends": (x(0), x(1)),
        "ticks": [(x(share), label) for share, label in ticks],
        "null": null is not None and x(null),
    }
    alt = " ".join(f"{row.label}: {row.numbers}." for row in rows)
    svg = render_to_string("reports/plot.svg", context)
    return DrawnFigure(line(caption), NOT_IN_XML.sub("", svg), NOT_IN_XML.sub("", alt))
