"""What the database and an exported record share: the formula of a digest, and receipts."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from arena.base.digests import digest
from arena.base.refusals import Invalid


def row_digest(header: Mapping[str, Any], body: str) -> str:
    """`body` is the digest of the row's part digests, so a row can be withheld even in outline."""
    return digest({**header, "body": body})


@dataclass(frozen=True)
class Receipt:
    """The digest of the event that recorded an answer, which depends on every event before it."""

    arena: int
    event: str

    def __str__(self) -> str:
        return f"crux-{self.arena}-{self.event}"

    @classmethod
    def parse(cls, written: str) -> Self:
        match = re.fullmatch(r"crux-([0-9]{1,18})-([0-9a-f]{64})", "".join(written.lower().split()))
        if match is None:
            raise Invalid("receipt", "A receipt is “crux-”, a number, a hyphen and 64 characters.")
        return cls(int(match[1]), match[2])
