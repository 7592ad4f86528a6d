"""Users' prose as safe HTML: Markdown with LaTeX maths, and no HTML or images of their own."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from secrets import token_hex
from typing import Any

import nh3
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import dollarmath_plugin
from mdit_py_plugins.footnote.index import footnote_plugin

from arena.base.markdown_cells import pasted_cells
from arena.base.markdown_limits import TooCostly, in_proportion
from arena.base.markdown_lines import lines_as_typed
from arena.base.markdown_words import words_as_typed
from arena.base.maths import mathml
from arena.base.refusals import Refusal

# A quotation is one level, and a list two. The parser drops whatever lies deeper.
MOST_DEPTH = 40
TOO_DEEP = "This is nested too deeply to lay out, so it is shown as it was typed."
TOO_COSTLY = (
    "This would take too long to lay out, so it is shown as it was typed. "
    "Look for a faulty table, an unclosed $$, or a long link that is used many times."
)

BARE_ADDRESS = re.compile(r"https?://[^\s<>\"]{3,2000}")
BRACKETS = {")": "(", "]": "[", ">": "<", "}": "{"}

LIST_MARKS = {"-": "dashes", "+": "pluses", ")": "brackets"}
PROSE_TAGS = "a blockquote br code div em h3 hr li ol p pre s span strong sub sup ul"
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


# Finds where each slot starts and ends in a stretch of text, and gives it a name.
SlotFinder = Callable[[str], Iterable[tuple[int, int, str]]]


def parse(text: str, *, inline: bool = False) -> list[Token]:
    """A refusal says why the text can only be shown as it was typed."""
    try:
        tokens = _markdown.parseInline(text) if inline else _markdown.parse(text)
    except TooCostly:
        raise Refusal("too-big", TOO_COSTLY) from None
    if any(map(_is_too_deep, tokens)):
        raise Refusal("too-big", TOO_DEEP)
    return tokens


def render(text: str, *, inline: bool = False) -> SafeString:
    return mark_safe(render_with_slots(text, lambda _: (), inline=inline)[0])


def render_with_slots(text: str, find_slots: SlotFinder, *, inline: bool = False) -> list[str]:
    """Stretches of safe HTML, with the name of a slot between each two."""
    try:
        tokens = parse(text, inline=inline)
    except Refusal as refusal:
        return [_as_typed(text, refusal.message, inline)]
    # It passes through the sanitiser as a word that no author could have typed.
    boundary, names = token_hex(), list[str]()

    def with_slots(words: str) -> str:
        parts, position = [], 0
        for start, end, name in find_slots(words):
            parts += [_linked(words[position:start]), f"{boundary}{len(names)}{boundary}"]
            names.append(name)
            position = end
        return "".join([*parts, _linked(words[position:])])

    _keep_list_marks(tokens)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"  # The page owns the levels above.
        if token.children:
            token.children = list(_with_links(token.children, with_slots))
    html = _cleaner.clean(_markdown.renderer.render(tokens, _markdown.options, {}))
    return [names[int(piece)] if n % 2 else piece for n, piece in enumerate(html.split(boundary))]


def _keep_list_marks(tokens: list[Token]) -> None:
    """A browser would number the items afresh, and put a dot for what may be a plus or minus."""
    lists: list[tuple[Token, list[Token]]] = []
    for at, token in enumerate(tokens):
        if token.type.endswith("_list_open"):
            lists.append((token, []))
        elif token.type == "list_item_open":
            lists[-1][1].append(token)
            words = tokens[at + 2].content
            if token.markup in LIST_MARKS and (token.markup != "-" or words[:1].isdigit()):
                lists[-1][0].attrSet("class", LIST_MARKS[token.markup])
        elif token.type.endswith("_list_close"):
            _, items = lists.pop()
            if len({item.info for item in items}) > 1:
                for before, item in pairwise(items):
                    if int(item.info) != int(before.info) + 1:
                        item.attrSet("value", int(item.info))


def _is_too_deep(token: Token) -> bool:
    """The sanitiser's time grows with the square of the depth of emphasis."""
    if token.type in ("blockquote_open", "list_item_open", "footnote_reference_open"):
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


def _with_links(tokens: list[Token], as_html: Callable[[str], str]) -> Iterator[Token]:
    depth = 0
    for token in tokens:
        depth += {"link_open": 1, "link_close": -1}.get(token.type, 0)
        if token.type == "text" and not depth:
            yield Token("html_inline", "", 0, content=as_html(token.content))
        else:
            yield token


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


def _footnote_mark(renderer: Any, tokens: list[Token], at: int, *_: Any) -> str:
    """It keeps its author's label and place. In brackets, it cannot be read as a power."""
    opening = '<div class="footnote">' if tokens[at].nesting else ""
    return f"{opening}<sup>[{escape(tokens[at].meta['label'])}]</sup>"


class Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """So that "[3H](R)-nicotine" and "[95% CI](0.5-0.9)" are no links."""
        return url.lower().startswith(("http://", "https://", "mailto:", "/", "#"))


_markdown = (
    Parser("commonmark", {"html": False, "breaks": True, "maxNesting": MOST_DEPTH + 1})
    .enable(["table", "strikethrough"])
    .disable("image")  # A remote image would tell its host who is reading.
    .disable(["code", "lheading"])  # People indent, and rule lines, without meaning these.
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
    .use(footnote_plugin, inline=False, move_to_end=False)
    .use(lines_as_typed)
    .use(words_as_typed)
    .use(pasted_cells)
)
_markdown.add_render_rule("footnote_ref", _footnote_mark)
_markdown.add_render_rule("footnote_reference_open", _footnote_mark)
_markdown.add_render_rule("footnote_reference_close", lambda *_: "</div>\n")
_cleaner = nh3.Cleaner(
    tags=set(f"{PROSE_TAGS} {TABLE_TAGS} {MATH_TAGS}".split()),
    attributes={
        "a": {"href", "title"},
        "code": {"title"},
        "li": {"value"},
        "ol": {"start"},
        **{tag: set(MATH_ATTRIBUTES.split()) for tag in MATH_TAGS.split()},
    },
    allowed_classes={
        "div": {"math", "footnote"},
        "ol": {"brackets"},
        "ul": {"dashes", "pluses"},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer",
)
