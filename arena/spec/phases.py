"""One phase of a mechanism file: who answers what, by when, and who may read it."""

from collections.abc import Mapping
from datetime import timedelta
from enum import StrEnum
from math import ceil
from typing import Any, Literal

import pydantic
from pydantic import model_validator

from arena.base import times
from arena.base.strict import Key, Label, Strict
from arena.base.text import count
from arena.spec.effects import Assign, Condition, Drop
from arena.spec.fields import AnyField, Field, FieldContext
from arena.spec.fields.answers import ShownValue, show, show_packed
from arena.spec.fields.citations import Citations
from arena.spec.roles import AUDIENCE
from arena.spec.rules.ballots import Share

SHORTEST_MINUTES = 5
SHORTEST_SECONDS_IN_A_ROOM = 30
LONGEST_MINUTES = 90 * 24 * 60
LONGEST_LATE_MINUTES = 24 * 60
MOST_ROUNDS = 10
MOST_ANSWERS = 10_000


class Reveal(StrEnum):
    AT_ONCE = "at_once"
    AT_CLOSE = "at_close"
    ON_RELEASE = "on_release"
    AT_OUTCOME = "at_outcome"


class Identity(StrEnum):
    NAMED = "named"
    # A pseudonym, but named to the presiding officer.
    BLIND = "blind"
    PSEUDONYM = "pseudonym"
    AGGREGATE = "aggregate"


class Repeat(Strict):
    start: Key = pydantic.Field(alias="from")
    max: int = pydantic.Field(ge=1, le=MOST_ROUNDS)
    when: Condition | None = None
    # A result, without anything still at issue in which there is no further round.
    while_open: Key | None = None


