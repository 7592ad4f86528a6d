"""What a service, a file or a person says about one source."""

import html
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from django.db import models

from arena.base.digests import digest
from arena.base.text import one_line, shorten
from arena.evidence import identifiers

MOST_AUTHORS = 100
MOST_CHARACTERS = 1000
INLINE_TAG = re.compile(
    r"</?(?:i|b|u|em|strong|su[bp]|scp|sc|inf|span|(?:mml|jats):\w+)\b[^>]*>", re.I
)
YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|2[01]\d\d)(?!\d)")
LITTLE_WORDS = {"a", "an", "and", "for", "in", "of", "on", "the", "to", "with", "retracted"}
# A paper may link to one of these, and is not identified by it.
REGISTRIES = ("nct", "dataset")
ARXIV_DOI = "doi:10.48550/arxiv."
# arXiv, bioRxiv and medRxiv, Research Square, Preprints.org, ChemRxiv and PsyArXiv. Journals share
# the prefix 10.1101, and have letters after it.
PREPRINT = re.compile(r"arxiv:|doi:10\.(?:48550/|1101/\d|64898/|21203/rs|20944/|26434/|31234/)")
# How publishers mark a paper in its own title. "Retracted papers are still cited" is no such mark.
RETRACTED_TITLE = re.compile(
    r"""^\[?(?:(?i:(?:article\ )?(?:retracted|withdrawn)(?:\ (?:article|chapter|paper|manuscript))?)
    |REMOVED)(?:\ ?[:\]—–]|\ -\ |\.?$)
    |^(?:RETRACTED|WITHDRAWN)(?:\ ARTICLE)?\ [A-Z]?[a-z]
    |[\[(](?i:retracted|withdrawn)[\])]\.?$""",
    re.VERBOSE,
)


class SourceStanding(models.TextChoices):
    """From the best to the worst."""

    SOUND = "", ""
    CORRECTED = "corrected", "corrected"
    NOTICE = "notice", "a retraction notice"
    CONCERN = "expression_of_concern", "expression of concern"
    PARTLY_RETRACTED = "partial_retraction", "partly retracted"
    RETRACTED = "retracted", "retracted"


WITHDRAWN = (SourceStanding.PARTLY_RETRACTED, SourceStanding.RETRACTED)
FLAGGED = (SourceStanding.CONCERN, *WITHDRAWN)


def gravity(standing: str) -> int:
    return SourceStanding.values.index(standing)


@dataclass(frozen=True)
class Publication:
    title: str = ""
    # Each as "Family, Given".
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""
    # One of each kind at most.
    refs: tuple[str, ...] = ()
    standing: str = SourceStanding.SOUND.value
    # The refs of the notices that gave it that standing.
    notices: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    # Its paragraphs, and whose they are. Only a service's reply keeps them: they are not exported.
    abstract: tuple[str, ...] = ()
    abstract_rights: str = ""
    # The study design that its types and subject headings suggest.
    design: str = ""
    preprint: bool = False
    # The numbers under which it was registered, such as NCT03887455.
    trials: tuple[str, ...] = ()
    # "open" if it may be reused, or "free" if it may only be read.
    access: str = ""

    @property
    def short_name(self) -> str:
        """Such as "Braak 2003"."""
        first = shorten(family_name(self.authors[0]), 30) if self.authors else ""
        return f"{first} {self.year}" if first and self.year else ""

    @property
    def is_preprint(self) -> bool:
        """A preprint server's identifier tells even where nothing is looked up."""
        dois = [ref for ref in self.refs if ref.startswith("doi:")]
        return self.preprint or any(map(PREPRINT.match, dois or self.refs))

    def value_of(self, kind: str) -> str | None:
        named = (ref.partition(":") for ref in self.refs)
        return next((value for its_kind, _, value in named if its_kind == kind), None)

    @property
    def title_ref(self) -> str:
        """What stands in for an identifier, so that the same reference is entered once."""
        first = _words(family_name(self.authors[0])) if self.authors else []
        return f"source:{digest([''.join(_words(self.title)), self.year, first[-1:]])[:12]}"

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Publication":
        values: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in stored.items()
        }
        return cls(**values)


def work(
    *,
    title: str = "",
    authors: Iterable[str] = (),
    date: object = "",
    venue: str = "",
    refs: Iterable[str | None] = (),
    standing: str = SourceStanding.SOUND,
    notices: Iterable[str | None] = (),
    types: Iterable[str] = (),
) -> Publication:
    """From text as it came, markup and all. Of two refs of one kind, the first is kept."""
    by_kind: dict[str, str] = {}
    for ref in filter(None, refs):
        by_kind.setdefault(ref.partition(":")[0], ref)
    if by_kind.keys() - set(REGISTRIES):
        by_kind = {kind: ref for kind, ref in by_kind.items() if kind not in REGISTRIES}
    year = YEAR.search(str(date))
    return Publication(
        title=tidy(title),
        authors=tuple(filter(None, map(tidy, authors)))[:MOST_AUTHORS],
        year=int(year[1]) if year else None,
        venue=tidy(venue),
        refs=tuple(by_kind.values()),
        standing=str(standing),
        notices=tuple(dict.fromkeys(filter(None, notices))),
        types=tuple(map(tidy, types)),
    )


def tidy(text: str) -> str:
    plain = one_line(INLINE_TAG.sub("", html.unescape(text[: 4 * MOST_CHARACTERS])))
    return shorten(unicodedata.normalize("NFC", plain), MOST_CHARACTERS)


def is_marked_retracted(title: str) -> bool:
    return bool(RETRACTED_TITLE.search(tidy(title)))


def with_subtitle(title: str, subtitle: str) -> str:
    """Some publishers give the subtitle in both places."""
    title, subtitle = tidy(title), tidy(subtitle)
    if f" {' '.join(_words(subtitle))} " in f" {' '.join(_words(title))} " or not _words(subtitle):
        return title
    return f"{title}{'' if title[-1:] in ':.?!' else ':'} {subtitle}".strip()


def ref_in(text: object, kind: str) -> str | None:
    """The first identifier of this kind, in a field that is meant to hold one."""
    written = unicodedata.normalize("NFKC", str(text or ""))[:2000].strip()
    found = identifiers.find_in_entry(written) if kind == "pmid" else identifiers.find(written)
    return next((identifier.ref for identifier in found if identifier.kind == kind), None)


def named(family: str | None, given: str | None) -> str:
    return ", ".join(filter(None, [family, given]))


def family_name(author: str) -> str:
    return author.partition(",")[0]


def titles_differ(given: str, known: str) -> bool:
    """A title may be shortened, or have a few words added. Otherwise it is another work's."""
    ours, theirs = (set(_words(title)) - LITTLE_WORDS for title in (given, known))
    return bool(ours and theirs) and 2 * len(ours & theirs) <= min(len(ours), len(theirs))


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
