"""Reads a Markdown ballot as people and models write one: its sections, scores and inputs."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from markdown_it import MarkdownIt

from arena.base.markdown_limits import in_proportion

MARKDOWN = MarkdownIt("commonmark", {"html": False}).use(in_proportion)
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
EMPHASIS = re.compile(r"[*`]|(?<![^\W_])_+|_+(?![^\W_])")
ORNAMENT = r"[\W_]*(?:\d{1,2}(?:\.\d{1,2})*[.)]?\s+)?"
INPUTS = re.compile(ORNAMENT + r"inputs?[\s-]+read\b", re.I)
RUN_IN_INPUTS = re.compile(r"[*_]{0,2}inputs read[*_]{0,2}:", re.I)
CANDIDATE = re.compile(
    ORNAMENT + r"(?i:(?:(?:verdict|review|critique)(?: of| on| for)?\W{1,3})?candidate)[\s:#-]+"
    r"((?:[A-Z]{1,2}|\d{1,3}|[a-z](?=\s*(?:$|[^\w\s])))(?![\w'’])|[A-Z][a-z]+(?=\s*(?:$|[^\w\s])))"
)
# Words that follow "Candidate" in the title of an extra section.
NOT_LABELS = re.compile(
    r"(Comparison|Rank|Summar|Score|Overview|Note|List|Review|Order|Table|Evaluation|Verdict"
    r"|Ballot|Assessment|Strength|Risk|Analys)\w*"
)
COMPARISON = re.compile(r"\s*(?:vs\.?|versus|and|&)\s+(?:candidate\s+)?\w{1,2}\b", re.I)
NUMBER = r"(?P<score>[-+]?\d{1,6}(?:[.,]\d{1,6})?)(?![\w.,]?\d|\w|\s?[-–]\s?\d{1,3}\s*(?:$|/))"
GIVEN = (
    r"score(?:\s*+\([^)]{0,20}\))?\s*+(?:[:=|—–]|-(?=\s))?\s*+"
    + NUMBER
    + r"(?:\s*+(?:/|out of)\s*+(?P<out_of>\d{1,6}))?"
)
LINE_START = r"[\W\d]{0,12}?(?:(?P<final>overall|final|total)\s+|my\s+)?"
SCORE = re.compile(LINE_START + GIVEN, re.I)
SCORE_LINE = re.compile(LINE_START + r"score\s*(?:[:=|(]|$)", re.I)
IN_PASSING = re.compile(r"(?<=[|(,;.—–-])\s*" + GIVEN, re.I)
BARE_SCORE = re.compile(r"\W*score\W*", re.I)
NOT_READ = re.compile(r"\b(?:not read|(?:did|could) ?n[o’']t (?:read|open))\b", re.I)
STRUCK_OUT = re.compile(r"~~.*?~~|^\s*[-*+]\s+\[ \].*")


class BallotScore(NamedTuple):
    value: Fraction
    line: int
    out_of: int | None


@dataclass
class BallotSection:
    """Lines count from 1. `label` is a candidate's, or empty for the inputs."""

    label: str
    level: int
    start: int
    end: int = 0


