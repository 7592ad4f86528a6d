"""Keeps a line that only looks like Markdown as it was typed: `>50%`, `# of patients`, `- 5 °C`.

The parser's rules for blocks read a line's first character, and a table's bars. So those that are
not meant as marks are hidden behind stand-ins while blocks are found, and put back straight after.
That way nothing here needs to know what is code, or a formula.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

# Unicode sets these aside for a program's own use.
AS_TYPED, BULLET, BAR = "\ufdd0", "\ufdd1", "\ufdd2"
BULLETS = "•◦▪▫‣●○■∙\uf0b7"
NUMBER = r"[-+−±~≈$€£]?\.?\d"
LINE = re.compile(r"(?P<quotes>(?:[ \t]*>+(?: |$))*)(?P<indent>[ \t]*)(?P<rest>.*)", re.DOTALL)
ITEM = re.compile(rf"(?:(?P<sign>[-+*])|(?P<number>\d{{1,9}})[.)])(?:[ \t]+|$)|[{BULLETS}][ \t]*")
QUANTITY = re.compile(rf"(?!\d+[.)] ){NUMBER}")
SIGNED = re.compile(rf">[^ ]|[-+*>] +{NUMBER}|[-+*>]$|(?!1[.)] )\d+[.)](?: |$)")
FOOTNOTE_TO_A_TABLE = re.compile(rf"[pP] ?[<=>≤]|{NUMBER}")
NUMBER_SIGN = re.compile(
    r"#+\s*$|#[ \t]+(?:[a-z]+\b|Of\b|OF\b|[=:<>]|\d+(?![\d.)])|.{1,80}[:=] ?\d)"
)
DEFINITION = re.compile(r"\[(?!\^)([^\]]{0,1000})(?:\]:[ \t]*(<?(?:https?://|mailto:))?|$)")
LABEL = re.compile(r"(\]?)\[([^\[\]]{1,200})(?=\](?!:))")
DISPLAY = re.compile(r"\$\$|(?<!\\)\\[\[\]]|\\begin\{|\\end\{")
UNDER_A_HEADER = re.compile(r"(?=.*\|)\|?(?: *:?-+:? *(?:\||$))+ *")
FORMULA = re.compile(r"\$(?=[^\s)])[^$]{1,300}(?<=[^\s(])\$(?!\d)|\\\(.{1,300}?\\\)")
CODE = re.compile(r"`[^`]{1,300}`")
PLAIN_BAR = re.compile(r"(?<!\\)\|")


def lines_as_typed(parser: MarkdownIt) -> None:
    """A plugin."""
    parser.core.ruler.before("block", "hide_marks", _hide_marks)
    parser.core.ruler.after("block", "restore_marks", _restore_marks)


@dataclass
class MarkdownLine:
    quotes: str
    indent: str
    rest: str

    def __post_init__(self) -> None:
        self.item = ITEM.match(self.rest)

    @property
    def marker(self) -> tuple[str, str, str]:
        """The same for the items of one list."""
        return self.quotes, self.indent, (self.item["sign"] or "1") if self.item else ""

    def keep(self) -> None:
        self.rest = AS_TYPED + self.rest


def _hide_marks(state: StateCore) -> None:
    if state.inlineMode:
        return
    source = re.sub(f"[{AS_TYPED}-{BAR}]", "\ufffd", state.src)
    lines = list(_split(source))
    # "[1]" alone is a citation, and stays one.
    used = {name.casefold() for after, name in LABEL.findall(source) if after or not name.isdigit()}
    _keep_bars(lines)
    for passage in _passages(lines):
        markers, in_formula = Counter(line.marker for line in passage), False
        for line in passage:
            if in_formula and not line.rest.startswith(("$$", "`", "~")) and line.rest:
                line.keep()
            elif line.item and line.rest[0] in BULLETS and line.rest[line.item.end() :]:
                line.rest = f"* {BULLET}{line.rest}"
            elif _is_no_item(line, markers) or _is_no_mark(line.rest, used):
                line.keep()
            elif line.item and _starts_with_a_sign(words := line.rest[line.item.end() :]):
                line.rest = line.item[0] + AS_TYPED + words
            for mark in DISPLAY.findall(line.rest):
                in_formula = not in_formula if mark == "$$" else mark in ("\\[", "\\begin{")
            in_formula = in_formula and bool(line.rest) and not line.rest.startswith("```")
    state.src = "\n".join(line.quotes + line.indent + line.rest for line in lines)


def _split(source: str) -> Iterator[MarkdownLine]:
    """Before a number, ">" is "more than", unless the line goes on with a quotation."""
    quoting = False
    for typed in source.split("\n"):
        parts = LINE.fullmatch(typed)
        assert parts
        line = MarkdownLine(*parts.groups())
        if line.quotes and not quoting and (QUANTITY.match(line.rest) or not line.rest):
            rest = typed.lstrip(" \t")
            line = MarkdownLine("", typed.removesuffix(rest), rest)
        quoting = bool(line.quotes)
        yield line


def _passages(lines: list[MarkdownLine]) -> Iterator[list[MarkdownLine]]:
    """Each starts with a new paragraph, so no list runs from one into the next."""
    start = 0
    for number, line in enumerate(lines):
        if number and line.rest and not (lines[number - 1].rest or line.indent or line.item):
            yield lines[start:number]
            start = number
    yield lines[start:]


def _is_no_item(line: MarkdownLine, markers: Counter[tuple[str, str, str]]) -> bool:
    if not line.item:
        return False
    words, is_alone = line.rest[line.item.end() :], markers[line.marker] == 1
    if not words:
        return True
    if number := line.item["number"]:
        return len(number) > 3 or (is_alone and int(number) != 1)
    if line.item["sign"] == "*":
        return is_alone and bool(FOOTNOTE_TO_A_TABLE.match(words))
    is_for_and_against = all(markers[line.quotes, line.indent, sign] for sign in "+-")
    return is_for_and_against or (is_alone and bool(QUANTITY.match(words)))


def _is_no_mark(rest: str, used: set[str]) -> bool:
    """A link's definition is not shown, so it must be a link, and be used, and only once."""
    if defined := DEFINITION.match(rest):
        is_a_link = bool(defined[2]) and defined[1].casefold() in used
        used -= {defined[1].casefold()} if is_a_link else set()
        return not is_a_link
    return rest.startswith(">") or bool(NUMBER_SIGN.match(rest))


