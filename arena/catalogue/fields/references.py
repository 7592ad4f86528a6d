"""Finds each `file:line` and `symbol` that a text cites, and looks it up in the frozen inputs."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from arena.base import text
from arena.evidence import files

MOST_BYTES = 5_000_000
MOST_CITED = 300
LINES = r"(?::L?|#L)(\d{1,7})(?:[-–]L?(\d{1,7}))?(?!\d)"
ANY_FILE = r"[\w./-]{0,200}\w\.[A-Za-z]\w{0,9}"
SYMBOL = re.compile(r"(?<!`)`([A-Za-z_][\w]{0,80}(?:(?:\.|::)\w{1,80}){0,5})(?:\(\))?`(?!`)")
ADDRESS = re.compile(r"\w{2,10}://\S+")


@dataclass(frozen=True)
class Reference:
    cited: str
    resolved: bool
    # What stands there, or why nothing does.
    found: str
    is_symbol: bool = False


def resolve(
    writings: Iterable[str], inputs: Mapping[str, str], others: Iterable[str] = ()
) -> list[Reference]:
    """`inputs` gives each file's digest by its path. A symbol may be new in one of `others`."""
    written = ADDRESS.sub("", "\n".join(writings))
    paths = "|".join([*map(re.escape, sorted(inputs, key=len, reverse=True)), ANY_FILE])
    places = re.finditer(rf"(?<![\w./-])({paths})`?{LINES}", written)
    ranges = dict.fromkeys((m[1], int(m[2]), int(m[3] or m[2])) for m in places)
    symbols = [s for s in dict.fromkeys(SYMBOL.findall(written)) if not _matching(s, inputs)]
    proposed = "\n".join(others)
    return [
        *(_lines(*cited, inputs) for cited in list(ranges)[:MOST_CITED]),
        *(_symbol(symbol, inputs, proposed) for symbol in symbols[:MOST_CITED]),
    ]


def _matching(path: str, inputs: Mapping[str, str]) -> list[str]:
    path = path.removeprefix("./")
    return [path] if path in inputs else [known for known in inputs if known.endswith(f"/{path}")]


def _lines(path: str, first: int, last: int, inputs: Mapping[str, str]) -> Reference:
    cited = f"{path}:{first}" + (f"-{last}" if last != first else "")
    known = _matching(path, inputs)
    if len(known) != 1:
        return Reference(
            cited, False, "Several inputs have that name." if known else "There is no such input."
        )
    if not (lines := _read(inputs[known[0]])):
        return Reference(cited, False, "That input is not text, so it has no lines.")
    if not 1 <= first <= last <= len(lines):
        return Reference(cited, False, f"That input has {text.count(len(lines), 'line')}.")
    return Reference(
        cited, True, text.shorten(text.one_line(" ".join(lines[first - 1 : last])), 500)
    )


def _symbol(symbol: str, inputs: Mapping[str, str], proposed: str) -> Reference:
    """In `Cache.evict`, both names must be in one file, and the last is what is shown."""
    names = [re.compile(rf"\b{name}\b") for name in re.split(r"\.|::", symbol)]
    for path, digest in inputs.items():
        lines = _read(digest)
        if all(name.search("\n".join([path, *lines])) for name in names):
            for number, line in enumerate(lines, 1):
                if names[-1].search(line):
                    return Reference(
                        symbol, True, f"{path}:{number}: {text.shorten(text.one_line(line), 300)}"
                    )
    if all(name.search(proposed) for name in names):
        return Reference(symbol, True, "It is in no input. A candidate proposes it.")
    return Reference(symbol, False, "It is in no input.", is_symbol=True)


@lru_cache(maxsize=32)
def _read(digest: str) -> tuple[str, ...]:
    with files.fetch(digest) as file:
        content = file.read(MOST_BYTES)
    written = text.with_newlines(text.decode(content).replace("\x0c", " "))
    return () if "\x00" in written else tuple(written.removesuffix("\n").split("\n"))
