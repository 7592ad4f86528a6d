"""The one validator of a Markdown ballot, for the site, the API and `crux lint-ballot`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from arena.base.text import shorten
from arena.catalogue.fields.ballot_text import EMPHASIS, INVISIBLE, ParsedBallot

SENTINEL = "COUNCIL-BALLOT-COMPLETE"
MOST_SHOWN = 30
# Any file may be listed as read, whatever it is called.
A_PATH = re.compile(r"(?<!\S)\S{0,300}[./\\]\w\S*")
ENGINES = ("Claude", "Codex", "Cursor", "Gemini")
WORK = (
    r"(?:candidate|submission|proposal|draft|entry|solution|design|answer|plan|code|work|patch"
    r"|implementation|approach|version)"
)
THIS = r"(?:this|that|it|these|(?:the\s+)?candidate|(?-i:[A-Z])\b)"
WHICH = r"(?:first|second|third|fourth|fifth|sixth|last|other|former|latter|\d(?:st|nd|rd|th))"
# "In this design the mistake is mine" claims no design.
NO_APOLOGY = "".join(
    rf"(?<!{word} is)(?<!{word} was)"
    for word in ("mistake", "error", "fault", "emphasis", "confusion", "opinion", "guess")
)
CLAIMS = re.compile(
    r"(?<!\bif )(?<!\bhad )(?<!\bwish )\b(?:I|we)(?:['’]ve| have| had)?"
    r"(?: (?:also|actually|myself|originally|personally))? (?:co-?)?"
    r"(?:wrote|written|authored|drafted|submitted|proposed|designed|built|created|implemented"
    r"|produced|generated)\s+"
    rf"(?!(?:this|that|these) (?:ballot|review|critique|verdict|note|test|script|check))"
    rf"(?:{THIS}\b(?! and (?:ran|tested)| locally)|the {WORK} (?:above|below|here)\b"
    rf"|the {WHICH}(?: (?:{WORK}|one)\b|(?=[.,;!]|$)))"
    r"|\bI(?: am|['’]m) the one who (?:wrote|authored|drafted|submitted)\b"
    r"|\b(?:unlike|than|like) mine\b|(?:^|(?<=[.!?] ))mine (?:is|was|has|does|uses)\b"
    rf"|\b{WORK}(?: \w{{1,2}})?,? (?:that |which )?(?:I|we) (?:wrote|authored|drafted|submitted)\b"
    r"|\b(?:my|our) own (?:candidate|submission|proposal|draft|entry|solution|design|answer|plan"
    r"|code|work|patch|implementation|approach)\b"
    r"|\b(?:my|our) (?:candidate|submission|proposal|draft|entry|solution|design|implementation)\b"
    r"(?!:| (?:for|review|question|concern|preference|is to|would be|here|goals?|principles?"
    r"|constraints?|timeline)\b)"
    rf"|\b(?:this|that|these|those|it|both|which|one|option|{WHICH}|{WORK}s?|(?-i:[A-Z]))"
    r"(?: (?!(?:but|and|so|though)\b)[\w-]{1,20}){0,4}?(?: is| was| are| were|['’]s)"
    rf"{NO_APOLOGY}(?: also| in fact| \w{{2,12}}ly)? (?:mine|ours|my (?:own )?work)\b"
    r"|\bI(?: am|['’]m| was) (?:the|its|an?) (?:co-?)?author\b"
    r"|\bas (?:the|its) author(?: of [\w ]{1,30})?, I\b"
    r"|\b(?:written|authored|drafted|submitted) by (?:me|us)\b",
    re.I,
)
# A name that is also an ordinary word counts where it is plainly used as a name.
ORDINARY = {"cursor"}
AS_A_THING = re.compile(
    r"[\s-]+(?:based|pagination|paging|position|movement|handling|state|objects?|leaks?|keys?"
    r"|tokens?|encoding|logic|semantics|values?|class|invalidation|iteration|api|offset|reuse"
    r"|is (?:never|not) (?:closed|released|reset))\b|\(|\.\w",
    re.I,
)
A_THING_BEFORE = re.compile(
    r"\b(?:database|db|sql|server-side|mouse|text|pagination|returns|an?) $", re.I
)
AS_AN_AUTHOR = re.compile(
    r"(?:['’]s)? (?:wrote|authored|generated|drafted|agent|model|style|output|candidate)\b"
)
BY = re.compile(
    r"\b(?:(?:written|authored|generated|drafted|made) by|(?:reads|sounds) like|this is from) $"
)
AGENT_PART = re.compile(
    r"\d\w*|agent|cli|bot|ai|worker|judge|composer|auto|reviewer|member|engine|model|[a-z]", re.I
)
# What a name is joined to in a handle, as in "teamcursor" or "llamabot".
HANDLE_PART = re.compile(
    r"(?:team|my|our|the|mr|dr|ask|use|agent|bot|cli|ai|dev|code|coder|worker|judge|reviewer"
    r"|member|engine|model|fan|user|pro|max|mini){0,2}"
)
# The few ordinary words that hold an engine's name.
NOT_HANDLES = re.compile(
    r"claude(?:tte|l|tite)s?|codexes|(?:bi|tri|quadri)gemini|gemini(?:vir\w+|n|ds?|ans?|s)"
)


@dataclass(frozen=True)
class LintFinding:
    rule: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.rule}: line {self.line}: {self.message}"


def lint(
    text: str,
    *,
    required: Sequence[str] = (),
    engines: Sequence[str] = ENGINES,
    people: Sequence[str] = (),
    sentinel: str = SENTINEL,
    candidates: Sequence[str] = (),
) -> list[LintFinding]:
    """`candidates` are the labels that must each have a score, where those are known."""
    ballot = ParsedBallot(text)
    listed = {number for number, _ in ballot.listed}
    critique = [
        "" if line.strip() == sentinel else A_PATH.sub("input", line) if n in listed else line
        for n, line in enumerate(ballot.lines, 1)
    ]
    found = [
        *leaks(critique, engines, people, innocent=required),
        *_unread(ballot, required),
        *_unscored(ballot, candidates),
        *_unfinished(ballot, sentinel),
    ]
    return sorted(found, key=lambda finding: finding.line)


def for_repair(findings: Sequence[LintFinding], text: str) -> str:
    """With the start of each line, since someone who filled in a form has seen no numbers."""
    lines = text.split("\n")

    def said(finding: LintFinding) -> str:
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
) -> Iterator[LintFinding]:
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
                yield LintFinding("authorship-leak", number, f"it names {name}")
        claim = CLAIMS.search(EMPHASIS.sub("", f"{plain} {following}")) if first_person else None
        if claim and claim.start() < len(EMPHASIS.sub("", plain)):
            yield LintFinding("authorship-leak", number, f"“{claim[0]}” claims authorship")


def _names(line: str, name: str, *, is_engine: bool) -> bool:
    words = r"[\s_-]*".join(map(re.escape, name.split()))
    for match in re.finditer(words, line, re.I) if words else []:
        before, after = line[max(match.start() - 40, 0) : match.start()], line[match.end() :][:40]
        # In "myClaudeAgent", a change of case is a break between words.
        starts = not before[-1:].isalpha() or (before[-1].islower() and match[0][0].isupper())
        ends = not after[:1].isalpha() or (after[0].isupper() and match[0][-1].islower())
        if not (starts and ends):
            if is_engine and _is_in_a_handle(match[0], before, after):
                return True
            continue
        if is_engine and name.casefold() in ORDINARY:
            if _is_a_name(match[0], before, after):
                return True
        elif is_engine or " " in name or not match[0].islower() or name.islower():
            return True
    return False


def _is_in_a_handle(word: str, before: str, after: str) -> bool:
    """Any other engine's name may be part of many words, as "opus" is of "octopus"."""
    name = word.casefold()
    head = re.split(r"[^a-z]", before.casefold())[-1]
    tail = re.split(r"[^a-z]", after.casefold())[0]
    if name.capitalize() in ENGINES and name not in ORDINARY:
        return not NOT_HANDLES.fullmatch(head + name + tail)
    is_a_variable = name in ORDINARY and head in ("my", "the", "use") and not tail
    return not is_a_variable and all(map(HANDLE_PART.fullmatch, (head, tail)))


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


