"""Judging anonymous candidates: the ballot, credited grafts, and the check of citations."""

from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar

import pydantic
from django.utils.safestring import SafeString

from arena.base import markup
from arena.base.settings import setting
from arena.base.strict import Label
from arena.base.text import count, listing, one_line
from arena.catalogue.fields import ballot_text, linting
from arena.catalogue.fields.references import Reference, resolve
from arena.evidence.prose import render_uncited
from arena.methods.averages import trimmed
from arena.spec.fields.base import (
    FIELD_TYPES,
    EarlierAnswer,
    Field,
    FieldContext,
    FieldError,
    FormData,
    Place,
    said_at,
)
from arena.spec.fields.shapes import ShownAsList
from arena.spec.fields.writing import MOST_CHARACTERS, checked_text

VERDICT_PARTS = ("score", "strengths", "risks")
HOLDS, FAILS = "holds", "fails"
# For a word in backticks, such as `None`, that was never meant as a citation.
PLAIN = "not_cited"
FINDINGS = {
    HOLDS: "says what is claimed",
    FAILS: "does not say what is claimed",
    PLAIN: "is not a citation",
}


class OnCandidates(Field):
    candidates: Place

    draws_on = {"candidates": "prose"}

    def offered(self, context: FieldContext) -> list[tuple[EarlierAnswer, str]]:
        return said_at(self.candidates, context)


class OnInputs(OnCandidates):
    """`path` and `file` are the two fields of the phase that froze the inputs."""

    path: Place
    file: Place

    draws_on = OnCandidates.draws_on | {"path": "prose", "file": "file"}

    def inputs(self, context: FieldContext) -> dict[str, str]:
        key = self.path.partition(".")[2]
        frozen = ((said.values.get(key), file) for said, file in said_at(self.file, context))
        return {one_line(path).removeprefix("./"): file["digest"] for path, file in frozen if path}

    def references(self, writings: list[str], context: FieldContext) -> list[Reference]:
        return resolve(writings, self.inputs(context), (text for _, text in self.offered(context)))


@dataclass(frozen=True)
class VerdictInput:
    label: str
    candidate: SafeString
    name: str
    typed: dict[str, str]


@dataclass(frozen=True)
class BallotInput:
    # The name of each input's box, its path, and whether it is ticked.
    inputs: list[tuple[str, str, bool]]
    verdicts: list[VerdictInput]
    markdown: str


