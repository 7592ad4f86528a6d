"""Recognises the identifiers of papers, trials and data in text, however they were typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from arena.base.digests import digest
from arena.base.markup import without_trailing_prose

# Each repository's accession, and where it resolves.
REPOSITORIES = {
    r"G(?:SE|DS)\d{1,8}": "https://www.ncbi.nlm.nih.gov/geo/query/acc.cgi?acc={}",
    r"PRJ(?:NA|EB|DB)\d{1,9}": "https://www.ncbi.nlm.nih.gov/bioproject/{}",
    r"[SED]RP\d{6,9}": "https://www.ncbi.nlm.nih.gov/sra/{}",
    r"E-(?:MTAB|GEOD)-\d{1,8}": "https://www.ebi.ac.uk/biostudies/arrayexpress/studies/{}",
    r"PXD\d{6}": "https://proteomecentral.proteomexchange.org/cgi/GetDataset?ID={}",
    r"EGA[SD]\d{11}": "https://identifiers.org/ega.dataset:{}",
    r"phs\d{6}": "https://www.ncbi.nlm.nih.gov/projects/gap/cgi-bin/study.cgi?study_id={}",
}

# What stands before each kind's value, and where it resolves. A `source` is an entry of the library
# that has no public identifier.
KINDS = {
    "pmid": ("PMID ", "https://pubmed.ncbi.nlm.nih.gov/{}/"),
    "doi": ("doi:", "https://doi.org/{}"),
    "arxiv": ("arXiv:", "https://arxiv.org/abs/{}"),
    "pmc": ("", "https://pmc.ncbi.nlm.nih.gov/articles/{}/"),
    "nct": ("", "https://clinicaltrials.gov/study/{}"),
    "dataset": ("Dataset ", ""),
    "source": ("source:", ""),
}

ADDRESS = r"(?:https?://|www\.)[^\s<>\"()\[\]]{1,200}?"
START = re.compile(
    rf"""
    (?<![A-Za-z0-9])(?:
      dataset:\s?(?P<address>https?://[^\s<>"]{{3,500}})
    | (?:(?P<resolver>{ADDRESS}[/=]|(?:dx\.)?doi\.org/)|doi:?\s{{0,3}})?
      (?P<doi>10\.\d{{4,9}}(?:/|%2F)[!#-_a-{{}}~]{{1,300}})
    | (?:(?P<several>PMID(?:s|\(s\))|PubMed\ IDs)|PMID|PubMed\ ID|PubMed(?=\s?:))\s?[:\#=]?\s{{0,3}}
      (?P<pmid>[1-9]\d{{0,8}})(?![A-Za-z0-9])
    | (?:https?://)?(?:pubmed\.ncbi\.nlm\.nih\.gov|(?:www\.)?ncbi\.nlm\.nih\.gov/pubmed)/
      (?P<pubmed>[1-9]\d{{0,8}})(?![A-Za-z0-9])/?
    | (?:{ADDRESS}[/=]|(?:dataset|GEO):\s?)?
      (?P<accession>{"|".join(REPOSITORIES)})(?![A-Za-z0-9])
    | (?:arXiv(?::\s?|\s)|(?:https?://)?(?:www\.)?arxiv\.org/(?:abs|pdf|html)/)
      (?P<arxiv>\d{{4}}\.\d{{4,5}}|[a-z-]{{4,9}}(?:\.[a-z]{{2}})?/\d{{7}})(?:v\d{{1,3}})?(?:\.pdf)?
      (?![A-Za-z0-9])
    | (?:{ADDRESS}[/=]|PMCID:?\s?|pmc:)?(?P<pmc>PMC[1-9]\d{{3,8}})(?![A-Za-z0-9])/?
    | (?:{ADDRESS}[/=]|nct:)?(?P<nct>NCT\d{{8}})(?![A-Za-z0-9])
    | source:(?P<source>[0-9a-f]{{12}})(?![A-Za-z0-9])
    )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
NEXT_IN_A_LIST = re.compile(
    r"[,;](?=10\.\d{4,9}/|doi|pmid|https?:|\d{4}/\d\d/\d\d|,)", re.IGNORECASE
)
QUERY_OR_FRAGMENT = re.compile(r"[?&]|#(?=.)")
PUBLISHER_PAGE = re.compile(r"(?:/(?:full|abstract|e?pdf|html|meta)|\.pdf)?/?$", re.IGNORECASE)
PREPRINT_PAGE = re.compile(r"(?<=\d)v\d+(?:\.[a-z+.-]+)?$")
# "PMID: 1234567, 2345678". A shorter number after one is more likely a year or a count.
ANOTHER = r"(?:\s?[,;/&+]\s{0,3}|\s{1,3})(?:(?:and/or|and|or|&)\s{1,3})?"
NUMBER_ENDS = r"(?![A-Za-z0-9%]|[.,][0-9]{1,3}(?![0-9])|\.[0-9]| (?:patients|people|participants))"
ANOTHER_PMID = re.compile(rf"{ANOTHER}([1-9][0-9]{{6,7}}){NUMBER_ENDS}")
# After "PMIDs" more are expected, so an old paper's short one counts too.
ANOTHER_OF_SEVERAL = re.compile(rf"{ANOTHER}([1-9][0-9]{{4,7}}){NUMBER_ENDS}")
BARE_PMID = re.compile(r"[1-9][0-9]{0,8}")


@dataclass(frozen=True)
class Identifier:
    kind: str
    value: str

    @property
    def ref(self) -> str:
        return f"{self.kind}:{self.value}"

    @property
    def label(self) -> str:
        return KINDS[self.kind][0] + self.value

    @property
    def url(self) -> str:
        if self.kind == "source":
            return self.page
        if self.kind != "dataset":
            return KINDS[self.kind][1].format(quote(self.value))
        for accession, address in REPOSITORIES.items():
            if re.fullmatch(accession, self.value):
                return address.format(self.value)
        return self.value

    @property
    def key(self) -> str:
        return digest(self.ref)[:24]

    @property
    def page(self) -> str:
        """Its place in the library."""
        return f"/evidence/{self.key}/"

    @classmethod
    def from_ref(cls, ref: str) -> "Identifier":
        kind, _, value = ref.partition(":")
        return cls(kind, value)


@dataclass(frozen=True)
class Mention:
    identifier: Identifier
    start: int
    end: int


def mentions(text: str) -> Iterator[Mention]:
    position = 0
    while match := START.search(text, position):
        mention = _mention(match)
        if mention:
            yield mention
        position = mention.end if mention else match.end()
        another = ANOTHER_OF_SEVERAL if match["several"] else ANOTHER_PMID
        while match["pmid"] and (more := another.match(text, position)):
            yield Mention(Identifier("pmid", more[1]), *more.span(1))
            position = more.end()


def find(text: str) -> list[Identifier]:
    """Each identifier in the text, once, in order."""
    return list(dict.fromkeys(mention.identifier for mention in mentions(text)))


def without_mentions(text: str) -> str:
    for mention in reversed(list(mentions(text))):
        text = text[: mention.start] + text[mention.end :]
    return " ".join(text.split())


def find_in_entry(line: str) -> list[Identifier]:
    """Like `find`, for a line that is meant to hold identifiers: a bare number is a PMID."""
    words = [word for word in re.split(r"[\s,;]+", line) if word]
    if all(BARE_PMID.fullmatch(word) for word in words):
        return [Identifier("pmid", word) for word in dict.fromkeys(words)]
    return find(line)


def _mention(match: re.Match[str]) -> Mention | None:
    if match["doi"]:
        return _doi(match)
    if match["address"]:
        address = without_trailing_prose(match["address"])
        end = match.start("address") + len(address)
        return Mention(Identifier("dataset", address), match.start(), end)
    for kind, spell in (
        ("arxiv", _arxiv),
        ("pmc", str.upper),
        ("nct", str.upper),
        ("source", str.lower),
    ):
        if match[kind]:
            return Mention(Identifier(kind, spell(match[kind])), *match.span())
    if accession := match["accession"]:
        value = accession.lower() if accession.lower().startswith("phs") else accession.upper()
        return Mention(Identifier("dataset", value), *match.span())
    return Mention(Identifier("pmid", match["pmid"] or match["pubmed"]), *match.span())


def _arxiv(written: str) -> str:
    """An old identifier's subject class is no part of it."""
    return re.sub(r"\.[a-z]{2}/", "/", written.lower())


def _doi(match: re.Match[str]) -> Mention | None:
    written = without_trailing_prose(NEXT_IN_A_LIST.split(match["doi"])[0])
    doi = written
    if resolver := match["resolver"]:
        doi = unquote(QUERY_OR_FRAGMENT.split(doi)[0])
        if "doi.org" not in resolver.lower():
            doi = PUBLISHER_PAGE.sub("", doi)
        if "rxiv.org" in resolver.lower():
            doi = PREPRINT_PAGE.sub("", doi)
    doi = without_trailing_prose(doi)
    if not re.fullmatch(r"10\.\d+/[!#-_a-{}~]+", doi):
        return None
    return Mention(Identifier("doi", doi.lower()), match.start(), match.start("doi") + len(written))
