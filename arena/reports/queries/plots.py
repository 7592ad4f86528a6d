"""One kind of drawing serves every figure: rows, each with a range or a mark on one axis."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.template.loader import render_to_string

from arena.base.text import shorten
from arena.reports.document import NOT_IN_XML, DrawnFigure, line

MOST_LABEL = 30


@dataclass(frozen=True)
class PlotLayout:
    width: int
    # Where the axis starts and ends, and the height of a row.
    left: int
    right: int
    each: int
    # Whether a row's words stand above its marks, and not beside them.
    is_stacked: bool


WIDE, NARROW = PlotLayout(620, 190, 450, 26, False), PlotLayout(340, 18, 322, 42, True)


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
    alt = NOT_IN_XML.sub("", " ".join(f"{row.label}: {row.numbers}." for row in rows))
    wide, narrow = (_svg(layout, rows, ticks, null) for layout in (WIDE, NARROW))
    return DrawnFigure(line(caption), wide, narrow, alt)


def _svg(
    layout: PlotLayout,
    rows: Sequence[PlotRow],
    ticks: Sequence[tuple[float, str]],
    null: float | None,
) -> str:
    def x(share: float) -> int:
        return round(layout.left + (layout.right - layout.left) * share)

    drawn = [
        {
            "row": row,
            "label": shorten(row.label, MOST_LABEL - 5 * layout.is_stacked),
            "y": layout.each * number - 13,
            "start": x(row.start),
            "mark": x(row.mark),
            "end": x(row.end),
            "size": f"{row.size:g}",
        }
        for number, row in enumerate(rows, 1)
    ]
    context = {
        "layout": layout,
        "rows": drawn,
        "axis": layout.each * len(rows) + 4,
        "height": layout.each * len(rows) + 30,
        "ticks": [(x(share), label) for share, label in ticks],
        "null": null is not None and x(null),
    }
    return NOT_IN_XML.sub("", render_to_string("reports/plot.svg", context))