@FIELD_TYPES.add
class Ballot(OnInputs):
    """Answered in Markdown. A form is turned into the same Markdown, and checked the same way."""

    type: str = "ballot"
    min: int = 0
    max: int = 10
    sentinel: Label = setting(linting.SENTINEL, "The line that ends a ballot")
    engines: tuple[Label, ...] = pydantic.Field(default=linting.ENGINES, max_length=50)

    is_writing = True
    stands_alone: ClassVar[bool] = True
    checks_names: ClassVar[bool] = True
    clerk_may_enter: ClassVar[bool] = False

    def widget(self, form: FormData, name: str, context: FieldContext) -> BallotInput:
        boxes = ((f"{name}-read-{n}", path) for n, path in enumerate(self.inputs(context)))

        def verdict(said: EarlierAnswer, candidate: str) -> VerdictInput:
            own = f"{name}-{said.label}"
            typed = {part: form.get(f"{own}-{part}", "").strip() for part in VERDICT_PARTS}
            return VerdictInput(said.label, markup.render(candidate), own, typed)

        return BallotInput(
            [(box, path, bool(form.get(box))) for box, path in boxes],
            [verdict(said, candidate) for said, candidate in self.offered(context)],
            form.get(name, ""),
        )

    def read(self, form: FormData, name: str, context: FieldContext) -> Any:
        typed = self.widget(form, name, context)
        return typed.markdown if typed.markdown.strip() else typed

    def clean(self, value: Any, context: FieldContext) -> dict[str, Any] | None:
        filled = self._written_out(value) if isinstance(value, BallotInput) else value
        if not checked_text(filled):
            return None
        # Blank lines at the top are kept, so that line numbers are the sender's own.
        written = "\n" * filled[: len(filled) - len(filled.lstrip())].count("\n") + checked_text(
            filled
        )
        labels = {said.label: said.voice for said, _ in self.offered(context)}
        findings = linting.lint(
            written,
            required=list(self.inputs(context)),
            engines=linting.off_topic(self.engines, context.topic),
            people=context.names,
            sentinel=self.sentinel,
            candidates=list(labels),
        )
        if findings:
            raise FieldError(linting.for_repair(findings, written))
        ballot = ballot_text.ParsedBallot(written)
        for label, (score, line, out_of) in ballot.scores.items():
            if label not in labels:
                raise FieldError(
                    f"Line {line}: the candidates are {listing(labels)}, and not {label}."
                )
            if other := next((s for s in ballot.all_scores[label] if s.value != score), None):
                raise FieldError(
                    f"Lines {line} and {other.line} give Candidate {label} different scores."
                )
            if not self.min <= score <= self.max or out_of not in (None, self.max):
                raise FieldError(
                    f"Line {line}: score Candidate {label} from {self.min} to {self.max}."
                )
        cited = self.references([ballot.critiques], context)
        return {
            "text": written,
            "labels": labels,
            "scores": {
                labels[label]: trimmed(score.value, 6) for label, score in ballot.scores.items()
            },
            "own": [said.voice for said, _ in self.offered(context) if said.own],
            "unresolved": [reference.cited for reference in cited if not reference.resolved],
        }

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        sections = [f"## Candidate {said.label}" for said, _ in self.offered(context)]
        wanted = (
            f"Start with ## Inputs read, listing: {', '.join(self.inputs(context))}. Then "
            f"{listing(sections)}, each with Score: N from {self.min} to {self.max}, strengths and "
            f"concrete risks. Name no author or engine. End with the line {self.sentinel}"
        )
        return {
            "type": "string",
            "maxLength": MOST_CHARACTERS,
            "contentMediaType": "text/markdown",
            "description": wanted,
        }

    def warning(self, value: dict[str, Any]) -> str | None:
        if not value["unresolved"]:
            return None
        absent = listing(value["unresolved"], "or")
        return f"The inputs hold no {absent}. As a citation, that would fail the check."

    def writing(self, value: Any) -> str:
        return str(value.get("text", "")) if isinstance(value, dict) else ""

    def show(self, value: dict[str, Any], context: FieldContext) -> SafeString:
        return render_uncited(self.describe(value, context), context.layouts)

    def describe(self, value: dict[str, Any], context: FieldContext) -> str:
        key = listing(f"{label} is no. {voice}" for label, voice in sorted(value["labels"].items()))
        return f"On this ballot, {key}.\n\n{value['text']}"

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        def typed(said: EarlierAnswer) -> VerdictInput:
            given = (str(random.randint(self.min, self.max)), words, words)
            return VerdictInput(
                said.label, SafeString(), "", dict(zip(VERDICT_PARTS, given, strict=True))
            )

        read = [("", path, True) for path in self.inputs(context)]
        return self._written_out(
            BallotInput(read, [typed(s) for s, _ in self.offered(context)], "")
        )

    def _written_out(self, form: BallotInput) -> str:
        if unfinished := [
            f"Candidate {v.label}" for v in form.verdicts if not all(v.typed.values())
        ]:
            raise FieldError(f"Give a score, strengths and risks for {listing(unfinished)}.")
        read = "\n".join(f"- `{path}`" for _, path, ticked in form.inputs if ticked)
        verdicts = (
            "## Candidate {label}\n\nScore: {score}\n\n**Strengths:** {strengths}\n\n"
            "**Risks:** {risks}".format(label=verdict.label, **verdict.typed)
            for verdict in form.verdicts
        )
        return "\n\n".join(["## Inputs read", read, *verdicts, self.sentinel])