class Phase(Strict):
    key: Key
    label: Label
    guidance: str = ""
    who: tuple[Key, ...] = pydantic.Field(min_length=1)
    # It runs only if a setting, which `field` names, has one of these values.
    when: Condition | None = None
    needs: Literal["each", "any", "jointly"] = "each"
    over: Literal[
        "arena",
        "each_item",
        "assigned_items",
        "all_items",
        "each_exhibit",
        "opposing_exhibits",
        "each_admitted",
    ] = "arena"
    # Items are answered on pages of their own: in any order, or in order with everyone following.
    pace: Literal["together", "queue", "in_order"] = "together"
    assign: Assign | None = None
    # An earlier phase, whose assignments this one keeps.
    assigned_in: Key | None = None
    # A result that says which items or candidates are still at issue.
    asks: Key | None = None
    # Though it is about the whole arena, nobody is asked if nothing is at issue.
    skip_if_none: bool = False
    # Results that are shown beside each item.
    shows: tuple[Key, ...] = ()
    minutes: int = pydantic.Field(ge=1, le=LONGEST_MINUTES)
    # In a room: its exact length, which `minutes` rounds up, and the roles that speak aloud.
    # Neither is stored unless it is given, so older terms read back as they were.
    seconds: int | None = pydantic.Field(
        default=None, ge=SHORTEST_SECONDS_IN_A_ROOM, exclude_if=lambda given: given is None
    )
    floor: tuple[Key, ...] = pydantic.Field(default=(), exclude_if=lambda given: not given)
    # A setting that holds a date. The phase runs to the end of that day, in place of `minutes`.
    until: Key | None = None
    answers: Literal["once", "replaceable", "repeatable"] = "once"
    # Nobody owes it, so it runs until its deadline or the presiding officer's word.
    optional: bool = False
    # A result that is worked out elsewhere. The phase closes when that is done, and not by time.
    waits_for: Key | None = None
    quota: int = pydantic.Field(default=1, ge=1, le=MOST_ANSWERS)
    starts_from: Key | None = None
    only: tuple[Key, ...] = ()
    # Once it has closed, whoever offered an item also reads the answers about it.
    tells_owner: bool = False
    reveal: Reveal = Reveal.AT_ONCE
    identity: Identity = Identity.NAMED
    on_miss: Literal["skip", "late", "forfeit", "pause"] = "skip"
    # Short of quorum at its deadline, it runs as long again.
    extends_once: bool = False
    freeze: bool = False
    releases: bool = False
    creates: Literal["exhibit", "amendment", "entry", "version"] | None = None
    admits: Condition | None = None
    # What becomes of an item on which nobody ruled.
    unruled: Literal["admitted_unless_opposed", "rejected"] = "admitted_unless_opposed"
    carries: Key | None = None
    stops: Condition | None = None
    recuses: Condition | None = None
    drops: Drop | None = None
    # Fields whose lines become an item's wordings, and new items.
    rewords: Key | None = None
    adds: Key | None = None
    # Each member of its roles meets the answers under labels, and in an order, of their own.
    shuffled: bool = False
    # For a joint draft: the attempts that it gets, the share of signatures that will do at the
    # deadline, and the phase that follows if all fail.
    attempts: int = pydantic.Field(default=1, ge=1, le=MOST_ROUNDS)
    enough: Share = "1"
    on_impasse: Key | None = None
    tally: tuple[Key, ...] = ()
    repeat: Repeat | None = None
    skip_in_last_round: bool = False
    fields: tuple[AnyField, ...] = pydantic.Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _conveniences(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = labelled(data)
        if isinstance(data.get("seconds"), int):
            data["minutes"] = ceil(data["seconds"] / 60)
        elif "minutes" not in data:
            hours = data.pop("hours", None)
            if not isinstance(hours, int | float) or not 0 < hours * 60 <= LONGEST_MINUTES:
                raise ValueError("give `hours` or `minutes`, up to 90 days, or it might never end")
            data["minutes"] = round(hours * 60)
        return data

    @property
    def length(self) -> timedelta:
        return timedelta(seconds=self.seconds or 60 * self.minutes)

    @property
    def length_in_words(self) -> str:
        whole, part = divmod(int(self.length.total_seconds()), 60)
        said = [times.length(whole)] * bool(whole) + [count(part, "second")] * bool(part)
        return " ".join(said)

    @property
    def citations_field(self) -> Citations | None:
        return next((field for field in self.fields if isinstance(field, Citations)), None)

    @property
    def is_anonymous(self) -> bool:
        return self.identity != Identity.NAMED

    @property
    def is_joint(self) -> bool:
        return self.needs == "jointly"

    @property
    def is_packed(self) -> bool:
        """Whether one contribution holds a seat's answers about all the items."""
        return self.over == "all_items"

    def show(self, values: Mapping[str, Any], context: FieldContext) -> list[ShownValue]:
        """One answer to it. What `values` lacks is left out."""
        return (show_packed if self.is_packed else show)(self.fields, values, context)

    @property
    def is_itemised(self) -> bool:
        """Whether its answers are read on each item's page, and not in the transcript."""
        return self.is_packed or self.pace != "together"

    @property
    def may_be_drafted(self) -> bool:
        """Whether its form, and any result that it is about, are known before it opens."""
        waits = self.is_joint or self.is_itemised or bool(self.shows)
        waits = waits or any(field.reads() for field in self.fields)
        return not (waits or self.is_over_offers or any(f.is_timely for f in self.fields))

    @property
    def is_over_offers(self) -> bool:
        """Whether it is about items that an earlier phase created."""
        return self.over in ("each_exhibit", "opposing_exhibits", "each_admitted")

    @property
    def is_ongoing(self) -> bool:
        """Whether anyone may answer again and again, and never owes an answer."""
        return self.optional and self.answers == "repeatable"

    @property
    def has_own_page(self) -> bool:
        return any(field.has_own_page for field in self.fields)

    @property
    def changes_items(self) -> bool:
        return bool(self.drops or self.rewords or self.adds)

    def fields_for(self, item: int | None, details: Mapping[str, Any]) -> tuple[Field, ...]:
        """What is asked about one item, or under None, about the whole."""
        once = self.is_packed and item is None
        return tuple(f for f in self.fields if f.once == once and (once or f.applies(details)))

    @property
    def is_voluntary(self) -> bool:
        return self.optional or AUDIENCE in self.who

    @property
    def offers_items(self) -> bool:
        """Whether each answer becomes something to be admitted or rejected."""
        return self.creates in ("exhibit", "amendment", "entry")

    @property
    def is_secret(self) -> bool:
        """Not even the presiding officer knows whose answer is whose."""
        return self.identity in (Identity.PSEUDONYM, Identity.AGGREGATE)

    @property
    def is_permanent(self) -> bool:
        return self.answers != "replaceable"

    @property
    def late_minutes(self) -> int:
        """How long after its deadline a turn is still accepted."""
        return min(self.minutes, LONGEST_LATE_MINUTES) if self.on_miss == "late" else 0

    @property
    def takes_figures(self) -> bool:
        """An upload is its uploader's alone, so a joint draft can name none."""
        return not self.is_joint and any(field.takes_figures for field in self.fields)

    @property
    def takes_uploads(self) -> bool:
        return self.takes_figures or any(field.takes_file for field in self.fields)

    @property
    def takes_writing(self) -> bool:
        return any(field.is_writing and field.required for field in self.fields)


def labelled(data: dict[str, Any], by: str = "key") -> dict[str, Any]:
    return {"label": str(data.get(by, "")).replace("_", " ").capitalize() or "Unnamed", **data}
