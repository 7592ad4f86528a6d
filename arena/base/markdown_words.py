"""Rules for within a line: formulas, raised and lowered text, and signs that are no marks."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath.index import math_inline_dollar
from mdit_py_plugins.footnote.index import footnote_ref

from arena.base.maths import MOST_CHARACTERS

SIGNS = re.compile(
    r"""
    # Products, powers, alleles and subscripts: 2*3, (a)*(b), 2**3, HLA-B*57, *1/*2, (x)_{i}.
      (?<=[^\W_]|[)\]}%])(?:\*|_+)(?=[^\W_]|[(\[{])
    | (?<=[\d)\]])\*\*(?=[\d(]) | (?<=[^\W_])\*\*(?=\d) | (?<=[/=])(?:_+|\*(?=\d))
    | __(?:init|main)__ | __[a-z]{1,30}__(?=\.\w|\()
    # A prime, an apostrophe, and a currency.
    | (?<=[^\W_])`(?!`) | \$(?=[)\],;/]) | (?<=[^\W\d_])\$(?=[A-Za-z][^$\\]{0,200}\s\w{1,40}\$\w)
    | \$(?=\d[^$\\^_=+]{0,200}?\s[A-Za-z]{2}[^$\\^_=+]{0,200}\$)
    """,
    re.VERBOSE,
)
ESCAPE = re.compile(r"\\[*_`$#>|\[\]~^<&%!]|(?<=\d)\\[.)]|(?<![^\n])\\[-+=]|\\\n")
PATH_SO_FAR = re.compile(r"(?:\b[A-Za-z]:|\\[\w.-]+)$")
BACKSLASHES = re.compile(r"\\\\|\\")
LATEX = re.compile(
    r"\\[(\[]|\\begin\{([A-Za-z]{1,20}\*?)\}|\\ce\{(?:[^{}]|\{[^{}]{0,40}\}){1,200}\}"
)
CLOSERS = {"\\(": "\\)", "\\[": "\\]"}
# As in \[1\] and \[sic\], which are brackets that someone has escaped.
NO_FORMULA = re.compile(r"[\d, –-]+|[A-Za-z]{3}[A-Za-z .]*")
TAGGED = re.compile(r"<(sup|sub)>([^<>\n]{1,200})</\1>", re.IGNORECASE)
# Not x^2+y^2, nor 10^5-10^6.
CARETS = re.compile(
    r"\^([-+−]?[^\W_]{1,20}(?:[.,]\d{1,9}){0,9}[-+−]?|[-+−](?:/[-+−])?)\^(?![-+−]?\d|[({])"
)
FOOTNOTE = re.compile(r"\[\^[^\s\]]{1,40}\]")
CODE_OR_FOOTNOTE = re.compile(rf"`[^`]*`|\\\[|{FOOTNOTE.pattern}")

_maths_by_digits = math_inline_dollar(allow_space=False, allow_digits=True)


def words_as_typed(parser: MarkdownIt) -> None:
    """A plugin, to follow those for maths and footnotes."""
    for rule in (_signs, _symbol_by_a_digit, _latex, _backslash, _raised_or_lowered):
        parser.inline.ruler.before("math_inline", rule.__name__, rule)
    parser.inline.ruler.at("footnote_ref", _footnote)


def with_footnote_marks(part: str, whole: str) -> str:
    """A part that is laid out alone cannot see the notes of the whole, so its marks are raised."""

    def raised(found: re.Match[str]) -> str:
        is_noted = found[0].startswith("[^") and f"\n{found[0]}:" in f"\n{whole}"
        return f"<sup>[{found[0][2:]}</sup>" if is_noted else found[0]

    return CODE_OR_FOOTNOTE.sub(raised, part) if "[^" in part else part


def _keep(state: StateInline, silent: bool, found: re.Match[str] | None) -> bool:
    if found:
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


def _signs(state: StateInline, silent: bool) -> bool:
    found = SIGNS.match(state.src, state.pos)
    return bool(found and found.end() <= state.posMax) and _keep(state, silent, found)


def _symbol_by_a_digit(state: StateInline, silent: bool) -> bool:
    r"""A price never starts with a backslash, so "A$\beta$42" and "5$\mu$M" are maths."""
    starts_a_symbol = state.src[state.pos : state.pos + 2] in ("$\\", "$^", "$_")
    return starts_a_symbol and _maths_by_digits(state, silent)


def _latex(state: StateInline, silent: bool) -> bool:
    """Unlike the plugins for these, it finds them within a sentence, and looks only so far."""
    if not (opened := LATEX.match(state.src, state.pos, state.posMax)):
        return False
    closer = f"\\end{{{opened[1]}}}" if opened[1] else CLOSERS.get(opened[0], "")
    at = state.src.find(closer, opened.end(), min(state.posMax, state.pos + MOST_CHARACTERS))
    end = at + len(closer)
    latex = state.src[opened.end() : at] if opened[0] in CLOSERS else state.src[state.pos : end]
    if at < 0 or not latex.strip() or (opened[0] == "\\[" and NO_FORMULA.fullmatch(latex)):
        return False
    if not silent:
        is_displayed = opened[1] or opened[0] == "\\["
        state.push("math_inline_double" if is_displayed else "math_inline", "", 0).content = latex
    state.pos = end
    return True


def _backslash(state: StateInline, silent: bool) -> bool:
    """It is dropped only before what could be a mark, and never from a path."""
    if state.src[state.pos] != "\\":
        return False
    in_a_path = PATH_SO_FAR.search(state.src[max(state.pos - 60, 0) : state.pos])
    if ESCAPE.match(state.src, state.pos) and not in_a_path:
        return False
    return _keep(state, silent, BACKSLASHES.match(state.src, state.pos, state.posMax))


def _raised_or_lowered(state: StateInline, silent: bool) -> bool:
    if found := TAGGED.match(state.src, state.pos, state.posMax):
        tag, words = found[1].lower(), found[2]
    elif found := CARETS.match(state.src, state.pos, state.posMax):
        tag, words = "sup", found[1]
    else:
        return False
    if not silent:
        state.push(f"{tag}_open", tag, 1)
        state.push("text", "", 0).content = words
        state.push(f"{tag}_close", tag, -1)
    state.pos = found.end()
    return True


def _footnote(state: StateInline, silent: bool) -> bool:
    """The plugin's own rule would read to the end of the text from every "[^"."""
    return bool(FOOTNOTE.match(state.src, state.pos)) and footnote_ref(state, silent)
