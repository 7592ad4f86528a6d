r"""The everyday part of mhchem's `\ce{…}` as plain LaTeX: formulas, ions and reactions."""

import re

COMMAND = re.compile(r"\\ce\s?\{((?:[^{}]|\{[^{}]*\})*)\}")
SIGNS = {
    "+": "+",
    "-": "-",
    "=": "=",
    "->": r"\rightarrow",
    "<-": r"\leftarrow",
    "<->": r"\leftrightarrow",
    "<=>": r"\rightleftharpoons",
    "<-->": r"\rightleftarrows",
    "^": r"\uparrow",
    "v": r"\downarrow",
}
BONDS = {"-": "{-}", "=": "{=}", "#": r"{\equiv}", "*": r"{\cdot}", ".": r"{\cdot}"}
WORD = re.compile(r"(?:->|<-|<=>)\[[^\[\]]*\]|\S+")
LABELLED = re.compile(r"(->|<-|<=>)\[([^\[\]]*)\]")
PART = re.compile(
    r"""(?P<letters>[A-Za-z]+)
    | (?<=[A-Za-z)\]])(?P<count>\d+)
    | (?P<script>[_^])(?:\{(?P<braced>[^{}]*)\}|(?P<bare>\d*[-+](?![A-Za-z])|\d+|[A-Za-z]))
    | (?P<charge>[-+])(?=$|\([a-z]+\)$|[)\]])
    | (?P<kept>\d+(?:[./]\d+)?|[()\[\],+]|\\[A-Za-z]+)
    | (?P<bond>[-=\#*.])""",
    re.VERBOSE,
)


def expanded(latex: str) -> str:
    """What is beyond this is left alone, and so is shown as it was typed."""
    return COMMAND.sub(lambda found: _reaction(found[1]) or found[0], latex)


def _reaction(written: str) -> str:
    words = [_word(word) for word in WORD.findall(written)]
    return "{" + " ".join(words) + "}" if all(words) else ""


def _word(word: str) -> str:
    if word in SIGNS:
        return SIGNS[word]
    if arrow := LABELLED.fullmatch(word):
        above = _reaction(arrow[2])
        return above and rf"\overset{above}{{{SIGNS[arrow[1]]}}}"
    parts = list(PART.finditer(word))
    if "".join(part[0] for part in parts) != word:
        return ""
    return "{}" * (word[0] in "^_") + " ".join(map(_part, parts))


def _part(part: re.Match[str]) -> str:
    if part["letters"]:
        return rf"\mathrm{{{part[0]}}}"
    if part["script"]:
        return f"{part['script']}{{{part['braced'] or part['bare'] or ''}}}"
    if part["count"] or part["charge"]:
        return f"{'_' if part['count'] else '^'}{{{part[0]}}}"
    return BONDS.get(part[0], part[0])
