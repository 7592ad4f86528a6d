"""Users' prose as safe HTML: Markdown with LaTeX maths, and no HTML or images of their own."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import nh3
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import dollarmath_plugin, math_inline_dollar

from arena.base.markdown_limits import TooCostly, in_proportion
from arena.base.maths import mathml

# A quotation is one level, and a list two. The parser drops whatever lies deeper.
MOST_DEPTH = 40
TOO_DEEP = "This is nested too deeply to lay out, so it is shown as it was typed."
TOO_COSTLY = (
    "This would take too long to lay out, so it is shown as it was typed. "
    "Look for a faulty table, an unclosed $$, or a long link that is used many times."
)

BARE_ADDRESS = re.compile(r"https?://[^\s<>\"]{3,2000}")
BRACKETS = {")": "(", "]": "[", ">": "<", "}": "{"}

PROSE_TAGS = "a blockquote br code div em h3 hr li ol p pre s span strong ul"
TABLE_TAGS = "table tbody td th thead tr"
MATH_TAGS = (
    "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot "
    "mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
MATH_ATTRIBUTES = (
    "accent accentunder columnspan depth display displaystyle fence form height largeop "
    "linethickness lspace mathvariant maxsize minsize movablelimits rspace scriptlevel separator "
    "stretchy symmetric voffset width"
)


@dataclass(frozen=True)
class Chip:
    """A stretch of text to be shown as a small labelled link."""

    start: int
    end: int
    href: str
    label: str
    tone: str = ""


ChipFinder = Callable[[str], Iterable[Chip]]


def render(text: str, find_chips: ChipFinder = lambda _: (), *, inline: bool = False) -> SafeString:
    try:
        tokens = _markdown.parseInline(text) if inline else _markdown.parse(text)
    except TooCostly:
        return _as_typed(text, TOO_COSTLY, inline)
    if any(map(_is_too_deep, tokens)):
        return _as_typed(text, TOO_DEEP, inline)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"  # The page owns the levels above.
        if token.children:
            token.children = list(_with_links(token.children, find_chips))
    return mark_safe(_cleaner.clean(_markdown.renderer.render(tokens, _markdown.options, {})))


def _is_too_deep(token: Token) -> bool:
    """The sanitiser's time grows with the square of the depth of emphasis."""
    if token.type in ("blockquote_open", "list_item_open"):
        return token.level >= MOST_DEPTH
    return any(child.level > MOST_DEPTH for child in token.children or ())


def _as_typed(text: str, why: str, inline: bool) -> SafeString:
    return escape(text) if inline else format_html("<p><em>{}</em></p><pre>{}</pre>", why, text)


def without_trailing_prose(address: str) -> str:
    """Cut off the punctuation and closing brackets of the sentence around an address."""
    opened = dict.fromkeys(BRACKETS.values(), 0)
    for position, character in enumerate(address):
        if character in opened:
            opened[character] += 1
        elif character in BRACKETS:
            if not opened[BRACKETS[character]]:
                address = address[:position]
                break
            opened[BRACKETS[character]] -= 1
    return address.rstrip(".,;:!?'*_~([<")


def _with_links(tokens: list[Token], find_chips: ChipFinder) -> Iterator[Token]:
    depth = 0
    for token in tokens:
        depth += {"link_open": 1, "link_close": -1}.get(token.type, 0)
        if token.type == "text" and not depth:
            yield Token("html_inline", "", 0, content=_chipped(token.content, find_chips))
        else:
            yield token


def _chipped(text: str, find_chips: ChipFinder) -> str:
    parts, position = [], 0
    for chip in find_chips(text):
        parts.append(_linked(text[position : chip.start]))
        classes = f"tag {chip.tone}".strip()
        parts.append(format_html('<a class="{}" href="{}">{}</a>', classes, chip.href, chip.label))
        position = chip.end
    return "".join([*parts, _linked(text[position:])])


def _linked(text: str) -> str:
    parts, position = [], 0
    for match in BARE_ADDRESS.finditer(text):
        address = without_trailing_prose(match[0])
        parts.append(escape(text[position : match.start()]))
        parts.append(format_html('<a href="{0}">{0}</a>', address))
        position = match.start() + len(address)
    return "".join([*parts, escape(text[position:])])


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return mathml(latex, display=options["display_mode"])


def _symbol_by_a_digit(state: StateInline, silent: bool) -> bool:
    r"""A price never starts with a backslash, so "A$\beta$42" and "5$\mu$M" are maths."""
    starts_a_symbol = state.src[state.pos : state.pos + 2] in ("$\\", "$^", "$_")
    return starts_a_symbol and _maths_by_digits(state, silent)


def _star_within_a_word(state: StateInline, silent: bool) -> bool:
    """Alleles such as HLA-B*57, and products such as 2*3, are not emphasis."""
    around = state.src[state.pos - 1 : state.pos + 2] if state.pos else ""
    if not re.fullmatch(r"[^\W_]\*[^\W_]", around):
        return False
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True


_maths_by_digits = math_inline_dollar(allow_space=False, allow_digits=True)
_markdown = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": MOST_DEPTH + 1})
    .enable(["table", "strikethrough"])
    .disable("image")  # A remote image would tell its host who is reading.
    .use(in_proportion)
    .use(
        dollarmath_plugin,
        renderer=_mathml,
        allow_labels=False,
        double_inline=True,
        # Either of these would turn "costs $5 and $10" into a formula.
        allow_space=False,
        allow_digits=False,
    )
)
_markdown.inline.ruler.before("math_inline", "symbol_by_a_digit", _symbol_by_a_digit)
_markdown.inline.ruler.before("emphasis", "star_within_a_word", _star_within_a_word)
_cleaner = nh3.Cleaner(
    tags=set(f"{PROSE_TAGS} {TABLE_TAGS} {MATH_TAGS}".split()),
    attributes={
        "a": {"href", "title"},
        "code": {"title"},
        "ol": {"start"},
        **{tag: set(MATH_ATTRIBUTES.split()) for tag in MATH_TAGS.split()},
    },
    allowed_classes={"a": {"tag", "bad", "warn"}, "div": {"math"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer",
)
