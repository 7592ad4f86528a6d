"""What is sought in the literature, and how each service is asked for it.

What was typed is only ever words. None of it can be an operator, a field or a wildcard.
"""

import re
from dataclasses import dataclass
from enum import StrEnum

from arena.base.text import one_line
from arena.evidence.designs import HEADINGS, TYPES
from arena.evidence.identifiers import Identifier, find_in_entry
from arena.evidence.works import YEAR, Publication

MOST_CHARACTERS = 300
WORD = re.compile(r"[^\W_]+(?:[.'’-][^\W_]+)*")
OPERATORS = {"and", "or", "not"}
NAME = r"(?:(?:van|von|de|del|der|den|di|da|le|la) ){0,2}[^\W\d_][\w'’-]*"
AUTHOR_AND_YEAR = re.compile(
    rf"({NAME})(?: et al\.?| (?:&|and) {NAME})?,? \(?{YEAR.pattern}[a-z]?\)?", re.IGNORECASE
)
# How abstracts say that they found nothing, or not what others had.
CONTRARY = (
    "no effect",
    "no association",
    "no significant difference",
    "no evidence",
    "not associated",
    "negative results",
    "failed to replicate",
    "contrary to",
)
EARLIEST, LATEST = 1500, 2199
# The identifiers by which the services can be asked for one paper.
PAPER_KINDS = ("pmid", "doi", "pmc")


class SearchKind(StrEnum):
    WORDS = "words"
    AGAINST = "against"
    CITING = "citing"
    SIMILAR = "similar"


@dataclass(frozen=True)
class LiteratureQuery:
    # For what cites a paper or is like it, its title.
    words: str = ""
    first_year: int | None = None
    last_year: int | None = None
    design: str = ""
    kind: str = SearchKind.WORDS.value
    # Of the paper that is cited, or that others are like.
    pmid: str = ""

    @property
    def identifier(self) -> Identifier | None:
        """A short number is more likely a year."""
        found = find_in_entry(self.words) if len(self.words) > 4 else []
        is_known = len(found) == 1 and found[0].kind in PAPER_KINDS
        return found[0] if is_known and not self.pmid else None

    @property
    def author_and_year(self) -> tuple[str, str] | None:
        """Such as "Braak 2003". It could also be "influenza 1918", so titles are searched too."""
        found = None if self.pmid else AUTHOR_AND_YEAR.fullmatch(one_line(self.words))
        return (" ".join(WORD.findall(found[1])).lower(), found[2]) if found else None

    @property
    def terms(self) -> list[str]:
        return [word for word in WORD.findall(self.words) if word.casefold() not in OPERATORS]

    @property
    def years(self) -> tuple[int, int] | None:
        wanted = self.first_year or self.last_year
        return (self.first_year or EARLIEST, self.last_year or LATEST) if wanted else None

    @property
    def is_indexed(self) -> bool:
        """Whether the services can filter by its design."""
        return self.design in ("", "animal", *TYPES, *HEADINGS)

    def allows(self, work: Publication) -> bool:
        """By its years. One with no known year passes no such filter."""
        return not self.years or self.years[0] <= (work.year or 0) <= self.years[1]

    def _sought(self, by_author: str) -> str:
        return by_author.format(*named) if (named := self.author_and_year) else " ".join(self.terms)

    def for_pubmed(self, among: list[str] | None = None) -> str:
        if one := self.identifier:
            return {"pmid": "{}[pmid]", "doi": '"{}"[doi]', "pmc": "{}"}[one.kind].format(one.value)
        sought = " OR ".join(f"{pmid}[pmid]" for pmid in among) if among else ""
        sought = sought or self._sought("({0}[au] AND {1}[dp]) OR ({0}[ti] AND {1}[ti])")
        designs = [f'"{name}"[pt]' for name in TYPES.get(self.design, ())[:1]]
        designs += [f'"{name}"[mh]' for name in HEADINGS.get(self.design, ())]
        return _all_of(
            sought,
            " OR ".join(f'"{phrase}"[tiab]' for phrase in self._contrary),
            "{}:{}[dp]".format(*self.years) if self.years else "",
            "animals[mh] NOT humans[mh]" if self.design == "animal" else " OR ".join(designs),
        )

    def for_europepmc(self) -> str:
        if one := self.identifier:
            return europepmc_record(one)
        return _all_of(
            self._sought('(AUTH:"{0}" AND PUB_YEAR:{1}) OR (TITLE:"{0}" AND TITLE:{1})'),
            " OR ".join(f'ABSTRACT:"{phrase}"' for phrase in self._contrary),
            "PUB_YEAR:[{} TO {}]".format(*self.years) if self.years else "",
            " OR ".join(f'PUB_TYPE:"{name}"' for name in TYPES.get(self.design, ())[:1]),
        )

    def for_crossref(self) -> dict[str, str]:
        if (one := self.identifier) and "," not in one.value:
            return {"filter": f"doi:{one.value}"}
        years = {"filter": "from-pub-date:{},until-pub-date:{}".format(*self.years or (0, 0))}
        return {"query.bibliographic": " ".join(self.terms)} | (years if self.years else {})

    @property
    def services(self) -> tuple[str, ...]:
        """Crossref matches any of the words, so it cannot look for what is contrary. It knows no
        designs, and no PMIDs. Europe PMC filters only by publication type, and only a search."""
        filters_design = self.design in TYPES and not self.pmid
        if (self.kind == SearchKind.SIMILAR and self.pmid) or (self.design and not filters_design):
            return ("pubmed",)
        by_number = self.pmid or (self.identifier and self.identifier.kind != "doi")
        is_plain = not (by_number or self.design or self.kind == SearchKind.AGAINST)
        return ("pubmed", "europepmc", "crossref") if is_plain else ("pubmed", "europepmc")

    @property
    def _contrary(self) -> tuple[str, ...]:
        return CONTRARY if self.kind == SearchKind.AGAINST else ()


def europepmc_record(identifier: Identifier) -> str:
    """Its sources' ids collide, so a PMID is asked for with its source."""
    forms = {"pmid": "EXT_ID:{} AND SRC:MED", "doi": 'DOI:"{}"', "pmc": "PMCID:{}"}
    return forms[identifier.kind].format(identifier.value.replace("\\", "\\\\"))


def _all_of(*parts: str) -> str:
    given = list(filter(None, parts))
    return " AND ".join(f"({part})" for part in given) if len(given) > 1 else "".join(given)
