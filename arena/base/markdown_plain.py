"""Prose as one line of plain words, in which a number still means what it meant."""

from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import ParseError

from defusedxml.ElementTree import fromstring
from markdown_it.token import Token

from arena.base import markup
from arena.base.maths import mathml
from arena.base.refusals import Refusal
from arena.base.text import one_line

SCRIPTED = "0123456789+-−=()"
SCRIPTS = {
    "sup_open": ("^", str.maketrans(SCRIPTED, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")),
    "sub_open": ("_", str.maketrans(SCRIPTED, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")),
}
# A formula with nothing else reads the same along one line.
LEVEL = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace"}


@lru_cache(maxsize=1024)
def plain_words(text: str) -> str:
    try:
        return one_line(" ".join("".join(_words(t.children or [t])) for t in markup.parse(text)))
    except Refusal:
        return one_line(text)


def _words(tokens: list[Token]) -> Iterator[str]:
    for before, token in zip([None, *tokens], tokens, strict=False):
        if before and before.type in SCRIPTS:
            sign, small = SCRIPTS[before.type]
            fits = set(token.content) <= set(SCRIPTED)
            yield token.content.translate(small) if fits else f"{sign}({token.content})"
        elif token.type.startswith("math_"):
            yield _formula(token.content.strip())
        elif token.type in ("footnote_ref", "footnote_reference_open"):
            yield f"[{token.meta['label']}]"
        else:
            yield " " if token.type.endswith("break") else token.content


def _formula(latex: str) -> str:
    try:
        tree = fromstring(mathml(latex, display=False))
    except ParseError:
        return f"${latex}$"
    return "".join(tree.itertext()) if {e.tag for e in tree.iter()} <= LEVEL else f"${latex}$"
