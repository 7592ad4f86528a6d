"""The versions of a joint draft, and who has signed which."""

from dataclasses import dataclass
from datetime import datetime

from arena.process.access import Access
from arena.process.models import Arena, Edition, Stage, Turn
from arena.spec import Phase
from arena.spec.comparing import Difference
from arena.spec.fields import FieldContext, Values, answers

# Earlier versions are listed, and only these have their changes drawn.
MOST_COMPARED = 10
WORDS = {Turn.State.SUBMITTED: "has signed", Turn.State.DECLINED: "will not sign"}


@dataclass(frozen=True)
class EditionLine:
    number: int
    author: str
    at: datetime
    signers: list[str]
    changes: list[Difference]


@dataclass(frozen=True)
class JointDraft:
    phase: str
    label: str
    attempt: int
    attempts: int
    edition: int
    values: Values
    parts: list[answers.ShownValue]
    # Each signatory, and where they stand on the latest version.
    signatories: list[tuple[str, str]]
    history: list[EditionLine]
    may_sign: bool
    may_decline: bool


def editions_of(arena: Arena, stage: Stage) -> list[Edition]:
    return list(
        arena.editions.filter(phase=stage.phase, round=stage.round).select_related("author")
    )


def as_typed(phase: Phase, values: Values) -> dict[str, str]:
    given = {field.key: values.get(field.key) or "" for field in phase.fields}
    return {key: "\n".join(v) if isinstance(v, list) else v for key, v in given.items()}


def attempts_at(stages: list[Stage], stage: Stage) -> int:
    """Which attempt this stage is."""
    return sum(
        (s.phase, s.round) == (stage.phase, stage.round) and s.number <= stage.number
        for s in stages
    )


def joint(access: Access) -> JointDraft | None:
    state = access.state
    stage, phase = state.stage, state.phase
    if not (stage and phase and phase.is_joint and access.turns.sees_editions(phase)):
        return None
    editions = editions_of(access.arena, stage)
    values = editions[-1].values if editions else {}
    may_act = access.turns.why_not_answer(phase) is None

    return JointDraft(
        phase=phase.key,
        label=phase.label,
        attempt=attempts_at(state.stages, stage),
        attempts=phase.attempts,
        edition=len(editions),
        values=values,
        parts=answers.show(phase.fields, values, FieldContext()),
        signatories=[
            (
                str(turn.seat.holder or "Empty seat"),
                WORDS.get(Turn.State(turn.state), "has not signed"),
            )
            for turn in state.turns
        ],
        history=_history(access, phase, editions),
        may_sign=may_act and bool(editions) and not access.member.own_turns[0].is_answered,
        may_decline=may_act and access.member.own_turns[0].state != Turn.State.DECLINED,
    )


def own_edition(access: Access, phase: Phase) -> int:
    """The last version that the viewer wrote, or 0."""
    own = access.arena.editions.filter(
        phase=phase.key, round=access.state.round, author=access.person
    )
    return max(own.values_list("number", flat=True), default=0)


def earlier_drafts(access: Access) -> list[tuple[str, list[EditionLine]]]:
    """How each closed draft came about, unless its only version is the one that was signed."""
    state, found = access.state, []
    closed = (p for p in access.procedure.phases if p.is_joint and p != state.phase)
    phases = [phase for phase in closed if access.turns.sees_editions(phase)]
    every = list(access.arena.editions.select_related("author")) if phases else []
    for phase in phases:
        if not (own := [edition for edition in every if edition.phase == phase.key]):
            continue
        signed, round = state.answers_in([phase.key]), max(edition.round for edition in own)
        last = [edition for edition in own if edition.round == round]
        if len(last) > bool(signed) and not any(map(state.is_withheld, signed)):
            found.append((phase.label, _history(access, phase, last)))
    return found


def _history(access: Access, phase: Phase, editions: list[Edition]) -> list[EditionLine]:
    names = {seat.holder_id: str(seat.holder) for seat in access.state.seats}

    def revision(edition: Edition) -> EditionLine:
        before = as_typed(phase, editions[edition.number - 2].values if edition.number > 1 else {})
        after = as_typed(phase, edition.values)
        recent = edition.number > len(editions) - MOST_COMPARED
        changed = (f for f in phase.fields if recent and before[f.key] != after[f.key])
        changes = [Difference(f.label, before[f.key], after[f.key], True) for f in changed]
        signers = [names[signer] for signer in edition.signers]
        return EditionLine(edition.number, str(edition.author), edition.at, signers, changes)

    return [revision(edition) for edition in reversed(editions)]
