"""Holds the Markdown parser to work in proportion to its text.

Several rules look ahead over any number of lines and may then give up, as at an unclosed `$$`. A
table pads each row to the width of its header, and a reference repeats its link at every use.
"""

from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore

from arena.base.refusals import Refusal

# For each character of the text: looks at a line, blocks and cells, and characters of links.
MOST_LOOKS = 10
MOST_TOKENS = 2
MOST_LINKED = 20
# Every text is allowed for as if it were this much longer.
SPARE_CHARACTERS = 1000


class TooCostly(Refusal):
    def __init__(self) -> None:
        message = "This would take too long to lay out. Look for a faulty table or an unclosed $$."
        super().__init__("too-big", message)


def in_proportion(parser: MarkdownIt) -> None:
    """A plugin. With it, parsing can raise `TooCostly`."""
    parser.block.ruler.before("table", "count_looks", _count_looks)
    parser.core.ruler.after("inline", "measure_links", _measure_links)


class CountedLines(list[int]):
    """Where each line ends. Every rule reads this as it goes, so it sees all their work."""

    def __init__(self, state: StateBlock) -> None:
        super().__init__(state.eMarks)
        length = len(state.src) + SPARE_CHARACTERS
        self.looks_left, self.most_tokens = MOST_LOOKS * length, MOST_TOKENS * length
        self.tokens = state.tokens

    def __getitem__(self, line: Any) -> Any:
        self.looks_left -= 1
        if self.looks_left < 0 or len(self.tokens) > self.most_tokens:
            raise TooCostly
        return super().__getitem__(line)


def _count_looks(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not isinstance(state.eMarks, CountedLines):
        state.eMarks = CountedLines(state)
    return False


def _measure_links(state: StateCore) -> None:
    inline = (child for token in state.tokens for child in token.children or ())
    linked = sum(len(str(value)) for token in inline for value in token.attrs.values())
    if linked > MOST_LINKED * (len(state.src) + SPARE_CHARACTERS):
        raise TooCostly
