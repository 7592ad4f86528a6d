"""The transcript and the outcome, as one viewer may read them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils.safestring import SafeString

from arena.base.text import count
from arena.evidence.citations import render_cited
from arena.process.access import Access
from arena.process.access.sight import is_revealed
from arena.process.fields import Context, answers
from arena.process.models import Contribution, Result, Stage, Turn
from arena.process.procedure import Identity, Phase
from arena.process.queries.proceedings import proceedings_of
from arena.process.rules import Figures


@dataclass(frozen=True)
class Correction:
    text: str
    html: SafeString
    at: datetime | None


@dataclass(frozen=True)
class Speech:
    id: str
    key: str
    arena: int
    title: str
    role: str
    colour: str
    author: str
    at: datetime | None
    item: str
    late: bool
    sealed: bool
    correctable: bool
    parts: list[answers.Shown]
    corrections: list[Correction]
    template = "arena/speech.html"


@dataclass(frozen=True)
class Note:
    id: str
    text: str
    at: datetime | None = None
    kind: str = "note"
    template = "arena/note.html"


@dataclass(frozen=True)
class Panel:
    id: str
    title: str
    tag: str
    figures: Figures
    figures_template: str
    round_word: str
    template = "arena/result.html"


Entry = Speech | Note | Panel


def transcript(access: Access) -> list[Entry]:
    entries = [entry for stage in access.floor.stages for entry in _entries(access, stage)]
    if outcome := proceedings_of(access).outcome:
        entries.append(Note("decided", outcome.decision, outcome.at, kind="outcome"))
    return entries


def outcome_panels(access: Access) -> list[Panel]:
    proceedings = proceedings_of(access)
    outcome = proceedings.outcome
    if outcome is None:
        return []
    results = [result for result in proceedings.results if result.outcome_id == outcome.pk]
    tags = [outcome.get_state_display(), *[""] * len(results)]
    return [
        _panel(access, r, f"outcome-{r.key}", tag) for r, tag in zip(results, tags, strict=False)
    ]


def speech(access: Access, contribution: Contribution) -> Speech:
    proceedings, procedure = proceedings_of(access), access.procedure
    phase, role = procedure.phase(contribution.stage.phase), procedure.role(contribution.role)
    named = access.sees_author(contribution)
    author = contribution.author.name
    if phase.is_anonymous:
        author = f"{role.label} {contribution.pseudonym}{' (you)' if named else ''}"
    return Speech(
        id=f"c-{contribution.key}",
        key=contribution.key,
        arena=access.arena.pk,
        title=phase.label,
        role="" if role.label == phase.label or phase.is_anonymous else role.label,
        colour=role.colour,
        author=author,
        at=contribution.at if named else None,
        item=proceedings.items[contribution.item] if contribution.item else "",
        late=named and contribution.late,
        sealed=not is_revealed(access.arena, contribution.stage),
        correctable=access.why_not_correct(contribution) is None,
        parts=answers.show(phase.fields, contribution.values, Context(rubric=procedure.rubric)),
        corrections=[
            Correction(comment.text, render_cited(comment.text), comment.at if named else None)
            for comment in proceedings.comments_on.get(contribution.pk, [])
        ],
    )


def readable(access: Access, stage: Stage) -> list[Contribution]:
    """A poll's answers are never in the transcript, not even the viewer's own."""
    if access.procedure.phase(stage.phase).identity == Identity.AGGREGATE:
        return []
    return [c for c in proceedings_of(access).contributions_in[stage.pk] if access.sees_content(c)]


def _entries(access: Access, stage: Stage) -> Iterator[Entry]:
    proceedings, procedure = proceedings_of(access), access.procedure
    phase = procedure.phase(stage.phase)
    round = f"{procedure.words.round.capitalize()} {stage.round}"
    if procedure.loop[:1] == (phase,) and proceedings.round > 1:
        yield Note(f"round-{stage.round}", round, kind="round")
    if snapshot := proceedings.snapshots.get(stage.pk):
        held = count(len(snapshot.sources), "source")
        yield Note(f"frozen-{stage.number}", f"The evidence is frozen: {held}.", snapshot.at)
    for contribution in readable(access, stage):
        yield speech(access, contribution)
    yield from _absences(access, stage, phase)
    for result in proceedings.results:
        if result.stage_id == stage.pk and result.outcome_id is None:
            tag = round if procedure.repeats(phase) else ""
            yield _panel(access, result, f"result-{stage.number}-{result.key}", tag)


def _absences(access: Access, stage: Stage, phase: Phase) -> Iterator[Note]:
    absent = {
        turn.seat: turn
        for turn in proceedings_of(access).turns_in[stage.pk]
        if turn.state in (Turn.State.MISSED, Turn.State.EXCUSED)
    }
    if not absent or (phase.is_anonymous and not stage.closed_at):
        return
    if phase.is_anonymous or phase.needs == "any":
        who = count(len(absent), "seat") if phase.is_anonymous else "Those asked"
        yield Note(f"absent-{stage.number}", f"{phase.label} closed. {who} gave no answer.")
        return
    for seat, turn in absent.items():
        role = access.procedure.role(seat.role).label
        holder = seat.holder.name if seat.holder and seat.pseudonym else "empty seat"
        what = "missed this turn" if turn.state == Turn.State.MISSED else "was skipped"
        reason = f" Reason given: {turn.skip_reason}" if turn.skip_reason else ""
        yield Note(f"absent-{stage.number}-{seat.place}", f"The {role} ({holder}) {what}.{reason}")


def _panel(access: Access, result: Result, id: str, tag: str) -> Panel:
    rule = access.procedure.rule(result.key)
    figures = rule.figures.model_validate(result.figures)
    # Where there was only one round, nothing needs to say which it was.
    round_word = access.procedure.words.round if access.floor.round > 1 else ""
    return Panel(id, rule.label, tag, figures, rule.template, round_word)
