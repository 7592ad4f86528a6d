"""Answering many items at once, from a table and a heap of files."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from django import forms

from arena.base import tables
from arena.base.forms import Form
from arena.base.refusals import Invalid, Refusal
from arena.base.text import listing, shorten
from arena.process.fields.base import Dimension
from arena.process.fields.words import Choice
from arena.process.forms.answer import prefix_of
from arena.process.procedure import Phase

TYPED = ("amount", "email", "probability", "prose", "scale", "choice")


class ManyFiles(forms.ClearableFileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = ManyFiles

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [super(FilesField, self).clean(file) for file in data or []]


class BatchForm(Form):
    def __init__(self, data: Any, files: Any, phase: Phase, rubric: Sequence[Dimension]) -> None:
        super().__init__(data, files)
        self.phase = phase
        self.file_key = next((field.key for field in phase.fields if field.type == "file"), "")
        # Each column, and the input that it fills.
        self.columns = {field.key: field.key for field in phase.fields if field.type in TYPED}
        for key in (field.key for field in phase.fields if field.type == "rubric"):
            self.columns |= {
                tables.column_name(d.label): f"{key}-{n}" for n, d in enumerate(rubric)
            }
        columns = listing([*self.columns, *["file"] * bool(self.file_key)])
        self.fields["table"] = forms.FileField(
            label="A CSV or Excel file",
            help_text=f"Each row has a title or an item number, and any of: {columns}.",
            required=not self.file_key,
        )
        if self.file_key:
            self.fields["files"] = FilesField(
                label="The files",
                help_text="Name each in the table, or by its title, or by its number first.",
                required=False,
            )

    def filled(
        self, asked: Mapping[int | None, str], every: Mapping[int | None, str]
    ) -> dict[int, dict[str, Any]]:
        """By item, its inputs. Rows for items that are not `asked` are passed over."""
        rows = self._rows(every)
        filled: dict[int, dict[str, Any]] = {
            item: {
                prefix_of(item) + name: self._value(name, row.cells[c])
                for c, name in self.columns.items()
                if row.cells[c]
            }
            for item, row in rows.items()
            if item in asked
        }
        named = {
            row.cells["file"].casefold(): item for item, row in rows.items() if row.cells["file"]
        }
        for file in self.cleaned_data.get("files", []):
            item = named.get(file.name.casefold()) or _item_named(
                PurePath(file.name).stem, every, loosely=True
            )
            if item is None or item not in asked:
                raise Invalid(
                    "files",
                    f"{file.name} matches none of your open items. Nothing was filled in.",
                )
            if (name := prefix_of(item) + self.file_key) in filled.setdefault(item, {}):
                raise Invalid(
                    "files", f"Two files match “{shorten(every[item])}”. Nothing was filled in."
                )
            filled[item][name] = file
        if not any(filled.values()):
            raise Refusal(
                "empty", "There is nothing in this for any item that you have yet to answer."
            )
        return {item: inputs for item, inputs in sorted(filled.items()) if inputs}

    def _rows(self, every: Mapping[int | None, str]) -> dict[int, tables.Row]:
        if not (table := self.cleaned_data.get("table")):
            return {}
        content, optional = table.read(tables.MOST_BYTES + 1), [*self.columns, "file"]
        try:
            key, rows = "title", tables.read(content, ["title"], optional)
        except Refusal as refusal:
            if refusal.code != "no-header":
                raise
            key, rows = "item", tables.read(content, ["item"], optional)
        found: dict[int, tables.Row] = {}
        for row in rows:
            if (item := _item_named(row.needed(key), every)) is None:
                raise row.fault(f"“{shorten(row.cells[key])}” is not one item’s title or number")
            if found.setdefault(item, row) is not row:
                raise row.fault(f"this item is already in row {found[item].line}")
        return found

    def _value(self, name: str, cell: str) -> str:
        field = next((field for field in self.phase.fields if field.key == name), None)
        options = field.options if isinstance(field, Choice) else ()
        return next((key for key, label in options if label.casefold() == cell.casefold()), cell)


def _item_named(name: str, every: Mapping[int | None, str], *, loosely: bool = False) -> int | None:
    def plain(words: str) -> str:
        return re.sub(r"[\W_]", "", words.casefold())

    titled = [item for item, title in every.items() if plain(title) == plain(name)]
    number = (re.match if loosely else re.fullmatch)(r"([0-9]{1,4})(?![0-9])", name)
    found = titled or ([int(number[1])] if number and int(number[1]) in every else [])
    return found[0] if len(found) == 1 else None
