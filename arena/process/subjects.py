"""The kinds of thing that an arena can be about. The package that keeps each kind registers it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from arena.people.models import User
from arena.process.procedure import Procedure

REF = re.compile(r"([a-z_]+):([1-9][0-9]{0,8})")


@dataclass(frozen=True)
class Kind:
    label: str
    # What choosing none of them means.
    none: str
    # Those that a proposer can pick from, by id.
    choices: Callable[[User, Procedure], Iterable[tuple[int, str]]]


KINDS: dict[str, Kind] = {}


def is_ref(subject: str) -> bool:
    """Its own package shows it, as far as the viewer may see it."""
    match = REF.fullmatch(subject)
    return match is not None and match[1] in KINDS


def ids_of(kind: str, subjects: Iterable[str]) -> list[int]:
    return [int(m[2]) for m in map(REF.fullmatch, subjects) if m and m[1] == kind]
