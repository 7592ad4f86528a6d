"""LaTeX as MathML, within limits.

The converter holds the interpreter while it works. Its time doubles with each bracket that is left
open, deep nesting overflows its stack, and a macro can double its own argument.
"""

import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring
from django.utils.html import format_html
from math_core import LatexError, LatexToMathML

from arena.base import chemistry

MOST_CHARACTERS = 4000
MOST_UNCLOSED = 8

DEFINES = re.compile(r"\\(?:[egx]?def|let|(?:new|renew|provide)command)(?![A-Za-z])")
TOKEN = r"(?:\\[A-Za-z]+|\\.|.)"
PIECE = re.compile(
    rf"""(?P<opens>\\[bB]igg?l(?![A-Za-z])\s*{TOKEN})
    | (?P<closes>\\[bB]igg?r(?![A-Za-z])\s*{TOKEN} | [)\]⟩⌉⌋] | \\}}
        | \\r(?:angle|brace|brack|ceil|floor|[vV]ert)(?![A-Za-z]))
    | (?P<kept>\\(?:left|middle|right)(?![A-Za-z])\s*{TOKEN} | \\(?:sqrt|\\)\[[A-Za-z0-9.+-]*\])
    | {TOKEN}""",
    re.VERBOSE | re.DOTALL,
)
# Stand-ins for brackets. The converter takes both as closing ones, which cost it nothing.
OPENS, CLOSES = "⟧", "⌋"
ROWS = {"math", "menclose", "mpadded", "mphantom", "mrow", "msqrt", "mstyle", "mtd"}

_converter = LatexToMathML(fancy_error=False)


def mathml(latex: str, *, display: bool) -> str:
    """A formula that is faulty, or beyond a limit, is shown as it was typed."""
    try:
        meant = _as_meant(latex) if len(latex) <= MOST_CHARACTERS else latex
        if not (fault := _beyond_limits(meant)):
            return _converter.convert_with_local_state(meant, displaystyle=display)
    except (LatexError, ParseError) as error:
        fault = f"Not valid LaTeX: {error}"
    return format_html('<code title="{}">{}</code>', fault, latex)


def _as_meant(latex: str) -> str:
    """To LaTeX, the % of "50%" starts a comment, and the rest of the line would be lost."""
    latex = re.sub(r"(?<!\\)%", r"\\%", chemistry.expanded(latex))
    latex = re.sub(r"\\begin\{eqnarray\*?\}", r"\\begin{array}{rcl}", latex)
    return re.sub(r"\\end\{eqnarray\*?\}", r"\\end{array}", latex)


def _beyond_limits(latex: str) -> str | None:
    if len(latex) > MOST_CHARACTERS:
        return f"A formula can have up to {MOST_CHARACTERS:,} characters."
    if DEFINES.search(latex):
        return "A formula cannot define commands."
    harmless = PIECE.sub(_stand_in, latex)
    if harmless.count(OPENS) > MOST_UNCLOSED:
        # Only the converter knows which brackets share a row, so it reads the stand-ins first.
        tree = fromstring(_converter.convert_with_local_state(harmless, displaystyle=False))
        if sum(map(_left_open, tree.iter())) > MOST_UNCLOSED:
            return f"A formula can leave up to {MOST_UNCLOSED} brackets open."
    return None


def _stand_in(piece: re.Match[str]) -> str:
    if piece["opens"] or (not piece.lastgroup and _opens(piece[0])):
        return OPENS
    return CLOSES if piece["closes"] else piece[0]


@lru_cache(maxsize=4096)
def _opens(token: str) -> bool:
    try:
        shown = _converter.convert_with_local_state(token, displaystyle=False)
    except LatexError:
        return False
    return 'form="prefix"' in shown or any(
        unicodedata.category(mark) == "Ps" or mark in "⌜⌞⎰" for mark in shown
    )


def _left_open(row: Element) -> int:
    depth = 0
    for part in row:
        base = part[0] if part.tag in ("msub", "msup", "msubsup") else part
        if OPENS in (part.text or ""):
            depth += 1
        elif depth and row.tag in ROWS and (base.tag, base.text) == ("mo", CLOSES):
            depth -= 1
    return depth
