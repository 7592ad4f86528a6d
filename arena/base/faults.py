"""An import names every bad row at once, so that one round of mending is enough."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from arena.base.refusals import Refusal

MOST_NAMED = 200
Given = TypeVar("Given")
Made = TypeVar("Made")


class Faults:
    def __init__(self) -> None:
        self._found: list[Refusal] = []
        self._unnamed = 0

    def add(self, fault: Refusal) -> None:
        if len(self._found) < MOST_NAMED:
            self._found.append(fault.with_traceback(None))
        else:
            self._unnamed += 1

    @contextmanager
    def noted(self) -> Iterator[None]:
        """A refusal ends the block, and is kept for `refuse`."""
        try:
            yield
        except Refusal as fault:
            self.add(fault)

    def each(self, read: Callable[[Given], Made], given: Iterable[Given]) -> list[Made]:
        """What `read` makes of those that it does not refuse."""
        made = []
        for one in given:
            with self.noted():
                made.append(read(one))
        return made

    def refuse(self) -> None:
        """If there are any faults: with a line for each, in the order of their rows."""
        if self._found:
            first = self._found[0]
            said = sorted(dict.fromkeys(fault.message for fault in self._found), key=_place)
            more = [f"There are {self._unnamed:,} more."] if self._unnamed else []
            message = "\n".join([*said, *more])
            raise Refusal(first.code, message, dict.fromkeys(first.fields, message))


def read_all(read: Callable[[Given], Made], given: Iterable[Given]) -> list[Made]:
    faults = Faults()
    made = faults.each(read, given)
    faults.refuse()
    return made


def _place(message: str) -> int:
    """As in "Row 3" or "Case 3"."""
    found = re.match(r"\w+ ([0-9]+)", message)
    return int(found[1]) if found else 0
