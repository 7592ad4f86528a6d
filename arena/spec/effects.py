"""The keys of a mechanism file that say how items and people are shared out, and told."""

from collections.abc import Mapping
from typing import Any, Literal, Self

import pydantic

from arena.base.settings import setting
from arena.base.strict import Key, Label, Strict
from arena.spec.fields.amounts import exact
from arena.spec.fields.base import Place
from arena.spec.roles import Range

# Among the details of an item that was picked: the ref of what it stands for.
SUBJECT = "subject"
SHARES = {"pool": "In proportion to the pool", "equal": "Equally"}


class Condition(Strict):
    field: Key
    equals: tuple[Key, ...] = pydantic.Field(min_length=1)

    @pydantic.field_validator("equals", mode="before")
    @classmethod
    def _one_or_several(cls, options: Any) -> Any:
        return [options] if isinstance(options, str) else options

    def holds(self, values: Mapping[str, Any]) -> bool:
        return values.get(self.field) in self.equals


class Drop(Condition):
    """An item leaves the list if every answer about it says so, and there are `by` or more."""

    by: int = pydantic.Field(default=1, ge=1)


class Column(Strict):
    key: Key
    type: Literal["text", "amount"] = "text"
    required: bool = False

    @property
    def label(self) -> str:
        return self.key.replace("_", " ").capitalize()

    def shown(self, value: int | str) -> str:
        return f"{exact(value):,}" if self.type == "amount" else str(value)


class Items(Range):
    max: int = pydantic.Field(default=1, ge=1, le=5000)
    label: Label = "Items"
    help: str = ""
    columns: tuple[Column, ...] = ()
    # The kinds of subject, such as hypotheses, that the proposer may pick as items.
    picks: tuple[Key, ...] = pydantic.Field(default=(), exclude_if=lambda kinds: not kinds)

    @pydantic.model_validator(mode="after")
    def _picked_or_tabled(self) -> Self:
        if self.picks and self.columns:
            raise ValueError("items have either `picks` or `columns`")
        return self


class Assign(Strict):
    """`fit` is a choice about each item, whose options run from the worst fit to the best."""

    per_item: int = setting(3, "Reviews of each", ge=1, le=20)
    fit: Place | None = None


class Draw(Strict):
    role: Key
    size: int = setting(12, "Seats to draw", ge=3, le=200)
    alternates: int = setting(3, "Alternates to draw", ge=0, le=50)
    shares: Literal["pool", "equal"] = setting("pool", "The groups share the seats", "", SHARES)


class Letters(Strict):
    """What each item's owner is told at the outcome."""

    result: Key
    feedback: tuple[Place, ...] = ()
    # Where their email address is given, and the column that holds their name.
    address: Place | None = None
    name: Key | None = None


class Format(Strict):
    """One way of running a mechanism: the file without these roles, phases and results."""

    key: Key
    label: Label
    summary: str = ""
    without: tuple[Key, ...]


class LinkRequirement(Strict):
    """Something that the proposer links the arena to, or says why they cannot."""

    key: Key
    label: Label
    # The kind of subject, and if given, the sorts of it that will do.
    kind: Key
    of: tuple[Key, ...] = ()
    required: bool = True
