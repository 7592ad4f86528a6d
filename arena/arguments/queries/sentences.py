"""The unmarked sentences of a turn, any of which can be answered like a point."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from arena.arguments.queries.reading import argument_of, reading, sealed_parts
from arena.arguments.queries.statements import POINT, ArgumentStatement
from arena.base import point_marks
from arena.base.markdown_plain import plain_words
from arena.base.refusals import Invalid, NotFound
from arena.engine import Access, Contribution, answers, spec
from arena.evidence.identifiers import mentions

FEWEST_WORDS = 3
MOST_QUOTED = 2000
WORD = re.compile(r"\w+")
NOT_FOUND = "That turn has no such sentence. Give one sentence, in its author’s words."


@dataclass(frozen=True)
class UnmarkedSentence:
    """It is known by its place in the sealed text, so answering it copies none of its words."""

    field: str
    start: int
    end: int
    text: str
    # If it has been answered before.
    label: str

    @property
    def place(self) -> str:
        return f"{self.field}-{self.start}"


def answerable_turn(access: Access, key: str) -> Contribution:
    turn = answers.visible_contribution(access, key)
    phase = access.procedure.phase(turn.stage.phase)
    if not (spec.has_points(phase) and access.visibility.sees_words(turn)):
        raise NotFound
    return turn


def sentences_in(access: Access, turn: Contribution) -> list[UnmarkedSentence]:
    labels, parts = argument_of(access).sentences, sealed_parts(reading(access), [turn])[turn.pk]
    return [
        UnmarkedSentence(key, start, end, frame[start:end], labels.get((turn.key, key, start), ""))
        for key, frame in sorted(parts.items())
        if isinstance(frame, str)
        for start, end in _stretches(frame)
    ]


def closest(access: Access, turn: Contribution, words: str) -> ArgumentStatement | UnmarkedSentence:
    """What was selected on a page has labels and badges in it, and may begin mid-sentence."""
    wanted = _counted(words[:MOST_QUOTED])
    points = (one for one in argument_of(access).points if one.turn == turn.key)
    candidates: list[ArgumentStatement | UnmarkedSentence] = [
        *(point for point in points if point.move == POINT and not point.is_gone),
        *sentences_in(access, turn),
    ]

    def fit(candidate: ArgumentStatement | UnmarkedSentence) -> tuple[float, float]:
        own = _counted(plain_words(candidate.text))
        shared = (own & wanted).total()
        return shared / (wanted.total() or 1), shared / (own.total() or 1)

    best = max(candidates, key=fit, default=None)
    if best is None or max(fit(best)) < 2 / 3:
        raise Invalid("sentence", NOT_FOUND)
    return best


def _counted(words: str) -> Counter[str]:
    return Counter(WORD.findall(words.casefold()))


def _stretches(frame: str) -> Iterator[tuple[int, int]]:
    """Each sentence, or what is left of it around its points. Figures and tables are not."""
    for start, end in point_marks.sentences(frame):
        places = point_marks.PLACE.finditer(frame, start, end)
        edges = [start, *(edge for place in places for edge in place.span()), end]
        for first, last in zip(edges[::2], edges[1::2], strict=True):
            stretch = frame[first:last]
            cited = sum(len(WORD.findall(stretch[m.start : m.end])) for m in mentions(stretch))
            is_prose = not stretch.startswith(("![", "|", "[^", "$$"))
            if is_prose and len(WORD.findall(stretch)) - cited >= FEWEST_WORDS:
                yield last - len(stretch.lstrip(" ,;:")), first + len(stretch.rstrip())
