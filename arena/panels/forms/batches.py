"""Answering many items at once, from a table and a heap of files."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django import forms
from django.core import signing

from arena.base import tables
from arena.base.faults import Faults
from arena.base.forms import Form
from arena.base.refusals import Refusal
from arena.base.text import listing, shorten
from arena.panels.forms.file_names import Match, Matcher
from arena.spec import Phase
from arena.spec.fields.base import Dimension
from arena.spec.fields.choice import Choice
from arena.web.forms.answer import prefix_of

SALT = "batch"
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
                help_text="Name each in the table, or by its title, applicant or number.",
                required=False,
            )

    def filled(
        self, asked: Mapping[int | None, str], rows: Mapping[int, tables.Row]
    ) -> dict[int, dict[str, Any]]:
        """By item, its inputs. Rows for items that are not `asked` are passed over."""
        filled: dict[int, dict[str, Any]] = {
            item: {
                prefix_of(item) + name: self._value(name, row.cells[c])
                for c, name in self.columns.items()
                if row.cells[c]
            }
            for item, row in rows.items()
            if item in asked
        }
        if not (any(filled.values()) or self.cleaned_data.get("files")):
            raise Refusal(
                "empty", "There is nothing in this for any item that you have yet to answer."
            )
        return {item: inputs for item, inputs in sorted(filled.items()) if inputs}

    def matches(self, rows: Mapping[int, tables.Row], matcher: Matcher) -> list[Match]:
        """For each file. Where two would go to one item, neither does."""
        named = defaultdict(list)
        for item, row in rows.items():
            named[row.cells["file"].casefold()].append(item)
        found = [
            Match(items[0], "Named in the table.")
            if len(items := named[file.name.casefold()]) == 1
            else matcher.match(file.name)
            for file in self.cleaned_data.get("files", [])
        ]
        files = Counter(match.item for match in found)
        shared = "Another file matches the same one, number {}."
        return [
            Match(None, shared.format(match.item))
            if match.item and files[match.item] > 1
            else match
            for match in found
        ]

    def rows(self, every: Mapping[int | None, str]) -> dict[int, tables.Row]:
        if not (table := self.cleaned_data.get("table")):
            return {}
        content, optional = table.read(tables.MOST_BYTES + 1), [*self.columns, "file"]
        faults = Faults()
        try:
            key, rows = "title", tables.read(content, ["title"], optional, faults=faults)
        except Refusal as refusal:
            if refusal.code != "no-header":
                raise
            key, rows = "item", tables.read(content, ["item"], optional, faults=faults)
        found: dict[int, tables.Row] = {}
        for row in rows:
            with faults.noted():
                if (item := _item_named(row.needed(key), every)) is None:
                    raise row.fault(
                        f"“{shorten(row.cells[key])}” is not one item’s title or number"
                    )
                if found.setdefault(item, row) is not row:
                    raise row.fault(f"this item is already in row {found[item].line}")
        faults.refuse()
        return found

    def _value(self, name: str, cell: str) -> str:
        field = next((field for field in self.phase.fields if field.key == name), None)
        options = field.options if isinstance(field, Choice) else ()
        return next((key for key, label in options if label.casefold() == cell.casefold()), cell)


@dataclass(frozen=True)
class PendingBatch:
    """What waits while the matches are checked, since a browser sends a file only once."""

    # The inputs that the table fills, by item.
    filled: list[tuple[int, dict[str, str]]]
    # Each file's name and digest, the item that it seems to be for, and why.
    files: list[tuple[str, str, int | None, str]]

    def signed(self) -> str:
        return signing.dumps(asdict(self), salt=SALT, compress=True)

    @classmethod
    def of(cls, signed: str) -> "PendingBatch | None":
        try:
            return cls(**signing.loads(signed, salt=SALT))
        except signing.BadSignature:
            return None


class MatchesForm(Form):
    """By number, since a list of every title for every file would grow with their square."""

    pending = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, data: Any, pending: PendingBatch, asked: Mapping[int | None, str]) -> None:
        super().__init__(data, initial={"pending": pending.signed()})
        self.waiting, self.asked = pending, asked
        for place, (name, _, item, why) in enumerate(pending.files):
            if item and item not in asked:
                item, why = None, f"It matches number {item}, which you have already answered."
            self.fields[f"file-{place}"] = forms.IntegerField(
                label=name,
                help_text=f"{item}. {asked[item]}. {why}" if item else f"Not attached. {why}",
                initial=item,
                required=False,
                widget=forms.TextInput({"list": "items", "inputmode": "numeric", "size": 4}),
            )

    def filled(self, file_key: str) -> dict[int, dict[str, str]]:
        filled, errors = dict(self.waiting.filled), {}
        for place, (_, digest, *_) in enumerate(self.waiting.files):
            if (item := self.cleaned_data[name := f"file-{place}"]) is None:
                continue
            if item not in self.asked:
                errors[name] = f"None of your open items has the number {item}."
            elif (
                filled.setdefault(item, {}).setdefault(prefix_of(item) + file_key, digest) != digest
            ):
                errors[name] = f"Another file is chosen for “{shorten(self.asked[item])}”."
        if errors or not filled:
            raise Refusal("invalid", "Give a number for at least one file.", errors)
        return dict(sorted(filled.items()))


def _item_named(name: str, every: Mapping[int | None, str]) -> int | None:
    def plain(words: str) -> str:
        return re.sub(r"[\W_]", "", words.casefold())

    titled = [item for item, title in every.items() if plain(title) == plain(name)]
    number = re.fullmatch(r"([0-9]{1,4})", name)
    found = titled or ([int(number[1])] if number and int(number[1]) in every else [])
    return found[0] if len(found) == 1 else None
