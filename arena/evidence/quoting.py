"""Finds the quotations in what people write, and the sources that each could be from."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from arena.base.markdown_plain import plain_words
from arena.base.text import one_line
from arena.evidence.identifiers import Mention, mentions
from arena.evidence.quotations import QuotationResult, QuotationTest, key_of

MOST_IN_A_TEXT = 50
# With or without a source.
MOST_IN_MARKS = 300
# Of the sources beside a quotation, so many are tried.
MOST_TRIED = 5
# Fewer are a term in quotation marks, unless they hold a number.
FEWEST_WORDS = 4
IN_MARKS = re.compile(
    r"""“([^“”]{1,5000})” | „([^„“”]{1,5000})[“”] | «([^«»]{1,5000})»
    | (?<![\w"])"([^\s"][^"]{0,5000})"(?!\w)
    | (?<![\w'’)])['‘](\w(?:[^'‘’\n]|(?<=\w)['’](?=\w)){0,2000})['’](?!\w)""",
    re.VERBOSE,
)
IN_A_BLOCK = re.compile(r"(?:^ {0,3}>.*\n?)+", re.MULTILINE)
# Either end of a marked point, which a quotation may straddle.
POINT_MARK = re.compile(r"==(?:\{[\w -]{1,60}\})?")
PUNCTUATION = rf"(?>(?:[\s.,;:*_>—–-]|{POINT_MARK.pattern}){{0,12}})"
# Between a quotation and its source: "(see ", "(Braak 2003, ", or the words of a link.
BRACKETED = re.compile(rf"{PUNCTUATION}(?:\[[^\[\]\n]{{0,60}}\])?[(\[][^()\[\]“”\"\n]{{0,40}}")
BARE = re.compile(PUNCTUATION)
NOTED = re.compile(rf"{PUNCTUATION}(\[\^[^\s\]]{{1,40}}\])")
BETWEEN_QUOTATIONS = re.compile(r",? ?(?:and|or|but|…|\.{3})?(?: that)? ?")
BETWEEN_SOURCES = re.compile(r"[\s,;]*(?:and )?")
# "Contradicts" would introduce somebody else's words.
SAYS = re.compile(
    r"[)\]]?(?::|,?(?: \w+ly)? (?:sa(?:ys?|id)|f(?:inds?|ound)|wr(?:ites?|ote)|puts? it|(?:report"
    r"|show|add|warn|(?:conclud|stat|not|observ|argu|demonstrat|estimat)e?)(?:s|ed)?)"
    r"(?: that)?[:,]?)[\s*_=]{0,6}"
)
ACCORDING_TO = re.compile(r"\b(?:according to|in the words of|to quote|per) \(?\Z", re.IGNORECASE)
# Signs that would otherwise be taken for emphasis, code or a formula.
MARKDOWN = re.compile(r"[*_`$^]|~(?=~)")
NO_SOURCE = "No source stands next to it, and it was not found in those of its paragraph."

Span = tuple[int, int]


@dataclass(frozen=True)
class QuotedWords:
    words: str
    # Its result is kept with the first.
    refs: tuple[str, ...]
    # Where the last of them is named.
    named_at: int = 0
    # If not, they are only the sources of its paragraph, and it may be the other side's words.
    is_attributed: bool = True

    @property
    def ref(self) -> str:
        return self.refs[0]

    @property
    def key(self) -> str:
        return key_of(self.ref, self.words)

    def checked(self, test: QuotationTest) -> QuotationResult:
        """It is refuted only if it is attributed, and every source refutes it."""
        results = []
        for ref in self.refs:
            results.append(result := replace(test(ref, self.words), key=self.key))
            if result.is_found:
                return replace(result, source=ref * (ref != self.ref))
        if self.is_attributed:
            return next((result for result in results if result.is_unchecked), results[0])
        is_awaited = any(result.is_awaited for result in results)
        return QuotationResult(self.key, reason=NO_SOURCE, is_awaited=is_awaited, words=self.words)


def as_prose(words: str, label: str, locator: str) -> str:
    """A passage, as it is written into a text so that it is read back the same."""
    escaped = MARKDOWN.sub(r"\\\g<0>", re.sub("[“”]", "'", words))
    return f"“{escaped}” {label}{f' ({locator})' * bool(locator)}"


@lru_cache(maxsize=256)
def quotations_in(text: str) -> tuple[QuotedWords, ...]:
    """Words in quotation marks, or set off as a block, in or beside a paragraph that cites."""
    spans = dict(sorted(islice(_quoted(text), MOST_IN_MARKS)))
    every, ordered, found = list(mentions(text)) if spans else [], list(spans), []
    inside = {one for start, end in spans for one in _between(every, start + 1, end)}
    named = [one for one in every if one not in inside]
    for number, span in enumerate(ordered if named else []):
        own = _after(text, _end_of_run(text, ordered[number:]), named)
        own = own or _before(text, span[0], named)
        sources = (own or _in_paragraph(text, span, named))[:MOST_TRIED]
        words = one_line(plain_words(POINT_MARK.sub("", spans[span]))) if sources else ""
        has_number = bool(own) and any(map(str.isdigit, words))
        if has_number or len(words.split()) >= FEWEST_WORDS:
            refs = tuple(dict.fromkeys(one.identifier.ref for one in sources))
            found.append(QuotedWords(words, refs, sources[-1 if own else 0].start, bool(own)))
    return tuple(found[: MOST_IN_A_TEXT + 1])


def why_too_many(text: str) -> str | None:
    """So that none can hide behind the rest."""
    if len(list(islice(_quoted(text), MOST_IN_MARKS + 1))) > MOST_IN_MARKS:
        return f"This has more than {MOST_IN_MARKS} phrases in quotation marks, which is the limit."
    if len(quotations_in(text)) > MOST_IN_A_TEXT:
        return f"This has more than {MOST_IN_A_TEXT} quotations, which is the limit."
    return None


def _quoted(text: str) -> Iterator[tuple[Span, str]]:
    phrases = (m for m in IN_MARKS.finditer(text) if "\n\n" not in m[0] and len(m[0].split()) > 1)
    in_marks = list(islice(phrases, MOST_IN_MARKS + 1))
    yield from ((m.span(), m[m.lastindex or 0]) for m in in_marks)
    for block in IN_A_BLOCK.finditer(text):
        start, end = block.span()
        # Its source often ends it, where a trial's number would be among its words.
        for last in list(mentions(block[0]))[-1:]:
            if last.identifier.kind != "nct" and not re.search(r"\w{3} \w", block[0][last.end :]):
                end = start + last.start
        written = re.sub(r"(?m)^ {0,3}> ?", "", text[start:end]).rstrip(" \n([—–-")
        inside = (len(m[0]) for m in in_marks if start <= m.start() < end)
        if max(inside, default=0) < len(written) - 4:  # Or it is in marks too, and was just given.
            yield (start, end), written


def _between(named: list[Mention], start: int, end: int) -> list[Mention]:
    low, high = (bisect_left(named, edge, key=lambda one: one.start) for edge in (start, end))
    return named[low:high]


def _end_of_run(text: str, spans: list[Span]) -> int:
    """In “one” and “two” (PMID 1), both have that source."""
    end = spans[0][1]
    for start, later_end in spans[1:]:
        if start < end or not BETWEEN_QUOTATIONS.fullmatch(text, end, start):
            break
        end = later_end
    return end


def _after(text: str, end: int, named: list[Mention]) -> list[Mention]:
    if noted := NOTED.match(text, end):
        return _in_note(text, noted[1], named)
    group: list[Mention] = []
    for one in _between(named, end, len(text))[:MOST_TRIED]:
        if group and not BETWEEN_SOURCES.fullmatch(text, group[-1].end, one.start):
            break
        group.append(one)
    if not group or BRACKETED.fullmatch(text, end, group[0].start):
        return group
    # In “…”; PMID 1 says otherwise, it is the subject of what follows.
    is_apart = re.search(r"[.;,\n]\s*\Z", text[max(end - 2, 0) : group[0].start].replace("”", ""))
    goes_on = re.match(r"[:,]? +\w", text[group[-1].end : group[-1].end + 3])
    return group if BARE.fullmatch(text, end, group[0].start) and not (is_apart and goes_on) else []


def _before(text: str, start: int, named: list[Mention]) -> list[Mention]:
    for one in _between(named, 0, start)[-1:]:
        is_led = ACCORDING_TO.search(text[max(one.start - 20, 0) : one.start])
        if SAYS.fullmatch(text, one.end, start) or (is_led and start - one.end <= 6):
            return [one]
    return []


def _in_note(text: str, mark: str, named: list[Mention]) -> list[Mention]:
    note = re.search(rf"^{re.escape(mark)}:.*", text, re.MULTILINE)
    return _between(named, *note.span()) if note else []


def _in_paragraph(text: str, span: Span, named: list[Mention]) -> list[Mention]:
    """The nearest first."""
    start, end = text.rfind("\n\n", 0, span[0]), text.find("\n\n", span[1] - 1)
    within = _between(named, start + 1, span[0])[-MOST_TRIED:]
    within += _between(named, span[1], len(text) if end < 0 else end)[:MOST_TRIED]
    return sorted(within, key=lambda one: min(abs(one.start - edge) for edge in span))
