"""Quotations in what people write, and what the record keeps of checking one."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache

from arena.base.digests import digest
from arena.base.markdown_plain import plain_words
from arena.base.text import one_line
from arena.evidence.identifiers import Mention, mentions
from arena.evidence.papers.checking import QuotationCheck, QuotationStatus

MOST_IN_A_TEXT = 50
# Fewer are a term in quotation marks.
FEWEST_WORDS = 4
IN_MARKS = re.compile(r'“([^“”]{1,5000})”|(?<![\w"])"([^\s"][^"]{0,5000})"(?!\w)')
IN_A_BLOCK = re.compile(r"(?:^ {0,3}>.*\n?)+", re.MULTILINE)
# Either end of a marked point, which a quotation may straddle.
POINT_MARK = re.compile(r"(?<!\\)==(?:\{[\w -]{1,60}\})?")
# What may stand between a quotation and the source that follows it.
BEFORE_SOURCE = re.compile(rf"(?:[\s.,;:(\[*_>—–-]|{POINT_MARK.pattern}){{0,12}}")
# And between a source and the quotation that follows it. "Contradicts" would introduce another's.
AFTER_SOURCE = re.compile(
    r"[)\]]?(?::|,? (?:sa(?:ys?|id)|f(?:inds?|ound)|wr(?:ites?|ote)|(?:report|conclude?|state?"
    r"|note?)(?:s|ed)?)(?: that)?[:,]?)[\s*_=]{0,6}"
)


class TextBasis(StrEnum):
    """What a quotation was checked against."""

    NOTHING = ""
    ABSTRACT = "abstract"
    FULL_TEXT = "full_text"
    ATTACHED = "attached"


IN_WORDS = {
    TextBasis.ABSTRACT: "the abstract",
    TextBasis.FULL_TEXT: "the full text",
    TextBasis.ATTACHED: "an attached copy",
}
WORST_FIRST = [QuotationStatus.NOT_FOUND, QuotationStatus.UNCHECKED, QuotationStatus.FOUND]
KEPT = ("key", "status", "basis", "digest", "place", "reason")


@dataclass(frozen=True)
class QuotationResult:
    """It holds none of the words, so it may outlive a point that is erased."""

    key: str = ""
    status: str = QuotationStatus.UNCHECKED.value
    basis: str = ""
    # Of the paper's text.
    digest: str = ""
    place: str = ""
    reason: str = ""
    # These are not kept: where the paper opens at the passage, and for a draft, what was compared.
    address: str = ""
    is_awaited: bool = False
    words: str = field(default="", repr=False)
    details: QuotationCheck | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of(cls, stored: Mapping[str, str]) -> "QuotationResult":
        key, status, basis, text, place, reason = (stored.get(name, "") for name in KEPT)
        return cls(key, status, basis, text, place, reason)

    def stored(self) -> dict[str, str]:
        return {name: str(value) for name in KEPT if (value := getattr(self, name))}

    @property
    def is_unchecked(self) -> bool:
        return self.status == QuotationStatus.UNCHECKED

    @property
    def is_found(self) -> bool:
        return self.status == QuotationStatus.FOUND

    @property
    def tone(self) -> str:
        return "good" if self.is_found else "grey" if self.is_unchecked else "bad"

    @property
    def verdict(self) -> str:
        """Such as "found in the abstract"."""
        said = self.status.replace("_", " ")
        return said if self.is_unchecked else f"{said} in {IN_WORDS[TextBasis(self.basis)]}"


# Given a ref, and words that are quoted from it.
QuotationTest = Callable[[str, str], QuotationResult]
NEVER_CHECKED = QuotationResult(reason="It was not checked when it was cited.")


@dataclass(frozen=True)
class QuotedWords:
    ref: str
    words: str
    # Where its source is named.
    named_at: int


def key_of(ref: str, words: str) -> str:
    """Enough to tell one answer's quotations apart, and too little to confirm a guess at one."""
    return digest([ref, one_line(words)])[:4]


def quotations_at(arena: int, said: str) -> str:
    return f"/arenas/{arena}/quotations/{said}/"


def result_among(results: Iterable[QuotationResult], key: str) -> QuotationResult | None:
    """Keys can be made to collide, so an invented quotation never borrows a true one's result."""
    alike = (result for result in results if result.key == key)
    return min(alike, key=lambda one: WORST_FIRST.index(QuotationStatus(one.status)), default=None)


def with_later(
    results: Iterable[QuotationResult], later: Iterable[QuotationResult]
) -> tuple[QuotationResult, ...]:
    """What was unchecked gives way to a check that was made once the text had come."""
    made = tuple(later)
    keys = {result.key for result in made}
    return (*(one for one in results if not (one.is_unchecked and one.key in keys)), *made)


@lru_cache(maxsize=256)
def quotations_in(text: str) -> tuple[QuotedWords, ...]:
    """Words in quotation marks, or set off as a block, with a source straight after or before."""
    if not any(mark in text for mark in '“">'):
        return ()
    named = list(mentions(text))
    found = []
    for start, end, written in _quoted(text, named) if named else ():
        source = _source_of(text, start, end, named)
        words = one_line(plain_words(POINT_MARK.sub("", written))) if source else ""
        if source and len(words.split()) >= FEWEST_WORDS:
            found.append(QuotedWords(source.identifier.ref, words, source.start))
        if len(found) > MOST_IN_A_TEXT:
            break
    return tuple(sorted(found, key=lambda quoted: quoted.named_at))


def _quoted(text: str, named: list[Mention]) -> Iterator[tuple[int, int, str]]:
    in_marks = [m for m in IN_MARKS.finditer(text) if "\n\n" not in m[0]]
    yield from ((*m.span(), m[1] or m[2]) for m in in_marks)
    for block in IN_A_BLOCK.finditer(text):
        start, end = block.span()
        # Its source is often its last line.
        end = next((one.start for one in named if start <= one.start < end), end)
        written = re.sub(r"(?m)^ {0,3}> ?", "", text[start:end]).rstrip(" \n([—–-")
        inside = (len(m[0]) for m in in_marks if start <= m.start() < end)
        if max(inside, default=0) < len(written) - 4:  # Or it is in marks too, and was just given.
            yield start, end, written


def _source_of(text: str, start: int, end: int, named: list[Mention]) -> Mention | None:
    after = next((one for one in named if one.start >= end), None)
    if after and BEFORE_SOURCE.fullmatch(text, end, after.start):
        # Unless it begins a sentence or a paragraph of its own.
        begins = re.search(r"(?:\.\s|\n)\s*\Z", text[max(end - 2, 0) : after.start])
        if not (begins and re.match(r":?\s+\w", text[after.end : after.end + 3])):
            return after
    before = next((one for one in reversed(named) if one.end <= start), None)
    return before if before and AFTER_SOURCE.fullmatch(text, before.end, start) else None


def never_checks(ref: str, words: str) -> QuotationResult:
    """For whatever runs without a database."""
    return replace(NEVER_CHECKED, key=key_of(ref, words), words=words)
