"""The sources that an answer cites: those named in its text, and any listed beside it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import pydantic

from arena.base import text
from arena.base.digests import digest
from arena.evidence import identifiers
from arena.evidence.citations import STANCES, STORED, Citation, with_entries
from arena.evidence.designs import DESIGNS
from arena.evidence.quoting import QuotedWords, quotations_in, why_too_many
from arena.spec.fields import writing
from arena.spec.fields.base import FIELD_TYPES, Field, FieldContext, FieldError, FormData

MOST_SOURCES = 100
MOST_IN_A_CITATION = {"title": 500, "label": 60, "quote": 2000, "locator": 120}
DETAILS = STORED
UNSUPPORTED = "(unsupported)"


@dataclass(frozen=True)
class CitationInputs:
    """The inputs for one source. Their names follow the source, so they survive edits above."""

    name: str
    citation: Citation
    inadmissible: bool

    @property
    def revision(self) -> str:
        """It leaves out what is typed, so that typing never redraws the row."""
        return digest([self.inadmissible, repr(self.citation.entry)])[:16]

    @property
    def is_awaited(self) -> bool:
        """Whether more will soon be known of it."""
        is_looked_up = self.citation.entry and self.citation.entry.state == "waiting"
        return bool(is_looked_up) or any(check.is_awaited for check in self.citation.checks)


@dataclass(frozen=True)
class CitationsInput:
    listed: str
    rows: list[CitationInputs]
    unrecognised: list[str]
    frozen: list[tuple[str, Citation, bool]]
    stances = STANCES
    designs = DESIGNS


@FIELD_TYPES.add
class Citations(Field):
    type: str = "citations"
    min: int = pydantic.Field(default=0, ge=0, le=MOST_SOURCES)
    frozen_only: bool = False
    # An answer that marks something as `UNSUPPORTED` may then cite fewer.
    unless_unsupported: bool = False

    template = "fields/citations.html"

    def widget(self, form: FormData, name: str, context: FieldContext) -> CitationsInput:
        listed = text.lines(form.get(name, ""))[: MOST_SOURCES + 1]
        entries = {line: identifiers.find_in_entry(line[:2000]) for line in listed}
        frozen = {source.ref: source for source in context.frozen if self.frozen_only}
        picks = {ref: f"{row_name(name, ref)}-picked" for ref in frozen}
        refs = [
            *(found.ref for found in identifiers.find(context.writing)),
            *(found.ref for entry in entries.values() for found in entry),
            *(ref for ref, pick in picks.items() if form.get(pick)),
        ]
        named = [Citation(ref) for ref in list(dict.fromkeys(refs))[: MOST_SOURCES + 1]]
        same = {source.same: source for source in frozen.values()}
        return CitationsInput(
            listed=form.get(name, ""),
            rows=[
                self._row(form, row_name(name, cited.ref), cited, same.get(cited.same), context)
                for cited in with_entries(named, context.library)
            ],
            unrecognised=[line for line, found in entries.items() if not found],
            frozen=[(pick, frozen[ref], bool(form.get(pick))) for ref, pick in picks.items()],
        )

    def _row(
        self,
        form: FormData,
        name: str,
        cited: Citation,
        frozen: Citation | None,
        context: FieldContext,
    ) -> CitationInputs:
        # Only its labels are offered. Words that were copied could not be withheld or erased.
        known = {"stance": frozen.stance, "design": frozen.design} if frozen else {}
        details = {key: form.get(f"{name}-{key}", known.get(key, "")) for key in DETAILS}
        details["design"] = details["design"] or cited.work.design
        typed = replace(Citation.of({**details, "ref": cited.ref}), entry=cited.entry)
        inadmissible = self.frozen_only and not frozen
        return CitationInputs(name, _checked(typed, context), inadmissible)

    def is_slow(self, answer: Mapping[str, Any]) -> bool:
        """A paper is prepared for its first quotation."""
        given = answer.get(self.key)
        listed = given[: MOST_SOURCES + 1] if isinstance(given, list) else []
        written = (
            one[: writing.MOST_CHARACTERS] for one in answer.values() if isinstance(one, str)
        )
        quoting = (isinstance(one, dict) and one.get("quote") for one in listed)
        return any(quoting) or any(map(quotations_in, written))

    def read(self, form: FormData, name: str, context: FieldContext) -> list[dict[str, str]]:
        inputs = self.widget(form, name, context)
        return [
            *({"ref": line} for line in inputs.unrecognised),
            *(replace(r.citation, label=r.citation.short_name).stored() for r in inputs.rows),
        ]

    def clean(self, value: Any, context: FieldContext) -> list[dict[str, Any]] | None:
        if not isinstance(value, list | None):
            raise FieldError("This must be a list of citations.")
        cited = {citation.ref: citation for citation in map(_citation, value or [])}
        for found in identifiers.find(context.writing):
            cited.setdefault(found.ref, Citation(found.ref))
        if len(cited) > MOST_SOURCES:
            raise FieldError(f"This cites more than {MOST_SOURCES} sources, which is the limit.")
        frozen = {source.same for source in context.frozen}
        known = list(cited.values())
        if self.frozen_only or self.min > 1:  # Only then does it matter which are one source.
            known = with_entries(known, context.library)
        if self.frozen_only and (outside := [c for c in known if c.same not in frozen]):
            raise FieldError(f"You may cite only the frozen evidence, and not {_named(outside)}.")
        if len({citation.same for citation in known}) < self._needed(context):
            kind = "from the frozen evidence" if self.frozen_only else "by PMID, DOI or dataset"
            raise FieldError(f"Cite at least {text.count(self._needed(context), 'source')} {kind}.")
        if bare := [c for c in cited.values() if not (c.stance_label and c.design_label)]:
            raise FieldError(f"Choose a stance and a study design for {_named(bare)}.")
        if problem := why_too_many(context.writing):
            raise FieldError(problem)
        return [_checked(citation, context).sealed() for citation in cited.values()] or None

    def offers_nothing(self, context: FieldContext) -> bool:
        return self.frozen_only and not context.frozen

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        ref: dict[str, Any] = {"type": "string", "examples": ["pmid:36449413"]}
        if self.frozen_only:
            ref = {"enum": [source.ref for source in context.frozen]}
        texts = {name: {"type": "string", "maxLength": n} for name, n in MOST_IN_A_CITATION.items()}
        choices = {"stance": {"enum": list(STANCES)}, "design": {"enum": list(DESIGNS)}}
        return {
            "type": "array",
            "minItems": self._needed(context),
            "maxItems": MOST_SOURCES,
            "$comment": "Every source that the answer's text names must be listed here.",
            "items": {
                "type": "object",
                "properties": {"ref": ref, **choices, **texts},
                "required": ["ref", *choices],
            },
        }

    def _needed(self, context: FieldContext) -> int:
        """Nobody is asked for more than was frozen."""
        if self.unless_unsupported and UNSUPPORTED in context.writing:
            return 0
        return (
            min(self.min, len({source.same for source in context.frozen}))
            if self.frozen_only
            else self.min
        )

    def show(self, value: list[dict[str, str]], context: FieldContext) -> list[Citation]:
        known = {cited.ref: cited for cited in context.citations}
        cited = (known.get(stored["ref"]) or Citation.of(stored) for stored in value)
        return with_entries(cited, context.library)

    def describe(self, value: list[dict[str, str]], context: FieldContext) -> str:
        return "; ".join(map(_in_words, self.show(value, context)))

    def sample(self, random: Random, words: str, context: FieldContext) -> list[dict[str, str]]:
        if self.frozen_only:
            return [source.stored() for source in context.frozen[: max(self.min, 1)]]
        return [
            {
                "ref": f"doi:10.5555/rehearsal.{random.randrange(10**9)}",  # A prefix for tests.
                "stance": random.choice(list(STANCES)),
                "design": random.choice(list(DESIGNS)),
                "title": words,
            }
            for _ in range(max(self.min, 1))
        ]


def row_name(name: str, ref: str) -> str:
    return f"{name}-{digest(ref)[:10]}"


def _checked(cited: Citation, context: FieldContext) -> Citation:
    own = [QuotedWords(text.one_line(cited.quote), (cited.ref,))] if cited.quote.strip() else []
    in_text = (one for one in quotations_in(context.writing) if one.ref == cited.ref)
    quoted = dict.fromkeys(replace(one, named_at=0) for one in (*own, *in_text))
    checks = tuple(one.checked(context.check_quotation) for one in quoted)
    return replace(cited, checks=checks) if checks else cited


def _in_words(cited: Citation) -> str:
    about = [cited.stance_label, cited.design_label, *(mark.words for mark in cited.marks)]
    said = [f"“{cited.quote}”" * bool(cited.quote), cited.locator]
    checks = cited.checks or [cited.quote_check] * bool(cited.quote)
    said += [f"[quotation {check.verdict}]" for check in checks]
    return " ".join(filter(None, [f"{cited.identifier.label} ({', '.join(about)})", *said]))


def _named(citations: list[Citation]) -> str:
    return text.listing(citation.identifier.label for citation in citations)


def _citation(given: Any) -> Citation:
    """A program may send a stored one again. Its checks are made afresh."""
    given = given | {"checks": ""} if isinstance(given, dict) else given
    if not isinstance(given, dict) or not all(isinstance(part, str) for part in given.values()):
        raise FieldError("A citation has a ref, a stance and a design, each as text.")
    written = text.one_line(given.get("ref", ""))
    found = identifiers.find_in_entry(written[:2000])
    if len(found) != 1:
        raise FieldError(
            f"“{text.shorten(written)}” is not a PMID, a DOI or a dataset accession, "
            "nor an arXiv, PMC or trial number. "
            "For a dataset elsewhere, put “dataset:” before its web address."
        )
    details = {detail: text.one_line(given.get(detail, "")) for detail in DETAILS}
    for detail, most in MOST_IN_A_CITATION.items():
        if problem := text.too_long(details[detail], most):
            raise FieldError(f"The {detail} of {found[0].label}: {problem}")
    return Citation.of({**details, "ref": found[0].ref})
