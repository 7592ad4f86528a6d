"""A citation: a source, what it says about the claim, and what kind of study it is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Protocol

from arena.base.text import count
from arena.evidence.designs import DESIGNS
from arena.evidence.identifiers import Identifier, find
from arena.evidence.papers.checking import QuotationStatus
from arena.evidence.quotations import NEVER_CHECKED, QuotationResult, key_of, result_among
from arena.evidence.works import (
    FLAGGED,
    WITHDRAWN,
    Publication,
    SourceStanding,
    family_name,
    titles_differ,
)

STANCES = {
    "supports": "supports",
    "contradicts": "contradicts",
    "null_result": "null result",
    "context": "context",
}
MOST_IN_A_COMMENT = 50
# DataCite does not.
REPORT_RETRACTIONS = ("PubMed", "Crossref")
STORED = ("stance", "design", "title", "label", "quote", "locator")
# What each verdict on a citation is called, and how it is coloured.
VERDICTS = {
    "verified": ("verified", "good"),
    "disputed": ("disputed", "bad"),
    "reproduced": ("reproduced", "good"),
    "partly_reproduced": ("partly reproduced", "warn"),
    "not_reproduced": ("not reproduced", "bad"),
    "admitted": ("admitted", "good"),
    "rejected": ("rejected", "bad"),
}
# Its citer's own correction.
NOT_A_TEST = "not_a_test"
MARKS = {**VERDICTS, NOT_A_TEST: ("does not test the claim", "warn")}
# A citation has one verdict of each of these kinds at most.
CHECKING, RULING = ("verified", "disputed"), ("admitted", "rejected")
REPLICATING = ("reproduced", "partly_reproduced", "not_reproduced")


@dataclass(frozen=True)
class CitationBadge:
    words: str
    tone: str = "grey"


def standing_mark(standing: str) -> CitationBadge:
    tone = "bad" if standing in WITHDRAWN else "warn" if standing in FLAGGED else "grey"
    return CitationBadge(str(SourceStanding(standing).label), tone)


@dataclass(frozen=True)
class LibraryEntry:
    """What the library knows of a source."""

    work: Publication
    # A `Name.State`.
    state: str = ""
    found_by: str = ""
    problem: str = ""
    checked: bool = False

    @property
    def byline(self) -> str:
        work = self.work
        names = [family_name(author) for author in work.authors]
        who = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
        return " · ".join(filter(None, [who, work.venue, str(work.year or "")]))

    @property
    def flags(self) -> list[CitationBadge]:
        standing = [standing_mark(self.work.standing)] if self.work.standing else []
        return [*standing, *[CitationBadge("not found", "bad")] * (self.state == "absent")]


class SourceLookup(Protocol):
    @property
    def flagged_sources(self) -> Mapping[str, str]: ...

    def load(self, refs: Iterable[str]) -> None: ...

    def entry(self, ref: str) -> LibraryEntry | None: ...


class NoSourceLookup:
    """For whatever runs without a database."""

    flagged_sources: Mapping[str, str] = {}

    def load(self, refs: Iterable[str]) -> None: ...

    def entry(self, ref: str) -> LibraryEntry | None:
        return None


@dataclass(frozen=True)
class Citation:
    ref: str
    stance: str = ""
    design: str = ""
    title: str = ""
    label: str = ""
    quote: str = ""
    locator: str = ""
    # These are not its author's, and are not stored with it.
    entry: LibraryEntry | None = None
    verdicts: tuple[str, ...] = ()
    # Of its own quotation and of those in its answer's text. They are sealed beside it.
    checks: tuple[QuotationResult, ...] = ()
    # The address that a quotation's key follows, once its answer is submitted.
    quoted_at: str = ""

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Citation":
        checks = tuple(map(QuotationResult.of, stored.get("checks", ())))
        return cls(stored["ref"], **{name: stored.get(name, "") for name in STORED}, checks=checks)

    def sealed(self) -> dict[str, Any]:
        checks = [check.stored() for check in self.checks]
        return self.stored() | ({"checks": checks} if checks else {})

    def check_of(self, words: str) -> QuotationResult:
        key = key_of(self.ref, words)
        found = result_among(self.checks, key) or replace(NEVER_CHECKED, key=key)
        return replace(found, address=f"{self.quoted_at}{key}/") if self.quoted_at else found

    @property
    def quote_check(self) -> QuotationResult:
        return self.check_of(self.quote)

    def stored(self) -> dict[str, str]:
        details = {name: getattr(self, name) for name in ("ref", *STORED)}
        return {k: v for k, v in details.items() if v or k not in ("quote", "locator")}

    @property
    def identifier(self) -> Identifier:
        return Identifier.from_ref(self.ref)

    @property
    def is_well_formed(self) -> bool:
        return refs_in(self.ref) == (self.ref,)

    @property
    def same(self) -> str:
        """Equal for every citation of one source, by whichever identifier."""
        return self.entry.work.refs[0] if self.entry else self.ref

    @cached_property
    def work(self) -> Publication:
        known = self.entry.work if self.entry else Publication(refs=(self.ref,))
        given = self.title or self.label
        return replace(known, title=given) if given and not known.title else known

    @property
    def name(self) -> str:
        return self.title or self.work.title or self.identifier.label

    @property
    def short_name(self) -> str:
        return self.label or (self.entry.work.short_name if self.entry else "")

    @property
    def byline(self) -> str:
        return self.entry.byline if self.entry else ""

    @property
    def stance_label(self) -> str:
        return STANCES.get(self.stance, "")

    @property
    def design_label(self) -> str:
        return DESIGNS.get(self.design, "")

    @property
    def is_missing(self) -> bool:
        """It was looked up and not found, and no reviewer has vouched for it."""
        entry = self.entry or LibraryEntry(Publication())
        return entry.state == "absent" and not (entry.checked or "verified" in self.verdicts)

    @property
    def counts(self) -> bool:
        is_out = "rejected" in self.verdicts or NOT_A_TEST in self.verdicts
        return not (is_out or self.is_withdrawn or self.is_missing)

    def with_verdicts(self, verdicts: Iterable[str]) -> "Citation":
        """A study that does not test the claim is only context."""
        given = tuple(dict.fromkeys(verdicts))
        return replace(
            self, verdicts=given, stance="context" if NOT_A_TEST in given else self.stance
        )

    @property
    def is_withdrawn(self) -> bool:
        return self.work.standing in WITHDRAWN

    @property
    def is_checked_for_retraction(self) -> bool:
        entry = self.entry or LibraryEntry(Publication())
        by_a_person = entry.checked or "verified" in self.verdicts
        return by_a_person or self.is_withdrawn or entry.found_by in REPORT_RETRACTIONS

    @property
    def title_differs(self) -> bool:
        found = self.entry is not None and self.entry.state == "found"
        return found and titles_differ(self.title, self.work.title)

    @property
    def marks(self) -> list[CitationBadge]:
        """What a reader should know beyond what its author said."""
        return [*(self.entry.flags if self.entry else []), *self.own_marks]

    @property
    def own_marks(self) -> list[CitationBadge]:
        """Those that are about this citation, and not about its source."""
        differs = [CitationBadge("title differs", "warn")] * self.title_differs
        in_text = self.checks[bool(self.quote) :]
        missing = any(check.status == QuotationStatus.NOT_FOUND for check in in_text)
        differs += [CitationBadge("a quotation in the text was not found", "bad")] * missing
        return [*differs, *(CitationBadge(*MARKS[verdict]) for verdict in self.verdicts)]

    @property
    def doubts(self) -> list[str]:
        """For its author, before they submit it."""
        label, standing = self.identifier.label, self.work.standing
        found = {
            f"{label} has been {SourceStanding(standing).label}.": standing in WITHDRAWN,
            f"{label} is under an expression of concern.": standing == SourceStanding.CONCERN,
            f"{label} was not found. Check it for a slip.": self.entry
            and self.entry.state == "absent",
            f"{label} is “{self.work.title}”, which is not the title you gave.": self.title_differs,
        }
        missing = sum(check.status == QuotationStatus.NOT_FOUND for check in self.checks)
        said = (
            f"{count(missing, 'quotation')} of {self.short_name or label} could not be found in it."
        )
        found[f"{said} Readers will be told so."] = missing > 0
        return [words for words, holds in found.items() if holds]


def with_entries(citations: Iterable[Citation], library: SourceLookup) -> list[Citation]:
    citations = list(citations)
    library.load(citation.ref for citation in citations)
    found = ((citation, library.entry(citation.ref)) for citation in citations)
    return [one if one.entry is entry else replace(one, entry=entry) for one, entry in found]


def refs_in_comment(text: str) -> tuple[str, ...]:
    return refs_in(text)[:MOST_IN_A_COMMENT]


@lru_cache(maxsize=2048)
def refs_in(text: str) -> tuple[str, ...]:
    return tuple(identifier.ref for identifier in find(text))