class ParsedBallot:
    def __init__(self, text: str) -> None:
        seen = INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
        self.lines = re.split(r"\r\n?|\n", seen)
        self.quoted: set[int] = set()
        self.sections = self._sections()

    @cached_property
    def verdicts(self) -> list[BallotSection]:
        return [section for section in self.sections if section.label]

    @cached_property
    def scores(self) -> dict[str, BallotScore]:
        return {label: given[0] for label, given in self.all_scores.items() if given}

    @cached_property
    def all_scores(self) -> dict[str, list[BallotScore]]:
        """By candidate. A final score outranks a plain one, and that one given in passing."""
        labels = dict.fromkeys(section.label for section in self.verdicts)
        return {label: _scores(list(self._own_words(label))) for label in labels}

    def read(self) -> Iterator[str]:
        """The inputs section, less what it strikes out, leaves unticked or says was not read."""
        for _, line in self.listed:
            before, *denied = NOT_READ.split(STRUCK_OUT.sub("", line), maxsplit=1)
            yield before
            if denied and not re.search(r"\w", before + denied[0]):
                return

    def _own_words(self, label: str) -> Iterator[tuple[int, str]]:
        sections = (section for section in self.verdicts if section.label == label)
        for number, line in (line for section in sections for line in self.within(section)):
            plain = EMPHASIS.sub("", line).strip()[:2000]
            if plain and number not in self.quoted:
                yield number, plain

    @property
    def listed(self) -> list[tuple[int, str]]:
        """The lines of the inputs section, where it comes before the first verdict."""
        first = self.verdicts[0].start if self.verdicts else len(self.lines) + 1
        early = (s for s in self.sections if not s.label and s.start < first)
        return [line for section in early for line in self.within(section)]

    @property
    def critiques(self) -> str:
        return "\n".join(line for section in self.verdicts for _, line in self.within(section))

    def within(self, section: BallotSection) -> list[tuple[int, str]]:
        return list(enumerate(self.lines[section.start - 1 : section.end], section.start))

    def _sections(self) -> list[BallotSection]:
        sections: list[BallotSection] = []
        current = None
        headings = [(number, level, _label(title)) for number, level, title in self._headings()]
        # Among candidates that have letters, "Candidate Highlights" is not one more.
        lettered = any(label and len(label) < 3 for *_, label in headings)
        for number, level, named in headings:
            label = None if lettered and named and named.isalpha() and len(named) > 2 else named
            if current and (label is not None or level <= current.level):
                current.end, current = number - 1, None
            if label is not None:
                sections.append(current := BallotSection(label, level, number, len(self.lines)))
        return sections

    def _headings(self) -> list[tuple[int, int, str]]:
        """Markdown's own, and what writers take for one: "##Title", or a line in bold."""
        tokens, found = MARKDOWN.parse("\n".join(self.lines)), {}
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            start, end = token.map or (0, 0)
            if (token.type == "fence" and len(tokens) > 1) or (
                token.type == "blockquote_open" and end - start < len(self.lines) - 1
            ):
                self.quoted.update(range(start + 1, end + 1))
            elif token.type == "heading_open" and following:
                # A rule drawn under a paragraph makes a heading of it by accident.
                meant = token.markup.startswith("#") or _label(following.content) is not None
                if meant:
                    found[start + 1] = (int(token.tag[1]), following.content.partition("\n")[0])
        for number, line in enumerate(self.lines, 1):
            loose = re.match(r"\s*(#{1,6})\s*([^\s#].*)|(\*\*[^*]{1,80}\*\*:?)\s*$", line)
            if RUN_IN_INPUTS.match(line):
                found.setdefault(number, (7, "Inputs read"))
            elif loose and number not in found and _label(loose[2] or loose[3]) is not None:
                found[number] = (len(loose[1]) if loose[1] else 7, loose[2] or loose[3])
        if any(level < 7 and _label(title) for level, title in found.values()):
            found = {
                n: heading
                for n, heading in found.items()
                if heading[0] < 7 or not _label(heading[1])
            }
        return [(n, *found[n]) for n in sorted(found) if n not in self.quoted]


def _scores(lines: list[tuple[int, str]]) -> list[BallotScore]:
    final, plain, passing = list[BallotScore](), list[BallotScore](), list[BallotScore]()
    for number, line in _unfolded(lines):
        if match := SCORE.match(line):
            (final if match["final"] else plain).append(_score(match, number))
        elif match := IN_PASSING.search(line):
            passing.append(_score(match, number))
    has_own_line = any(SCORE_LINE.match(line) for _, line in lines)
    return final or plain or ([] if has_own_line else passing)


def _unfolded(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A number under the word "Score", as a heading or a table's column, is given that word."""
    column = None
    lines = [(number, line) for number, line in lines if re.search(r"\w", line)]
    for place, (number, line) in enumerate(lines):
        cells = line.strip("|").split("|")
        if column is not None and column < len(cells) and re.match(r"\s*[-+]?\d", cells[column]):
            yield number, f"Score: {cells[column]}"
        else:
            yield number, line
        named = (n for n, cell in enumerate(cells) if BARE_SCORE.fullmatch(cell))
        # A table with a second row scores criteria, and not the candidate.
        goes_on = len(cells) > 1 and any("|" in row for _, row in lines[place + 2 : place + 3])
        column = None if goes_on or any(map(str.isdigit, line)) else next(named, None)


def _score(match: re.Match[str], line: int) -> BallotScore:
    out_of = int(match["out_of"]) if match["out_of"] else None
    return BallotScore(Fraction(match["score"].replace(",", ".")), line, out_of)


def _label(title: str) -> str | None:
    plain = EMPHASIS.sub("", title[:300]).strip()
    if INPUTS.match(plain):
        return ""
    named = CANDIDATE.match(plain)
    if not named or NOT_LABELS.fullmatch(named[1]) or COMPARISON.match(plain, named.end()):
        return None
    return named[1].upper() if len(named[1]) < 3 else named[1]
