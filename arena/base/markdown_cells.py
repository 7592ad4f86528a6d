"""Cells pasted from a spreadsheet, which arrive as lines with tabs between them."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from arena.base.markdown_lines import BULLET

# A word processor puts a tab after each item's mark.
LISTED = re.compile(rf"\s*(?:\* {BULLET}|(?:[-*+]|\w{{1,2}}[.)])\t[^\t]*$)")


def pasted_cells(parser: MarkdownIt) -> None:
    """A plugin."""
    parser.block.ruler.after("table", "pasted_cells", _table, {"alt": ["paragraph"]})


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] : state.eMarks[number]]


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if start + 1 >= end or "\t" not in (first := _line(state, start)).strip():
        return False
    if state.blkIndent or LISTED.match(first) or "\t" not in _line(state, start + 1).lstrip():
        return False
    if silent:
        return True
    stop = start
    while stop < end and "\t" in _line(state, stop):
        stop += 1
    width = max(_line(state, number).count("\t") for number in range(start, stop)) + 1
    state.push("table_open", "table", 1)
    for number in range(start, stop):
        cells, tag = _line(state, number).split("\t"), "th" if number == start else "td"
        lacking = [""] * (width - len(cells))
        if number == start:
            state.push("thead_open", "thead", 1)
        state.push("tr_open", "tr", 1)
        # Text is stored trimmed, so an empty corner at its very start has lost its tab.
        for cell in cells + lacking if number else lacking + cells:
            state.push(f"{tag}_open", tag, 1)
            words = state.push("inline", "", 0)
            words.content, words.children = cell.strip(), []
            state.push(f"{tag}_close", tag, -1)
        state.push("tr_close", "tr", -1)
        if number == start:
            state.push("thead_close", "thead", -1)
            state.push("tbody_open", "tbody", 1)
    state.push("tbody_close", "tbody", -1)
    state.push("table_close", "table", -1)
    state.line = stop
    return True
