"""An answer as it would appear, before it is submitted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from arena.base.figure_marks import figures_in
from arena.base.point_marks import marks_in
from arena.base.refusals import Refusal
from arena.base.text import plain, shorten
from arena.evidence.citations import with_entries
from arena.process.access import Access
from arena.process.queries.drafts import draft_context
from arena.process.queries.names import Redactor, found_in
from arena.process.queries.requests import calls_the_senate, requests_in, written_in
from arena.reading.uploads import behind, file_warnings
from arena.spec import Identity, Phase
from arena.spec.fields import FieldContext, Values, answers
from arena.spec.fields.argument import Argument
from arena.spec.fields.attachments import File
from arena.spec.fields.base import FieldError
from arena.spec.fields.writing import MOST_CHARACTERS
from arena.web.queries.hints import cited_in

# Each point and caption is laid out apart, and a faulty draft could hold thousands.
MOST_APART = 100


@dataclass(frozen=True)
class Preview:
    item: str
    colour: str
    parts: list[answers.ShownValue]
    problems: list[str]


@dataclass(frozen=True)
class LivePreview:
    html: str
    problem: str


def live_preview(field: Argument, typed: str, context: FieldContext) -> LivePreview:
    """An argument as it stands. A fault does not hide the rest, since it is still being written."""
    try:
        return LivePreview(field.show(field.clean(typed, context) or "", context), "")
    except (FieldError, Refusal) as error:
        prose = plain(typed).strip()
        if len(prose) > MOST_CHARACTERS or len([*marks_in(prose), *figures_in(prose)]) > MOST_APART:
            return LivePreview("", str(error))
        return LivePreview(field.show(prose, context), str(error))


def preview(access: Access, phase: Phase, given: Mapping[int | None, Values]) -> list[Preview]:
    """Whatever is valid so far, with what is still to do."""
    context, items = draft_context(access, phase), access.state.titles
    labels = {field.key: field.label for field in phase.fields}
    previews = []
    for item, values in given.items():
        details = access.state.details_of(item)
        about = replace(context, item=item, details=details)
        cleaned, errors = answers.clean(phase.fields_for(item, details), values, about)
        if phase.is_packed and not (errors or any(v is not None for v in cleaned.values())):
            continue
        named = answers.citations_in(phase.fields, values | cleaned)
        cited = replace(context, citations=tuple(with_entries(named, context.library)))
        previews.append(
            Preview(
                item=items.get(item, ""),
                colour=access.procedure.colour(phase),
                parts=answers.show(phase.fields, cleaned, cited),
                problems=[f"{labels[key]}: {error}" for key, error in errors.items()],
            )
        )
    return previews


def warnings(access: Access, phase: Phase, cleaned: Mapping[int | None, Values]) -> list[str]:
    """Doubts that never block."""
    filled = [
        (f, v[f.key]) for v in cleaned.values() for f in phase.fields if v.get(f.key) is not None
    ]
    doubts = [
        f"“{shorten(access.state.titles[item])}”: {doubt}" if item else doubt
        for item, values in cleaned.items()
        for field in phase.fields
        if values.get(field.key) is not None and (doubt := field.warning(values[field.key]))
    ]
    passed = _passed_on(access, phase)
    if (phase.is_anonymous or passed) and access.person:
        # A blind answer's confidential part goes to a presiding officer, who knows its author.
        named = {f.key for f in phase.fields if f.only and phase.identity == Identity.BLIND}
        unsigned = {f.key for f in phase.fields if phase.is_anonymous} - named | passed
        written = [field.writing(value) for field, value in filled if field.key in unsigned]
        unnamed = Redactor([access.person], mark="[you]")
        is_signed = any(unnamed(one, access.person) != one.rstrip() for one in written)
        if is_signed or found_in("\n".join(written), behind(access)):
            doubts.append("This answer appears without your name, but its text names you.")
    for field, value in filled:
        if isinstance(field, File):
            found = file_warnings(access, value["digest"], blind=phase.is_anonymous)
            doubts += [f"{field.label}: {doubt}" for doubt in found]
    for values in cleaned.values():
        doubts += [doubt for cited in cited_in(access, phase, values) for doubt in cited.doubts]
        if calls_the_senate(written_in(phase, values)) and not access.procedure.convened:
            doubts.append("This holds the outcome until the Senate approves it, for good.")
        for group, line in requests_in(phase, values):
            doubts.append(f"{group} will be sent this, even if they cannot see the rest: “{line}”")
    return doubts


def _passed_on(access: Access, phase: Phase) -> set[str]:
    """The fields whose words may reach others without a name: by a screening, or in a letter."""
    procedure = access.procedure
    screened = (
        p for field in procedure.places.values() if field.type == "screened" for p in field.reads()
    )
    places = (*screened, *(procedure.letters.feedback if procedure.letters else ()))
    return {place.partition(".")[2] for place in places if place.startswith(f"{phase.key}.")}
