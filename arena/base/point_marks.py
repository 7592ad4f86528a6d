"""How points are marked in prose: `==the sentence==`, and then any `{notes}`.

A *frame* is the same prose with a name in the place of each point's words, as `==T1==`. Whatever
an author types in that shape is itself a point, so nothing can pass for a place.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

CODE = r"^```(?s:.*?)^```|`[^`\n]*`"
MARK = r"(?<![\w=\\])==(?![\s=])((?:[^=\n]|=(?!=))+)(?<!\s)==(?![\w=])(?:\{([\w -]{1,60})\})?"
CODE_OR_MARK = re.compile(f"{CODE}|{MARK}", re.MULTILINE)
PLACE = re.compile(r"==([A-Z]*[0-9]+)==")
FIGURE_LINE = re.compile(r"^[ \t]*!\[.*\]\(figure:.*", re.MULTILINE)
ABBREVIATIONS = ("e.g", "i.e", "vs", "cf", "al", "Fig", "Dr", "no", "approx")
NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(short)})" for short in ABBREVIATIONS)
SENTENCE_END = re.compile(rf"{NOT_ABBREVIATED}[.!?…][\"'”’)\]*_]{{0,3}}(?= +[^a-z ])|(?=\n)|\Z")


@dataclass(frozen=True)
class PointMark:
    text: str
    notes: tuple[str, ...]
    # Where it ends in the prose.
    end: int


def marks_in(prose: str) -> list[PointMark]:
    found = CODE_OR_MARK.finditer(prose) if "==" in prose else ()
    return [_mark(match) for match in found if match[1]]


def with_marks_as(prose: str, instead: Callable[[PointMark], str]) -> str:
    if "==" not in prose:
        return prose
    return CODE_OR_MARK.sub(lambda match: instead(_mark(match)) if match[1] else match[0], prose)


def written(text: str, *notes: str) -> str:
    said = " ".join(filter(None, notes))
    return f"=={text}==" + f"{{{said}}}" * bool(said)


def sentences(frame: str) -> list[tuple[int, int]]:
    """Where each one starts and ends. A line break ends one too, and a figure is none."""
    frame = FIGURE_LINE.sub(lambda line: " " * len(line[0]), frame)
    found, start = [], 0
    for end in SENTENCE_END.finditer(frame):
        stretch = frame[start : end.end()]
        if any(map(str.isalpha, stretch)):
            found.append((end.end() - len(stretch.lstrip(" \n>#•")), end.end()))
        start = end.end()
    return found


def _mark(match: re.Match[str]) -> PointMark:
    return PointMark(match[1], tuple((match[2] or "").split()), match.end())
