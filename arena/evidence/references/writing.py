"""Works as BibTeX and RIS, which the readers here take back unchanged."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from arena.base.text import letters
from arena.evidence.identifiers import Identifier
from arena.evidence.works import FLAGGED, Publication, SourceStanding, family_name

# BibTeX counts even an escaped brace, so those are spelled out.
ESCAPES = {
    **{symbol: f"\\{symbol}" for symbol in "&%$#_"},
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "@": "{@}",
}


def as_bibtex(works: Iterable[Publication]) -> str:
    used = Counter[str]()
    return "\n".join(_entry(work, used) for work in works)


def as_ris(works: Iterable[Publication]) -> str:
    lines = (line for work in works for line in _tags(work))
    return "".join(f"{tag}  - {value or ''}\r\n" for tag, value in lines if value or tag == "ER")


def _entry(work: Publication, used: Counter[str]) -> str:
    author = unicodedata.normalize("NFKD", family_name(work.authors[0])) if work.authors else ""
    key = (re.sub(r"[^a-z]", "", author.lower()) or "source") + str(work.year or "")
    used[key] += 1
    names = (latex(name) if "," in name else f"{{{latex(name)}}}" for name in work.authors)
    fields = {
        "title": latex(work.title) and f"{{{latex(work.title)}}}",
        "author": " and ".join(names),
        "year": work.year,
        "journal": latex(work.venue),
        "doi": _verbatim(work.value_of("doi")),
        "pmid": work.value_of("pmid"),
        "pmcid": work.value_of("pmc"),
        "url": _verbatim(_address(work)),
        "note": _warning(work),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    suffix = letters(used[key] - 1).lower() if used[key] > 1 else ""
    return f"@{'article' if work.venue else 'misc'}{{{key}{suffix},\n{lines}}}\n"


def _tags(work: Publication) -> Iterator[tuple[str, object]]:
    yield "TY", "DATA" if work.value_of("dataset") else "JOUR" if work.venue else "GEN"
    yield "TI", work.title
    yield from (("AU", name) for name in work.authors)
    yield from (("PY", work.year), ("T2", work.venue), ("DO", work.value_of("doi")))
    if pmid := work.value_of("pmid"):
        yield from (("AN", pmid), ("DB", "PubMed"))
    yield from (("C2", work.value_of("pmc")), ("UR", _address(work)), ("N1", _warning(work)))
    yield "ER", ""


def latex(text: str) -> str:
    return re.sub(
        r"-(?=-)", "-{}", "".join(ESCAPES.get(character, character) for character in text)
    )


def _verbatim(value: str | None) -> str:
    return (value or "").translate({ord("{"): "%7B", ord("}"): "%7D", ord("\\"): "%5C"})


def _address(work: Publication) -> str:
    public = (Identifier.from_ref(ref) for ref in work.refs if not ref.startswith("source:"))
    return next((identifier.url for identifier in public), "")


def _warning(work: Publication) -> str:
    return SourceStanding(work.standing).label.capitalize() if work.standing in FLAGGED else ""