def _starts_with_a_sign(words: str) -> bool:
    """As the words of the item "- >50% responded" do."""
    return bool(SIGNED.match(words) or NUMBER_SIGN.match(words) or DEFINITION.match(words))


def _keep_bars(lines: list[MarkdownLine]) -> None:
    """The parser splits a row at every bar, and drops the cells that its header lacks."""
    columns = 0
    for line, following in zip(lines, [*lines[1:], MarkdownLine("", "", "")], strict=True):
        if not columns and "|" in line.rest and UNDER_A_HEADER.fullmatch(following.rest):
            columns = len(_inner_bars(following.rest)) + 1
        columns *= bool(line.rest)
        if columns:
            line.rest = _within(columns, line.rest)


def _within(columns: int, row: str) -> str:
    row = FORMULA.sub(lambda found: found[0].replace("\\|", f"\\{BAR}"), row)
    for pattern in (FORMULA, CODE):
        if len(_inner_bars(row)) >= columns:
            row = pattern.sub(lambda found: PLAIN_BAR.sub(BAR, found[0]), row)
    surplus = set(_inner_bars(row)[columns - 1 :])
    return "".join(BAR if at in surplus else mark for at, mark in enumerate(row))


def _inner_bars(row: str) -> list[int]:
    edges = (0, len(row.rstrip()) - 1)
    return [bar.start() for bar in PLAIN_BAR.finditer(row) if bar.start() not in edges]


def _restore_marks(state: StateCore) -> None:
    for token in state.tokens:
        if token.content:
            content = token.content.replace(f"* {BULLET}", "").replace(AS_TYPED, "")
            token.content = re.sub(f"{BULLET}.[ \t]*", "", content).replace(BAR, "|")
