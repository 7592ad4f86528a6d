"""The ways in which a text gives a person away: by naming them, or by being signed.

Initials and a lone surname count only where a signature stands, since “MS” is also a disease and
“Smith et al.” a paper. Taking those out would damage the text, and show who is on the panel.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from arena.base.text import matching
from arena.people.models import User
from arena.people.queries import further_addresses

TITLES = r"(?i:dr|prof|professor|mr|mrs|ms|mx|sir|dame)\.?"
NOT_NAMES = re.compile(rf"{TITLES}|(?i:jr|sr|ii|iii|phd|md|frs)\.?")
START, END = r"(?<![^\W_])", r"(?![^\W_])"
# Never unbounded, so that a long run of spaces is not searched again from each of them.
GAP = r"[^\S\n]{0,4}"
CITED = r"(?!\.?,?\s{0,2}(?:et\s+al|(?:and|&)\s+(?:co|[A-Z])|\(?(?:19|20)\d\d))"
FAREWELL = (
    r"(?i:(?:(?:with|kind|kindest|best|warm|warmest|many|yours) ){0,2}(?:regards|wishes|thanks|"
    r"thank you|sincerely|faithfully|truly|cheers|best|yours|signed|reviewed by|reviewer))"
)
DASH = r"(?:[–—~/]|-{1,2})"
SENTENCE_END = r"(?<=[.!?…])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!cf\.)(?<!\b[A-Z]\.)"
TRAILING = r"(?: ?(?>\(?[A-Z\d][^\s]{0,40}|of\b|and\b|for\b)){1,10}"
BULLET = re.compile(r"\s*[-–—]\s")
# After one of these, a last word is part of its sentence.
LEADS_ON = re.compile(
    r"(?:\b(?:a|an|and|as|at|by|for|from|in|into|is|like|not|of|on|or|than|the|to|use|using|versus|"
    r"with|without)|[,:;/(.*-])\s*$",
    re.IGNORECASE,
)
ABBREVIATIONS = {"AD", "BC", "CI", "EU", "IM", "IP", "IV", "PO", "SC", "SD", "SE", "UK", "US"}
SIGNATURE_LINES, SHORT_LINE = 8, 90
WITHOUT_MARKS = str.maketrans("łŁøØđĐı’‐‑", "lLoOdDi'--")


def unaccented(text: str) -> str:
    """Also with its ligatures parted, as in the text of a PDF."""
    return re.sub("[\u0300-\u036f\xad]", "", unicodedata.normalize("NFKD", text)).translate(
        WITHOUT_MARKS
    )


@dataclass(frozen=True)
class NamePatterns:
    """Each pattern finds one way of writing it, with or without its accents."""

    person: User
    other_addresses: tuple[str, ...] = ()

    @property
    def addresses(self) -> list[str]:
        return [self.person.address, *self.other_addresses]

    @cached_property
    def words(self) -> list[str]:
        written = self.person.name
        family, comma, given = written.partition(",")
        parts = (f"{given} {family}" if comma else written).split()
        return [word for word in parts if not NOT_NAMES.fullmatch(word)] or [written]

    @cached_property
    def letters(self) -> list[str]:
        """Its initials: all of them, those of its capitalised words, and the first and last."""
        every = [part[0] for word in self.words for part in word.split("-") if part]
        ways = [every, [*filter(str.isupper, every)], [self.words[0][0], self.words[-1][0]]]
        return [*{"".join(way).upper() for way in ways if len(way) > 1 and self.words[1:]}]

    @cached_property
    def first(self) -> str:
        return _spelt(self.words[0])

    @cached_property
    def family(self) -> str:
        """With or without what stands before it, such as “van der”."""
        return "".join(f"(?:{_spelt(w)} )?" for w in self.words[1:-1]) + _spelt(self.words[-1])

    @cached_property
    def exact(self) -> str:
        """What can mean nobody else."""
        known = [self.person.name, *self.addresses, self.person.orcid]
        ways = [_spelt(one) for one in known if one]
        if self.words[1:]:
            ways += [rf"{self.first}\s+(?:\w\.?\s+){{0,2}}{self.family}"]
            ways += [rf"{self.family},\s+{self.first}"]
        return rf"(?i:(?:(?:https?://)?orcid\.org/)?(?:{'|'.join(ways)}))"

    @cached_property
    def formal(self) -> str:
        """The surname with a title or an initial."""
        initial = rf"{_spelt(self.words[0][0].upper())}(?:[. -]{{0,2}}[A-Z]){{0,2}}"
        before = rf"(?:{TITLES} (?:{initial}\.? ?)?|{initial}(?:\. ?| ))"
        return rf"{before}(?i:{self.family})"

    @cached_property
    def initials(self) -> str:
        ways = (r"[. -]{0,2}".join(map(_spelt, letters)) for letters in self.letters)
        return "|".join(ways) or "(?!)"

    @cached_property
    def signature(self) -> str:
        first, last = _spelt(self.words[0][0].upper()), _spelt(self.words[-1][0].upper())
        short = rf"{self.first} {last}|{self.family},? {first}(?:\.?[A-Z])?|{self.family}"
        return rf"{self.exact}|{self.formal}|(?:{TITLES} )?(?:{short}|{self.first}|{self.initials})"


def _spelt(words: str) -> str:
    ways = dict.fromkeys([words, unicodedata.normalize("NFD", words), unaccented(words)])
    return "(?:{})".format("|".join(r"\s+".join(map(re.escape, way.split())) for way in ways))


def _patterns_of(people: Iterable[User]) -> list[NamePatterns]:
    people = list(people)
    rows = further_addresses().filter(user__in=[person.pk for person in people if person.pk])
    return [
        NamePatterns(person, tuple(row.email for row in rows if row.user_id == person.pk))
        for person in people
    ]


def found_in(text: str, people: Iterable[User]) -> list[str]:
    """For a warning, so it errs towards finding too much."""
    flat, found = unaccented(text), []
    for patterns in _patterns_of(people):
        person, family = patterns.person, unaccented(patterns.words[-1])
        known = (person.name, *patterns.addresses, person.orcid, *person.affiliations, family)
        long = matching(unaccented(one) for one in known if len(one) > 3).search(flat)
        # “Li” and “He” are words too.
        short = re.search(rf"{START}(?:{patterns.formal}|{patterns.exact}){END}", flat)
        found += [" ".join(match[0].split()) for match in [long or short] if match]
    return found


class Redactor:
    """Takes some people's names and signatures out of what one of them wrote."""

    def __init__(self, people: Iterable[User], mark: str) -> None:
        self.names, self.mark = _patterns_of(people), mark
        # Looking for these first spares most texts the slower patterns.
        clues = (c for n in self.names for c in (n.words[-1], *n.addresses, n.person.orcid))
        self.clues = {unaccented(clue).casefold() for clue in clues if clue}
        self.exact = re.compile(rf"{START}(?:{self._any('exact')}){END}")
        self.formal = re.compile(rf"{START}(?:{self._any('formal')}){END}{CITED}")
        name = rf"(?:{self._any('signature')}|{re.escape(mark)})"
        # What may follow a name: its stop, a bracket, and after a comma a degree, place or date.
        rest = rf"\.?[)\]*_]{{0,3}}(?:(?:,| \|| {DASH}| ?(?=[(\d])){TRAILING})?"
        before = (
            rf"(?:^|{SENTENCE_END}){GAP}(?:{FAREWELL}[,:.!]?{GAP})?(?:{DASH}{GAP})?[(\[*_]{{0,3}}"
        )
        dashed = rf"\s{DASH}{GAP}"
        self.signed = re.compile(rf"(?:{before}|{dashed})(?P<name>{name}{rest}){GAP}$")
        self.taking_leave = re.compile(rf"(?:^|{SENTENCE_END}){GAP}{FAREWELL},{GAP}$")

    def _any(self, way: str) -> str:
        return "|".join(getattr(name, way) for name in self.names) or "(?!)"

    def __call__(self, text: str, author: User | None, about: str = "") -> str:
        """`about` is the item and its applicant, whose own words are never taken for a name."""
        lines = text.rstrip().split("\n")
        for n, line in enumerate(lines):
            is_listed = BULLET.match(line) and any(
                BULLET.match(other) for other in (*lines[n - 1 : n], *lines[n + 1 : n + 2])
            )
            block = [rest.strip() for rest in lines[n + 1 : n + SIGNATURE_LINES + 2]]
            ends = len(block) <= SIGNATURE_LINES and all(map(_is_no_sentence, block))
            tail = len(line) - 3 * SHORT_LINE
            if self.taking_leave.search(line, tail) and ends and any(block):
                lines[n + 1 :] = [self.mark]
            elif not is_listed and (signed := self.signed.search(line, tail)):
                opened = line[: signed.start("name")].rstrip("([*_")
                lines[n] = opened + self.mark
                if n and ends and not opened.strip(" -–—~"):
                    del lines[n + 1 :]
        text = "\n".join(lines)
        folded = unaccented(text).casefold()
        if any(clue in folded for clue in self.clues):
            text = self.exact.sub(self.mark, text)
            text = self.formal.sub(lambda m: m[0] if m[0].split()[-1] in about else self.mark, text)
        return self._own_initials(text, NamePatterns(author), about) if author else text

    def _own_initials(self, text: str, name: NamePatterns, about: str) -> str:
        """The writer's own are taken out in more places: dotted, as a label, or as a last word."""
        for letters in name.letters:
            own = re.escape(letters)
            if letters not in ABBREVIATIONS:
                dotted = r"\. ?".join(map(re.escape, letters))
                text = re.sub(rf"(?<![\w.]){dotted}(?:\.|\b)(?!\w)", self.mark, text)
            casual = rf"(\s{DASH} ?|\n|{FAREWELL},? ){own.lower()}$"
            text = re.sub(casual, rf"\1{self.mark}", text)
            uses = re.findall(rf"{START}{own}{END}", f"{text} {about}")
            label = rf"(?m)(?:^|(?<=[.!?] ))(?:[(\[]{own}[)\]]|{own}(?=:))|(?<=\[){own}(?=:)"
            if len(uses) == len(re.findall(label, text)):
                text = re.sub(label, self.mark, text)
            elif len(uses) == 1 and text.endswith(f" {letters}"):
                body = text.removesuffix(letters)
                text = text if LEADS_ON.search(body[-20:]) else body + self.mark
        return text


def _is_no_sentence(line: str) -> bool:
    is_sentence = len(line.split()) > 2 and line.endswith((".", "?", "!"))
    return len(line) <= SHORT_LINE and not (is_sentence or re.match(r"[-*•]\s|\d[.)]\s", line))
