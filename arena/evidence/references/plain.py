"""Text in no format: a list of identifiers, a bibliography, PubMed's summaries, or prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from arena.base import text
from arena.evidence import identifiers
from arena.evidence.references import authors
from arena.evidence.references.records import Broken, Record
from arena.evidence.works import REGISTRIES, YEAR, Publication, work

NUMBERED = re.compile(r"\[?(?!(?:19|20)\d\d\.)\d{1,5}([.):\]])\s+")
# "Test AB," or "Test, A."
AUTHORED = re.compile(rf"(?:[^\W\d][\w'’-]*+,? ){{1,3}}{authors.INITIALS}(?:[,.;]| [(&])")
BARE_NUMBERS = re.compile(r"[\d\s,;]+")
CUT_DOI = re.compile(r"\b10\.\d{4,9}/(?:\S*[-/(])?$")
# PubMed ends a DOI with a stop, so one that has none before the next word was cut by a line's end.
DOI_IN_TWO = re.compile(r"(doi: 10\.\S*+) (\S+\.)(?= [A-Za-z]+[ :])")
# After this come other papers' identifiers, up to the entry's own PMID.
RELATED = re.compile(
    r"\b(?:Erratum|Retraction|Update|Comment|Expression of concern|[Rr]epublished|Reprint)"
    r" (?:in|of|for|on|from):",
)
DATED = re.compile(r"(?<=[.?!]) ((?:1[89]|20)\d\d)(?: [A-Z][a-z]{2}[^;:.]{0,20})?[;:.]")
SENTENCE_END = re.compile(r"(?<=[.?!]) ")
# How each work starts and ends in PubMed's "Abstract (text)".
ABSTRACT_STARTS = re.compile(r"(?:\A\s*+|\n\n\n)(?=\d+\. \D)")
ABSTRACT_ENDS = re.compile(
    r"^\n(?:DOI: \S+ *\n)?(?:PMCID: \S+ *\n)?PMID: \d+(?: \[[^\]\n]*\])? *$", re.MULTILINE
)


@dataclass
class Passage:
    """A line, or the lines that one reference was wrapped over."""

    line: int
    lines: list[str]
    is_reference: bool = False
    # What follows its number, if it has one.
    mark: str = ""
    is_dated: bool = False

    @property
    def joined(self) -> str:
        gaps = ("" if CUT_DOI.search(line[-300:]) else " " for line in self.lines)
        whole = "".join(line + gap for line, gap in zip(self.lines, gaps, strict=True)).strip()
        return DOI_IN_TWO.sub(r"\1\2", whole) if self.mark == ":" else whole


def read(written: str) -> Iterator[Record]:
    written = written.replace("\xa0", " ")
    first = written.lstrip()[:400].partition("\n\n")[0]
    if first.startswith("1. ") and DATED.search(first) and ABSTRACT_ENDS.search(written):
        return _abstracts(written)
    return _mined(list(_passages(written)))


def _abstracts(written: str) -> Iterator[Record]:
    """Each is paragraphs: where it was published, its title, its authors, and then the rest."""
    position, line = 0, 1
    for ending in [*ABSTRACT_ENDS.finditer(written), None]:
        body = written[position : ending.start() if ending else None]
        starts = list(ABSTRACT_STARTS.finditer(body))
        place, counted = line, 0
        for lost in starts[:-1] if ending else starts:
            place, counted = place + body.count("\n", counted, lost.end()), lost.end()
            yield Broken(f"line {place}", "the record does not end with its PMID")
        if ending:
            paragraphs = body[starts[-1].end() if starts else 0 :].strip().split("\n\n")
            kept = [text.one_line(p) for p in paragraphs[:4] if p.strip() != "RETRACTED ARTICLE"]
            source, title, names = [*kept, "", "", ""][:3]
            yield work(
                title=title.removesuffix("."),
                authors=authors.split(re.sub(r"\([\d#]+\)", "", names)),
                date=source.partition(" ")[2],
                venue=source.partition(" ")[2].partition(". ")[0],
                refs=(one.ref for one in identifiers.find(ending[0])),
            )
            line, position = line + written.count("\n", position, ending.end()), ending.end()


def _passages(written: str) -> Iterator[Passage]:
    last = None
    for number, line in enumerate((" ".join(line.split()) for line in written.split("\n")), 1):
        numbered = NUMBERED.match(line)
        if last and line and _runs_on(last, line, numbered[1] if numbered else ""):
            last.lines.append(line)
        else:
            yield from [last] if last else []
            if not line:
                last = None
                continue
            mark = numbered[1] if numbered else ""
            is_reference = bool(mark or AUTHORED.match(line))
            last = Passage(number, [line.strip('"') or line], is_reference, mark)
        last.is_dated = last.is_dated or bool(YEAR.search(line))
    yield from [last] if last else []


def _runs_on(last: Passage, line: str, mark: str) -> bool:
    if last.mark == ":":
        return mark != ":"
    if not last.is_reference or mark or BARE_NUMBERS.fullmatch(line):
        return False
    if last.mark:
        return True
    # With no numbers to go by, a reference that has its year ends at a stop or an identifier.
    ends = last.lines[-1]
    is_whole = AUTHORED.match(line) or (identifiers.find(ends) and not CUT_DOI.search(ends[-300:]))
    return not (last.is_dated and is_whole)


def _mined(passages: list[Passage]) -> Iterator[Record]:
    """A bare number is a PMID only in a list of identifiers. In prose it could be anything."""
    entries = [(p, whole := p.joined, identifiers.find_in_entry(whole)) for p in passages]
    is_a_list = 2 * sum(bool(found) for *_, found in entries) >= len(entries)
    marks = {p.mark for p, _, found in entries if found and p.is_reference}
    seen = set[str]()
    for passage, whole, found in entries:
        if found and passage.is_reference and (one := _one_work(whole)):
            seen.update(one.refs)
            yield one
            continue
        for identifier in found if is_a_list else identifiers.find(whole):
            if identifier.ref not in seen:
                seen.add(identifier.ref)
                yield Publication(refs=(identifier.ref,))
        is_a_slip = is_a_list and re.fullmatch(r"\S+", whole) and re.search(r"\d", whole)
        is_like_the_rest = any(marks) if passage.mark else "" in marks and passage.is_dated
        if not found and (is_a_slip or is_like_the_rest):
            yield Broken(f"line {passage.line}", f"“{text.shorten(whole)}” holds no identifier")


def _one_work(whole: str) -> Publication | None:
    """None unless it is a reference to one work: a year, and then an identifier of each kind."""
    own, *related = RELATED.split(whole, maxsplit=1)
    if related and "PMID:" not in own:
        own += "".join(related[0].rpartition("PMID:")[1:]) if "PMID:" in related[0] else ""
    before = own[: next((mention.start for mention in identifiers.mentions(own)), 0)]
    # A title may quote another work's identifier, as a correction's does.
    dated = DATED.search(own)
    if dated and identifiers.find(own[dated.end() :]):
        before, own = own[: dated.end()], own[dated.end() :]
    found = [one for one in identifiers.find(own) if one.kind not in REGISTRIES]
    if not (found and YEAR.search(before)) or len({one.kind for one in found}) < len(found):
        return None
    refs = [one.ref for one in found]
    numbered = NUMBERED.match(before)
    if not (dated and (numbered or AUTHORED.match(before))):
        return work(refs=refs)
    return _in_vancouver_style(
        whole[numbered.end() if numbered else 0 : dated.start()], dated[1], refs
    )


def _in_vancouver_style(start: str, year: str, refs: list[str]) -> Publication:
    """`start` is "Authors. Title. Journal." If it seems otherwise, the look-up will tell."""
    names, *rest = SENTENCE_END.split(start)
    if not (rest and AUTHORED.match(names)) or re.search(r", [A-Z]\.$", names):
        return work(refs=refs)
    venue = rest.pop() if len(rest) > 1 else ""
    return work(
        title=" ".join(rest).removesuffix("."),
        authors=authors.split(names.removesuffix(".")),
        date=year,
        venue=venue.removesuffix("."),
        refs=refs,
    )
