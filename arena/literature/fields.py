"""An expert's appraisal of each source that has been cited, in one table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from arena.base import text
from arena.engine import Field, FieldContext, FieldError, FormData, spec
from arena.evidence.citations import Citation, CitationBadge, refs_in, with_entries

MOST_IN_A_NOTE = 300
# Each with its heading, and for each answer its words and its colour.
QUESTIONS = {
    "bias": (
        "Risk of bias",
        {
            "low": ("low risk of bias", "good"),
            "some": ("some risk of bias", "warn"),
            "high": ("high risk of bias", "bad"),
        },
    ),
    "directness": (
        "Bears on the claim",
        {"direct": ("direct", "good"), "indirect": ("indirect", "warn")},
    ),
    "precision": (
        "Precision",
        {"precise": ("precise", "good"), "imprecise": ("imprecise", "warn")},
    ),
}
KEYS = (*QUESTIONS, "note")


@dataclass(frozen=True)
class SourcesToAppraise:
    sources: tuple[Citation, ...] = ()


@dataclass(frozen=True)
class Appraisal:
    source: Citation
    answers: Mapping[str, str]

    @property
    def cells(self) -> list[CitationBadge | None]:
        given = ((self.answers.get(key, ""), options) for key, (_, options) in QUESTIONS.items())
        return [CitationBadge(*options[one]) if one in options else None for one, options in given]

    @property
    def note(self) -> str:
        return self.answers.get("note", "")

    @property
    def in_words(self) -> str:
        said = ", ".join(cell.words for cell in self.cells if cell)
        return ". ".join(filter(None, [said, self.note]))

    @property
    def selects(self) -> Iterator[tuple[str, str, list[tuple[str, str]], str]]:
        for key, (heading, options) in QUESTIONS.items():
            yield (
                key,
                heading,
                [(one, one.capitalize()) for one in options],
                self.answers.get(key, ""),
            )


@spec.FIELD_TYPES.add
class Appraisals(Field):
    type: str = "appraisals"

    follows_state = True
    names_sources = True
    template = "fields/appraisals.html"

    @property
    def stands_alone(self) -> bool:
        return True

    def widget(
        self, form: FormData, name: str, context: FieldContext
    ) -> list[tuple[str, Appraisal]]:
        rows = ((spec.row_name(name, source.ref), source) for source in _offered(context))
        return [
            (row, Appraisal(source, {key: form.get(f"{row}-{key}", "") for key in KEYS}))
            for row, source in rows
        ]

    def read(self, form: FormData, name: str, context: FieldContext) -> list[dict[str, str]]:
        rows = (appraisal for _, appraisal in self.widget(form, name, context))
        return [{"ref": row.source.ref, **row.answers} for row in rows]

    def clean(self, value: Any, context: FieldContext) -> list[dict[str, str]] | None:
        if not isinstance(value, list | None):
            raise FieldError("This must be a list of appraisals.")
        known = {ref: one.ref for one in _offered(context) for ref in (one.ref, *one.work.refs)}
        rows = [_appraisal(given, known) for given in (value or [])[: len(known) + 1]]
        if len({row["ref"] for row in rows}) < len(rows):
            raise FieldError("This appraises one source twice.")
        return [row for row in rows if len(row) > 1] or None

    def offers_nothing(self, context: FieldContext) -> bool:
        return not _offered(context)

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        refs = [source.ref for source in _offered(context)]
        properties = {
            "ref": {"enum": refs} if refs else {"type": "string"},
            **{key: {"enum": list(options)} for key, (_, options) in QUESTIONS.items()},
            "note": {"type": "string", "maxLength": MOST_IN_A_NOTE},
        }
        return {
            "type": "array",
            "maxItems": len(refs),
            "$comment": "For each source cited so far. `bias` is its risk of bias.",
            "items": {"type": "object", "properties": properties, "required": ["ref"]},
        }

    def show(self, value: list[dict[str, str]], context: FieldContext) -> list[Appraisal]:
        known = {source.ref: source for source in (*_offered(context), *context.open_sources)}
        named = with_entries((Citation(row["ref"]) for row in value), context.library)
        return [
            Appraisal(known.get(one.ref, one), row) for one, row in zip(named, value, strict=True)
        ]

    def describe(self, value: list[dict[str, str]], context: FieldContext) -> str:
        rows = self.show(value, context)
        return "; ".join(f"{row.source.identifier.label}: {row.in_words}" for row in rows)

    def sample(self, random: Random, words: str, context: FieldContext) -> list[dict[str, str]]:
        levels = list(QUESTIONS["bias"][1])
        return [
            {"ref": source.ref, "bias": random.choice(levels), "note": words[:MOST_IN_A_NOTE]}
            for source in _offered(context)[:2]
        ]


def _offered(context: FieldContext) -> tuple[Citation, ...]:
    return context.now.sources if isinstance(context.now, SourcesToAppraise) else ()


def _appraisal(given: Any, known: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(given, dict) or not all(isinstance(part, str) for part in given.values()):
        raise FieldError(f"An appraisal has a ref, and any of {text.listing(KEYS)}, each as text.")
    if unknown := given.keys() - {"ref", *KEYS}:
        raise FieldError(f"An appraisal has no “{text.shorten(text.one_line(str(min(unknown))))}”.")
    written = text.one_line(given.get("ref", ""))[:2000]
    if (ref := known.get(next(iter(refs_in(written)), written))) is None:
        raise FieldError(f"“{text.shorten(written)}” has not been cited here so far.")
    row = {key: said for key in KEYS if (said := text.one_line(given.get(key, "")))}
    for key, (heading, options) in QUESTIONS.items():
        if key in row and row[key] not in options:
            raise FieldError(f"For “{heading}”, choose {text.listing(options, 'or')}.")
    if problem := text.too_long(row.get("note", ""), MOST_IN_A_NOTE):
        raise FieldError(f"The note on {written}: {problem}")
    return {"ref": ref, **row}
