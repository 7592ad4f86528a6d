"""What one cleaning is asked to do, and what it finds on its way through a file and its parts."""

from collections.abc import Callable
from dataclasses import dataclass, field

MOST_UNPACKED = 500_000_000
MOST_TEXT = 2_000_000


class Uncleanable(Exception):
    """The message completes “It cannot be cleaned, since …”."""


@dataclass
class CleaningJob:
    # Whether to take out names too, and not only active content.
    blind: bool
    # Cleans a file that is inside this one, given its name.
    clean_part: Callable[["CleaningJob", str, bytes], bytes]
    # The usual extension of the outermost file.
    suffix: str = ""
    was_active: bool = False
    # What a reader can still read, to be searched for the author's name.
    text: list[str] = field(default_factory=list)
    # The parts that were left as they are, and may hold names.
    left: list[str] = field(default_factory=list)
    room: int = MOST_UNPACKED
    depth: int = 0

    def part(self, name: str, content: bytes) -> bytes:
        return self.clean_part(self, name, content)

    def is_a(self, suffix: str) -> None:
        self.suffix = self.suffix or suffix


@dataclass(frozen=True)
class Cleaned:
    # None if the file is served as it is.
    content: bytes | None
    suffix: str
    was_active: bool
    text: str
    # Why some or all of it could not be cleaned.
    problem: str
