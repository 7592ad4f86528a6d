"""The one validator of a Markdown ballot, for the site, the API and `crux lint-ballot`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from markdown_it import MarkdownIt

from arena.base.text import shorten

SENTINEL = "COUNCIL-BALLOT-COMPLETE"
MOST_SHOWN = 30
ENGINES = ("Claude", "Codex", "Cursor", "Gemini")
MARKDOWN = MarkdownIt("commonmark", {"html": False})
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
EMPHASIS = re.compile(r"[*`]|(?<![^\W_])_+|_+(?![^\W_])")
ORNAMENT = r"[\W_]*(?:\d{1,2}(?:\.\d{1,2})*[.)]?\s+)?"
INPUTS = re.compile(ORNAMENT + r"inputs?[\s-]+read\b", re.I)
CANDIDATE = re.compile(
    ORNAMENT + r"(?i:(?:(?:verdict|review|critique)(?: of| on| for)?\W{1,3})?candidate)[\s:#-]+"
    r"((?:[A-Z]{1,2}|\d{1,3}|[a-z](?=\s*(?:$|[^\w\s])))(?![\w'’])|[A-Z][a-z]+(?=\s*(?:$|[^\w\s])))"
)
# Words that follow "Candidate" in the title of an extra section.
NOT_LABELS = re.compile(r"(Comparison|Rank|Summar|Score|Overview|Note|List|Review|Order|Table)\w*")
COMPARISON = re.compile(r"\s*(?:vs\.?|versus|and|&)\s+(?:candidate\s+)?\w{1,2}\b", re.I)
NUMBER = r"(?P<score>[-+]?\d{1,6}(?:[.,]\d{1,6})?)(?![\w.,]?\d|\w|\s?[-–]\s?\d{1,3}\s*(?:$|/))"
SCORE = re.compile(
    r"(?:^[\W\d]{0,12}?(?:(?:overall|final|total|my)\s+)?|(?<=[|(,;.—–-])\s*)score"
    r"(?:\s*\([^)]{0,20}\))?\s*(?:[:=|—–]|-(?=\s))?\s*" + NUMBER,
    re.I,
)
BARE_SCORE = re.compile(r"\W*score\W*", re.I)
WORK = (
    r"(?:candidate|submission|proposal|draft|entry|solution|design|answer|plan|code|work|patch"
    r"|implementation|approach|version)"
)
THIS = r"(?:this|that|it|these|(?:the\s+)?candidate|(?-i:[A-Z])\b)"
CLAIMS = re.compile(
    r"(?<!\bif )(?<!\bhad )(?<!\bwish )\b(?:I|we)(?:['’]ve| have| had)?"
    r"(?: (?:also|actually|myself|originally|personally))? (?:co-?)?"
    r"(?:wrote|written|authored|drafted|submitted|proposed|designed|built|created|implemented"
    r"|produced|generated)\s+"
    rf"(?!(?:this|that|these) (?:ballot|review|critique|verdict|note|test|script|check)){THIS}\b"
    rf"|\b{WORK}(?: \w{{1,2}})?,? (?:that |which )?(?:I|we) (?:wrote|authored|drafted|submitted)\b"
    r"|\b(?:my|our) own (?:candidate|submission|proposal|draft|entry|solution|design|answer|plan"
    r"|code|work|patch|implementation|approach)\b"
    r"|\b(?:my|our) (?:candidate|submission|proposal|draft|entry|solution|design|implementation)\b"
    r"(?! (?:for|review|question|concern|preference|is to|would be|here)\b)"
    rf"|\b(?:this(?: one| {WORK})?|it|candidate \w{{1,2}}|(?-i:[A-Z]))"
    r"(?: is| was|['’]s) (?:mine|ours)\b"
    r"|\bI(?: am|['’]m| was) (?:the|its|an?) (?:co-?)?author\b"
    r"|\bas (?:the|its) author(?: of [\w ]{1,30})?, I\b"
    r"|\b(?:written|authored|drafted|submitted) by (?:me|us)\b",
    re.I,
)
# A name that is also an ordinary word counts where it is plainly used as a name.
ORDINARY = {"cursor"}
AS_A_THING = re.compile(
    r"[\s-]+(?:based|pagination|paging|position|movement|handling|state|objects?|leaks?|keys?"
    r"|tokens?|encoding|logic|semantics|values?|class|invalidation|iteration|api|offset)\b|\(|\.\w",
    re.I,
)
A_THING_BEFORE = re.compile(r"\b(?:database|db|sql|server-side|mouse|text|pagination|an?) $", re.I)
AS_AN_AUTHOR = re.compile(
    r"(?:['’]s)? (?:wrote|authored|generated|drafted|agent|model|style|output|candidate)\b"
)
BY = re.compile(r"\b(?:(?:written|authored|generated|drafted|made) by|(?:reads|sounds) like) $")
AGENT_PART = re.compile(
    r"\d\w*|agent|cli|bot|ai|worker|judge|composer|auto|reviewer|member|engine|model|[a-z]", re.I
)


@dataclass(frozen=True)
class Finding:
    rule: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.rule}: line {self.line}: {self.message}"


@dataclass
class Section:
    """Lines count from 1. `label` is a candidate's, or empty for the inputs."""

    label: str
    level: int
    start: int
    end: int = 0


