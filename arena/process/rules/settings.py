"""The keys of a rule or an allocator that a proposer may set, before anyone accepts them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pydantic

from arena.base.strict import Strict


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    help: str
    value: Any
    choices: Mapping[str, str]
    is_number: bool

    @property
    def shown(self) -> str:
        if self.value in (None, ""):
            return ""
        return f"{self.value:,}" if self.is_number else self.choices.get(self.value, self.value)


def setting(
    default: Any, label: str, help: str = "", choices: dict[str, Any] | None = None, **limits: Any
) -> Any:
    extra: dict[str, Any] = {"choices": choices or {}}
    return pydantic.Field(default, title=label, description=help, json_schema_extra=extra, **limits)


def settings_of(owner: Strict) -> Iterator[Setting]:
    for name, declared in type(owner).model_fields.items():
        extra: Any = declared.json_schema_extra
        if extra:
            about = (declared.title or name, declared.description or "", getattr(owner, name))
            yield Setting(name, *about, extra["choices"], not isinstance(declared.default, str))