@FIELD_TYPES.add
class Grafts(OnCandidates, ShownAsList):
    """What a synthesis takes from each candidate, by its voice."""

    type: str = "grafts"

    separator = " "

    def widget(
        self, form: FormData, name: str, context: FieldContext
    ) -> list[tuple[str, str, str]]:
        voices = sorted(said.voice for said, _ in self.offered(context))
        return [(f"{name}-{voice}", voice, form.get(f"{name}-{voice}", "")) for voice in voices]

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, str]:
        return {voice: typed for _, voice, typed in self.widget(form, name, context)}

    def clean(self, value: Any, context: FieldContext) -> dict[str, str] | None:
        voices = [said.voice for said, _ in self.offered(context)]
        if not isinstance(value, dict | None) or (value or {}).keys() - set(voices):
            raise FieldError(f"Credit each graft to a candidate: {listing(sorted(voices), 'or')}.")
        return {v: words for v in voices if (words := checked_text((value or {}).get(v)))} or None

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        each = {said.voice: {"type": "string"} for said, _ in self.offered(context)}
        return {"type": "object", "properties": each, "additionalProperties": False}

    def writing(self, value: Any) -> str:
        return "\n".join(map(str, value.values())) if isinstance(value, dict) else ""

    def show(self, value: dict[str, str], context: FieldContext) -> list[str]:
        return [f"From no. {voice}: {words}" for voice, words in sorted(value.items())]

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, str]:
        return {said.voice: words for said, _ in self.offered(context)[:1]}


@FIELD_TYPES.add
class Attestations(OnInputs, ShownAsList):
    """For each reference that resolves, whether it says what is claimed. The others fail."""

    type: str = "attestations"
    ballots: Place
    synthesis: Place

    draws_on = OnInputs.draws_on | {"ballots": "ballot", "synthesis": "prose"}

    def writings(self, context: FieldContext) -> list[str]:
        ballots = (
            ballot_text.ParsedBallot(value["text"]) for _, value in said_at(self.ballots, context)
        )
        return [*(b.critiques for b in ballots), *(v for _, v in said_at(self.synthesis, context))]

    def cited(self, context: FieldContext) -> list[Reference]:
        return self.references(self.writings(context), context)

    def widget(self, form: FormData, name: str, context: FieldContext) -> list[dict[str, Any]]:
        lines = "\n".join(self.writings(context)).split("\n")
        return [
            {
                "name": f"{name}-{n}",
                "reference": reference,
                "claims": [line for line in lines if reference.cited in line.replace("`", "")][:5],
                "chosen": form.get(f"{name}-{n}", ""),
            }
            for n, reference in enumerate(self.cited(context))
        ]

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, str]:
        return {r.cited: form.get(f"{name}-{n}", "") for n, r in enumerate(self.cited(context))}

    def clean(self, value: Any, context: FieldContext) -> dict[str, Any]:
        cited, given = self.cited(context), value if isinstance(value, dict) else {}
        if unanswered := [
            r.cited for r in cited if r.resolved and given.get(r.cited) not in _findings(r)
        ]:
            raise FieldError(
                f"Say whether each of these says what is claimed: {listing(unanswered)}."
            )

        def finding(reference: Reference) -> str:
            said = given.get(reference.cited)
            return str(said) if said in _findings(reference) else "unresolved"

        return {"checks": [[reference.cited, finding(reference)] for reference in cited]}

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        asked = [reference for reference in self.cited(context) if _findings(reference)]
        each = {r.cited: {"enum": _findings(r), "description": r.found} for r in asked}
        required = [reference.cited for reference in asked if reference.resolved]
        return {"type": "object", "properties": each, "required": required}

    def show(self, value: dict[str, Any], context: FieldContext) -> list[str]:
        found = (f"{c}: {FINDINGS.get(v, 'is not in the inputs')}" for c, v in value["checks"])
        return [f"{count(len(value['checks']), 'reference')} checked", *found]

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, str]:
        return {reference.cited: HOLDS for reference in self.cited(context)}


def _findings(reference: Reference) -> list[str]:
    """What the verifier may say of it."""
    return [HOLDS, FAILS] if reference.resolved else [PLAIN] * reference.is_symbol