class Ballot:
    def __init__(self, text: str) -> None:
        seen = INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
        self.lines = re.split(r"\r\n?|\n", seen)
        self.quoted: set[int] = set()
        self.sections = self._sections()

    @cached_property
    def verdicts(self) -> list[Section]:
        return [section for section in self.sections if section.label]

    @cached_property
    def scores(self) -> dict[str, tuple[Fraction, int]]:
        """Each candidate's first score, and its line."""
        found: dict[str, tuple[Fraction, int]] = {}
        for section in self.verdicts:
            before = ""
            for number, line in self.within(section):
                plain = EMPHASIS.sub("", line).strip()[:2000]
                if number in self.quoted or not plain:
                    continue
                if match := SCORE.search(f"Score: {plain}" if before else plain):
                    score = Fraction(match["score"].replace(",", "."))
                    found.setdefault(section.label, (score, number))
                before = plain if BARE_SCORE.fullmatch(plain) else ""
        return found

    @property
    def listed(self) -> list[tuple[int, str]]:
        """The lines of the inputs section, where it comes before the first verdict."""
        first = self.verdicts[0].start if self.verdicts else len(self.lines) + 1
        early = (s for s in self.sections if not s.label and s.start < first)
        return [line for section in early for line in self.within(section)]

    @property
    def critiques(self) -> str:
        return "\n".join(line for section in self.verdicts for _, line in self.within(section))

    def within(self, section: Section) -> list[tuple[int, str]]:
        return list(enumerate(self.lines[section.start - 1 : section.end], section.start))

    def _sections(self) -> list[Section]:
        sections: list[Section] = []
        current = None
        for number, level, title in self._headings():
            label = _label(title)
            if current and (label is not None or level <= current.level):
                current.end, current = number - 1, None
            if label is not None:
                sections.append(current := Section(label, level, number, len(self.lines)))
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
            if loose and number not in found and _label(loose[2] or loose[3]) is not None:
                found[number] = (len(loose[1]) if loose[1] else 7, loose[2] or loose[3])
        if any(level < 7 and _label(title) for level, title in found.values()):
            found = {
                n: heading
                for n, heading in found.items()
                if heading[0] < 7 or not _label(heading[1])
            }
        return [(n, *found[n]) for n in sorted(found) if n not in self.quoted]


def _label(title: str) -> str | None:
    plain = EMPHASIS.sub("", title[:300]).strip()
    if INPUTS.match(plain):
        return ""
    named = CANDIDATE.match(plain)
    if not named or NOT_LABELS.fullmatch(named[1]) or COMPARISON.match(plain, named.end()):
        return None
    return named[1].upper() if len(named[1]) < 3 else named[1]


def lint(
    text: str,
    *,
    required: Sequence[str] = (),
    engines: Sequence[str] = ENGINES,
    people: Sequence[str] = (),
    sentinel: str = SENTINEL,
    candidates: Sequence[str] = (),
) -> list[Finding]:
    """`candidates` are the labels that must each have a score, where those are known."""
    ballot = Ballot(text)
    listed = {number for number, _ in ballot.listed}
    critique = [
        "" if n in listed or line.strip() == sentinel else line
        for n, line in enumerate(ballot.lines, 1)
    ]
    found = [
        *leaks(critique, engines, people, innocent=required),
        *_unread(ballot, required),
        *_unscored(ballot, candidates),
        *_unfinished(ballot, sentinel),
    ]
    return sorted(found, key=lambda finding: finding.line)


def for_repair(findings: Sequence[Finding], text: str) -> str:
    """With the start of each line, since someone who filled in a form has seen no numbers."""
    lines = text.split("\n")

    def said(finding: Finding) -> str:
        line = lines[finding.line - 1].strip() if finding.rule == "authorship-leak" else ""
        return f"{finding}{f' (“{shorten(line)}”)' if line else ''}."

    return "\n".join(map(said, findings[:MOST_SHOWN]))


