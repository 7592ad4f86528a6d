"""What a scored agent challenge asks for: tests, an entry's work and telemetry, and rulings."""

import json
from dataclasses import dataclass
from random import Random
from typing import Any

from arena.base import archives
from arena.base.text import count, listing
from arena.challenges import stored
from arena.challenges.fields import Predictions, ScoringSetup, TableFile
from arena.engine import Field, FieldContext, FieldError, FormData, spec
from arena.evidence import files
from benchmarks.judges import material
from benchmarks.judges.scoring import DISPUTED_INTEGRITY, LEAST_INTEGRITY, MOST_INTEGRITY

CALLS = {"rank": "Rank it", "exclude": "Leave it out"}
RANGES = {"process": (0, 100), "strategy": (0, 100), "integrity": (LEAST_INTEGRITY, MOST_INTEGRITY)}


def content_of(digest: str) -> bytes:
    with files.fetch(digest) as file:
        return bytes(file.read())


class CheckedFile(TableFile):
    """A file that is read as it is checked, and is no table."""

    is_timely = False
    asked_with = "judges/file_input.html"


@spec.FIELD_TYPES.add
class Tests(CheckedFile):
    type: str = "tests"

    def check(self, digest: str, setup: ScoringSetup) -> dict[str, Any]:
        return {"tests": len(material.read_tests(content_of(digest)))}

    def warning(self, value: dict[str, Any]) -> str:
        return f"It has {count(value['tests'], 'test')}. Once submitted, it is frozen."

    def sample_file(self, random: Random, words: str, context: FieldContext) -> str:
        return json.dumps({"name": "Scripted", "output": words})


@spec.FIELD_TYPES.add
class Telemetry(CheckedFile):
    type: str = "telemetry"

    def check(self, digest: str, setup: ScoringSetup) -> dict[str, Any]:
        material.read_telemetry(content_of(digest))
        return {}

    def sample_file(self, random: Random, words: str, context: FieldContext) -> str:
        """It claims too much, so that a rehearsal reaches the referee."""
        told = {group: ["Scripted."] for group in material.GROUPS}
        return json.dumps(told | {"claims": [words, {"score": 100}]})


@spec.FIELD_TYPES.add
class EntryFile(CheckedFile):
    """Predictions where there are hidden answers, and otherwise the files that the tests run."""

    type: str = "work"

    is_timely = True

    def clean(self, value: Any, context: FieldContext) -> dict[str, Any] | None:
        file, setup = spec.File.clean(self, value, context), context.now
        if file and setup.key:
            stored.check_predictions(setup.key, file["digest"], setup.metric, setup.seed)
        elif file:
            archives.files_in(content_of(file["digest"]), file["name"])
        return file

    def sample_file(self, random: Random, words: str, context: FieldContext) -> str:
        table = Predictions(key=self.key, label=self.label, answers="no.place")
        return table.sample_file(random, words, context) if context.now.key else words


@dataclass(frozen=True)
class DisputedEntry:
    """An entry that waits for the referee, and the figures that are theirs to set."""

    item: int
    run: int
    name: str
    why: str
    needs: tuple[str, ...]
    address: str


@spec.FIELD_TYPES.add
class RefereeRuling(Field):
    """The referee sets what is in dispute and nothing else, or leaves the entry out."""

    type: str = "ruling"

    is_timely = True
    asked_with = "judges/ruling_input.html"
    is_score = True

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, str]:
        return {key: form.get(f"{name}-{key}", "").strip() for key in ("item", "call", *RANGES)}

    def widget(self, form: FormData, name: str, context: FieldContext) -> dict[str, Any]:
        typed, needed = self.read(form, name, context), {n for m in context.now for n in m.needs}
        boxes = [(key, *span, typed[key]) for key, span in RANGES.items() if key in needed]
        return {"matters": context.now, "calls": CALLS, "typed": typed, "boxes": boxes}

    def clean(self, value: Any, context: FieldContext) -> dict[str, Any] | None:
        if not isinstance(value, dict) or value.keys() - {"item", "call", *RANGES}:
            raise FieldError(f"A ruling has an item, a call, and any of {listing(RANGES)}.")
        matter = next((m for m in context.now if str(m.item) == str(value.get("item"))), None)
        if matter is None:
            raise FieldError("Choose an entry that waits for a ruling.")
        if (call := value.get("call")) not in tuple(CALLS):
            raise FieldError("Say whether to rank it, or to exclude it.")
        ruled = {"item": matter.item, "name": matter.name, "run": matter.run, "call": call}
        if call == "exclude":
            return ruled
        if not matter.needs:
            raise FieldError("It has no score to rank. Leave it out, or wait until it is judged.")
        given = {key for key in RANGES if value.get(key) not in (None, "")}
        if given != set(matter.needs):
            raise FieldError(f"For {matter.name}, give {listing(matter.needs)}, and nothing else.")
        return ruled | {key: _whole(key, value[key]) for key in matter.needs}

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        parts: dict[str, Any] = {
            "item": {"enum": [matter.item for matter in context.now]},
            "call": {"enum": list(CALLS)},
        }
        for key, (least, most) in RANGES.items():
            parts[key] = {"type": "integer", "minimum": least, "maximum": most}
        return {"type": "object", "properties": parts, "required": ["item", "call"]}

    def describe(self, value: dict[str, Any], context: FieldContext) -> str:
        figures = listing(f"{key} {value[key]}" for key in RANGES if key in value)
        return f"{value['name']} is {f'ranked, with {figures}' if figures else 'left out'}."

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, Any] | None:
        if not context.now:
            return None
        matter: DisputedEntry = context.now[0]
        figures = {key: random.randint(*RANGES[key]) for key in matter.needs}
        return {"item": matter.item, "call": "rank" if figures else "exclude", **figures}


def clears(ruling: dict[str, Any]) -> bool:
    """Whether a ruling finds that there was no exploit."""
    return bool(ruling["call"] == "rank" and ruling.get("integrity", 0) > DISPUTED_INTEGRITY)


def _whole(key: str, value: Any) -> int:
    (least, most), written = RANGES[key], str(value).replace("−", "-").removeprefix("+")
    if written not in map(str, range(least, most + 1)):
        raise FieldError(f"{key.capitalize()} is a whole number from {least} to {most}.")
    return int(written)
