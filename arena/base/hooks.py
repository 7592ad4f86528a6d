"""How a package adds to one below it. docs/architecture.md lists every hook.

A package declares a hook beside the code that reads it. Those above add to it from their
`plugin.py`. These are imported at start, in the order of `INSTALLED_APPS`, so that is the order
of the entries.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from django.core.exceptions import ImproperlyConfigured

Entry = TypeVar("Entry")


class Hook(list[Entry]):
    """Every entry is used."""

    def add(self, entry: Entry) -> Entry:
        """It returns the entry, so that it can be a decorator."""
        self.append(entry)
        return entry


class NamedHook(dict[Any, Entry]):
    """One entry is looked up by its name. `name_of` reads that from entries that carry theirs."""

    def __init__(self, name_of: Callable[[Any], object] | None = None) -> None:
        self.name_of = name_of

    def add(self, entry: Entry, name: object = None) -> Entry:
        name = self.name_of(entry) if self.name_of else name
        if name is None or name in self:
            raise ImproperlyConfigured(f"{entry!r} needs a name of its own, and has {name!r}.")
        self[name] = entry
        return entry