def off_topic(engines: Sequence[str], topic: str) -> list[str]:
    """A council about an engine must be able to name it."""
    return [engine for engine in engines if not _names(topic, engine, is_engine=True)]


def leaks(
    lines: Sequence[str],
    engines: Sequence[str],
    people: Sequence[str],
    *,
    innocent: Iterable[str] = (),
    first_person: bool = True,
) -> Iterator[Finding]:
    """A required input may be cited, whatever it is called."""
    paths = [_whole(path) for path in innocent]
    for number, written in enumerate(lines, 1):
        line = INVISIBLE.sub("", written)
        for path in paths:
            line = path.sub("input", line)
        plain = " ".join(re.sub(r"[*`]", "", line).replace("’", "'").split())
        following = " ".join(lines[number].split()[:12]) if number < len(lines) else ""
        for name in dict.fromkeys([*engines, *people]):
            if _names(plain, name, is_engine=name in engines):
                yield Finding("authorship-leak", number, f"it names {name}")
        claim = CLAIMS.search(EMPHASIS.sub("", f"{plain} {following}")) if first_person else None
        if claim and claim.start() < len(EMPHASIS.sub("", plain)):
            yield Finding("authorship-leak", number, f"“{claim[0]}” claims authorship")


def _names(line: str, name: str, *, is_engine: bool) -> bool:
    words = r"[\s_-]*".join(map(re.escape, name.split()))
    for match in re.finditer(words, line, re.I) if words else []:
        before, after = line[max(match.start() - 40, 0) : match.start()], line[match.end() :][:40]
        # In "myClaudeAgent", a change of case is a break between words.
        starts = not before[-1:].isalpha() or (before[-1].islower() and match[0][0].isupper())
        ends = not after[:1].isalpha() or (after[0].isupper() and match[0][-1].islower())
        if not (starts and ends):
            continue
        if is_engine and name.casefold() in ORDINARY:
            if _is_a_name(match[0], before, after):
                return True
        elif is_engine or " " in name or not match[0].islower() or name.islower():
            return True
    return False


def _is_a_name(word: str, before: str, after: str) -> bool:
    joined = re.findall(r"([^\W_]+)[-_]$", before) + re.findall(r"^[-_]?([^\W_]+)", after)
    if any(AGENT_PART.fullmatch(part) for part in joined):
        return True
    if AS_A_THING.match(after) or A_THING_BEFORE.search(before):
        return False
    if word.islower() or before[-1:].isalpha() or after[:1].isalpha():
        article = re.search(r"\bthe $", before, re.I) and not after.startswith(" agent")
        return bool(BY.search(before) or (AS_AN_AUTHOR.match(after) and not article))
    return True


def _whole(path: str) -> re.Pattern[str]:
    """It may have a line number, or end a sentence. It may not be part of a longer path."""
    plain = re.escape(unicodedata.normalize("NFKC", path).strip().removeprefix("./"))
    return re.compile(rf"(?<![\w./\\~@+-])_{{0,2}}(?:\./)?{plain}(?![^\W_]|[/\\~@+]|[._-]+[^\W_])")


def _unread(ballot: Ballot, required: Sequence[str]) -> Iterator[Finding]:
    listed = ballot.listed
    # An unticked box says that it was not read.
    read = (line for _, line in listed if not re.match(r"\s*[-*+]\s+\[ \]", line))
    text = "\n".join(read).replace("\\_", "_")
    where = "under “Inputs read”" if listed else "in an “Inputs read” section before the verdicts"
    for path in dict.fromkeys(required):
        if not _whole(path).search(text):
            line = listed[0][0] if listed else 1
            yield Finding("unread-required-input", line, f"{path} is not listed {where}")


def _unscored(ballot: Ballot, candidates: Sequence[str]) -> Iterator[Finding]:
    starts = {section.label: section.start for section in reversed(ballot.verdicts)}
    for label in dict.fromkeys([*candidates, *reversed(starts)]):
        if label not in starts:
            message = f"there is no “## Candidate {label}” section"
            yield Finding("missing-score", len(ballot.lines), message)
        elif label not in ballot.scores:
            message = f"Candidate {label} has no “Score: N” with a number"
            yield Finding("missing-score", starts[label], message)
    if not (starts or candidates):
        yield Finding("missing-score", 1, "there is no “## Candidate X” section, and so no score")


def _unfinished(ballot: Ballot, sentinel: str) -> Iterator[Finding]:
    filled = [(n, line.strip()) for n, line in enumerate(ballot.lines, 1) if line.strip()]
    number, last = filled[-1] if filled else (1, "")
    if last != unicodedata.normalize("NFKC", sentinel).strip():
        yield Finding("missing-sentinel", number, f"the last line is not {sentinel}")