def _whole(path: str, *, in_any_folder: bool = False) -> re.Pattern[str]:
    """It may have a line number, or end a sentence. It may not be part of a longer name."""
    parts = re.split(r"[/\\]", unicodedata.normalize("NFKC", path).strip().removeprefix("./"))
    plain = r"[/\\]".join(map(re.escape, parts))
    start = r"(?<![\w.~@+-])" if in_any_folder else r"(?<![\w./\\~@+-])"
    return re.compile(rf"{start}_{{0,2}}(?:\./)?{plain}(?![^\W_]|[/\\~@+]|[._-]+[^\W_])")


def _unread(ballot: ParsedBallot, required: Sequence[str]) -> Iterator[LintFinding]:
    """One listed path stands for one input: the longest that it ends with."""
    listed, text = ballot.listed, "\n".join(ballot.read()).replace("\\_", "_")
    where = "under “Inputs read”" if listed else "in an “Inputs read” section before the verdicts"
    wanted, times = [path.removeprefix("./") for path in required], {}
    for path in sorted(set(wanted), key=len, reverse=True):
        text, times[path] = _whole(path, in_any_folder=True).subn(" ", text)
    for path in dict.fromkeys(wanted):
        if not times[path]:
            line = listed[0][0] if listed else 1
            yield LintFinding("unread-required-input", line, f"{path} is not listed {where}")


def _unscored(ballot: ParsedBallot, candidates: Sequence[str]) -> Iterator[LintFinding]:
    starts = {section.label: section.start for section in reversed(ballot.verdicts)}
    for label in dict.fromkeys([*candidates, *reversed(starts)]):
        if label not in starts:
            message = f"there is no “## Candidate {label}” section"
            yield LintFinding("missing-score", len(ballot.lines), message)
        elif label not in ballot.scores:
            message = f"Candidate {label} has no “Score: N” with a number"
            yield LintFinding("missing-score", starts[label], message)
    if not (starts or candidates):
        yield LintFinding(
            "missing-score", 1, "there is no “## Candidate X” section, and so no score"
        )


def _unfinished(ballot: ParsedBallot, sentinel: str) -> Iterator[LintFinding]:
    filled = [(n, line.strip()) for n, line in enumerate(ballot.lines, 1) if line.strip()]
    number, last = filled[-1] if filled else (1, "")
    if last != unicodedata.normalize("NFKC", sentinel).strip():
        yield LintFinding("missing-sentinel", number, f"the last line is not {sentinel}")
