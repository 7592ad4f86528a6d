"""What the record keeps of checking a quotation."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from arena.base.digests import digest
from arena.base.text import one_line
from arena.evidence.papers.checking import QuotationCheck, QuotationStatus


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
KEPT = ("key", "status", "basis", "digest", "place", "reason", "source", "gaps")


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
    # The ref of the source that has it, if several stand beside it and that is not the first.
    source: str = ""
    # How many ellipses a found one has, if any.
    gaps: str = ""
    # These are not kept: where the paper opens at the passage, and for a draft, what was compared.
    address: str = ""
    is_awaited: bool = False
    words: str = field(default="", repr=False)
    details: QuotationCheck | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of(cls, stored: Mapping[str, str]) -> "QuotationResult":
        kept: dict[str, Any] = {name: stored.get(name, "") for name in KEPT}
        return cls(**kept)

    def stored(self) -> dict[str, str]:
        return {name: str(value) for name in KEPT if (value := getattr(self, name))}

    @property
    def is_unchecked(self) -> bool:
        return self.status == QuotationStatus.UNCHECKED

    @property
    def is_found(self) -> bool:
        return self.status == QuotationStatus.FOUND

    @property
    def may_change(self) -> bool:
        """A text may yet come, and an attached copy may be removed or contradicted."""
        return self.is_unchecked or self.basis == TextBasis.ATTACHED

    @property
    def tone(self) -> str:
        return "good" if self.is_found else "grey" if self.is_unchecked else "bad"

    @property
    def verdict(self) -> str:
        """Such as "found in the abstract"."""
        said = self.status.replace("_", " ")
        if self.is_unchecked:
            return said
        cut = ", with words left out" * bool(self.gaps)
        return f"{said} in {IN_WORDS[TextBasis(self.basis)]}{cut}"


# Given a ref, and words that are quoted from it.
QuotationTest = Callable[[str, str], QuotationResult]
NEVER_CHECKED = QuotationResult(reason="It was not checked when it was cited.")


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
    """One that may change gives way to the last that was made of it since."""
    made = {result.key: result for result in later}
    return tuple(made.get(one.key, one) if one.may_change else one for one in results)


def never_checks(ref: str, words: str) -> QuotationResult:
    """For whatever runs without a database."""
    return replace(NEVER_CHECKED, key=key_of(ref, words), words=words)
