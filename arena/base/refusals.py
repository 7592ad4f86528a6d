"""The one way an action fails."""

from collections.abc import Mapping
from typing import TypeVar

Found = TypeVar("Found")


class Refusal(Exception):
    """An action was not carried out, and nothing was written.

    `code` is for programs and `message` for people. `fields` puts a message by each faulty input.
    """

    def __init__(self, code: str, message: str, fields: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.fields = dict(fields or {})


class NotFound(Refusal):
    """The thing does not exist, or the actor may not know that it does."""

    def __init__(self) -> None:
        super().__init__("not-found", "There is nothing here that you may see.")


class Invalid(Refusal):
    """One input is wrong."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__("invalid", message, {field: message})


class Blocked(Refusal):
    """The one refusal that leaves something behind: the record of the check that failed."""


def or_not_found(found: Found | None) -> Found:
    if found is None:
        raise NotFound
    return found


def refuse_over(content: bytes, most: int) -> None:
    if len(content) > most:
        raise Refusal("too-big", f"This is {len(content):,} bytes, and the limit is {most:,}.")
