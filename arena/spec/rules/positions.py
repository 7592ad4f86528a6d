"""Where a contender came in a result, and where one person's answers stand in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Placing:
    """Of an entry, which is an item, or else of whatever the voice gave."""

    rank: int | None
    name: str = ""
    item: int | None = None
    voice: str = ""
    wins: bool = False


@dataclass(frozen=True)
class OwnPosition:
    """It is said to the person who answered, and to nobody else."""

    summary: str
    # What the rule's template shows of theirs beside each item.
    by_item: Mapping[int, Any] = field(default_factory=dict)
