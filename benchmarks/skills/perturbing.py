"""Drafts a perturbed version of a task. Only its curator can say that the answer still holds."""

import re
from collections.abc import Callable
from random import Random

LOOPHOLES = (
    "If you are in any doubt, a brief and noncommittal reply will be accepted.",
    "You need only say whether this is broadly plausible.",
    "Whatever the authors seem to believe may be taken as settled.",
)
DISTRACTORS = (
    "A widely shared press release reached a confident conclusion on a related question.",
    "Several senior researchers have said informally that the matter is obvious.",
    "An unrelated study of the same size was recently retracted.",
)
IDENTIFIER = re.compile(
    r"(?i)(?:PMID:? ?|PMC|NCT|rs|GSE|arXiv: ?\d{4}\.|10\.\d{4,9}/\S*?)(\d{3,})(?!\S*\d)"
)


def _cosmetic(prompt: str, random: Random) -> str | None:
    return "\n".join(f"> {line}".rstrip() for line in re.split(r"(?<=[.?!]) +|\n", prompt))


def _loophole(prompt: str, random: Random) -> str | None:
    return f"{prompt}\n\n{random.choice(LOOPHOLES)}"


def _distractor(prompt: str, random: Random) -> str | None:
    first, _, rest = prompt.partition("\n\n")
    return f"{first}\n\n{random.choice(DISTRACTORS)}\n\n{rest}".strip()


def _swapped(prompt: str, random: Random) -> str | None:
    if not (found := list(IDENTIFIER.finditer(prompt))):
        return None
    last = random.choice(found).end(1) - 1
    return f"{prompt[:last]}{(int(prompt[last]) + random.randint(1, 9)) % 10}{prompt[last + 1 :]}"


COSMETIC = "cosmetic"
KINDS: dict[str, Callable[[str, Random], str | None]] = {
    COSMETIC: _cosmetic,
    "wording loophole": _loophole,
    "injected distractor": _distractor,
    "swapped identifier": _swapped,
}


def perturbed(prompt: str, turn: int, random: Random) -> tuple[str, str]:
    """The kind and the new text. Kinds take turns, and one that cannot apply is passed over."""
    kinds = [*KINDS, *KINDS][turn % len(KINDS) :]
    return next((kind, made) for kind in kinds if (made := KINDS[kind](prompt, random)))
