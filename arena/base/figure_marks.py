"""How a figure is placed in prose: `![alt text](figure:DIGEST "caption")`, on a line of its own."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from arena.base.point_marks import CODE
from arena.base.text import one_line

NAMING = "](figure:"
LINE = r'^[ \t]*+!\[(?>(.*?)\]\(figure:)(\w*+)(?: ++["“](.*)["”])?\)[ \t]*+$'
CODE_OR_FIGURE = re.compile(f"{CODE}|{LINE}", re.MULTILINE)
# The line's own shape says where each part ends, but Markdown's escapes are taken too.
ESCAPED = re.compile(r'\\(["\[\]])')


@dataclass(frozen=True)
class FigureMark:
    digest: str
    alt: str
    caption: str = ""

    def __str__(self) -> str:
        caption = f' "{one_line(self.caption)}"' if self.caption.strip() else ""
        return f"![{one_line(self.alt)}{NAMING}{self.digest}{caption})"


def figures_in(prose: str) -> list[FigureMark]:
    matches = CODE_OR_FIGURE.finditer(prose) if NAMING in prose else ()
    return [_figure(match) for match in matches if match[2] is not None]


def with_figures_as(prose: str, instead: Callable[[FigureMark], str]) -> str:
    if NAMING not in prose:
        return prose
    return CODE_OR_FIGURE.sub(lambda m: m[0] if m[2] is None else instead(_figure(m)), prose)


def has_stray_figure(prose: str) -> bool:
    """Whether one is named outside code, but not on a line of its own."""
    return NAMING in prose and NAMING in CODE_OR_FIGURE.sub("", prose)


def _figure(match: re.Match[str]) -> FigureMark:
    caption = (match[3] or "").replace('\\"', '"')
    return FigureMark(match[2].lower(), ESCAPED.sub(r"\1", match[1]).strip(), caption.strip())
