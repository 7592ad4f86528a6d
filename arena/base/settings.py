"""The keys of a mechanism's parts that a proposer may set, before anyone accepts them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import pydantic

from arena.base.strict import Key, Strict


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    help: str
    value: Any
    choices: Mapping[str, str]
    is_number: bool
    # "date", "text" or "amount", where one plain line will not do.
    kind: str = ""
    # Another setting's name and choice, where this counts only with that.
    when: tuple[str, ...] = ()

    @property
    def shown(self) -> str:
        if self.value in (None, ""):
            return ""
        return f"{self.value:,}" if self.is_number else self.choices.get(self.value, self.value)


def setting(
    default: Any,
    label: str,
    help: str = "",
    choices: dict[str, Any] | None = None,
    kind: str = "",
    when: tuple[str, ...] = (),
    **limits: Any,
) -> Any:
    extra: dict[str, Any] = {"choices": choices or {}, "kind": kind, "when": when}
    return pydantic.Field(default, title=label, description=help, json_schema_extra=extra, **limits)


class Settable(Strict):
    """A part whose keys are fixed by its file, but for those that the file names here."""

    settable: tuple[Key, ...] = ()

    @pydantic.model_validator(mode="after")
    def _has_them(self) -> Self:
        if unknown := set(self.settable) - {setting.name for setting in settings_of(self)}:
            raise ValueError(f"`settable` names {min(unknown)}, which a proposer cannot set")
        if empty := [name for name in self.settable if not getattr(self, name)]:
            raise ValueError(f"the {empty[0]} setting cannot be left empty")
        return self


def settings_of(owner: Strict) -> Iterator[Setting]:
    for name, declared in type(owner).model_fields.items():
        extra: Any = declared.json_schema_extra
        if extra and (not isinstance(owner, Settable) or name in owner.settable):
            about = (declared.title or name, declared.description or "", getattr(owner, name))
            is_number = not isinstance(declared.default, str)
            yield Setting(name, *about, extra["choices"], is_number, extra["kind"], extra["when"])


def grouped(settings: Iterable[Setting]) -> dict[str, Setting]:
    """By name, with each after the choice that it depends on."""
    found = {one.name: one for one in settings}
    ordered = sorted(
        found.values(), key=lambda s: (list(found).index((*s.when, s.name)[0]), s.when)
    )
    return {one.name: one for one in ordered}


def in_force(settings: Mapping[str, Setting]) -> list[Setting]:
    return [s for s in settings.values() if not s.when or settings[s.when[0]].value == s.when[1]]
