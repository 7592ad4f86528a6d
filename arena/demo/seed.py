"""Plays the scripts in `scripts/` through the real actions, with the clock set back."""

import tomllib
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db import transaction

from arena.base import clock
from arena.base.strict import Strict
from arena.demo.accounts import BY_KEY
from arena.evidence import identifiers
from arena.process.actions import answering, chairing, comments, seats
from arena.process.actions.deadlines import renew_deadline
from arena.process.actions.proposing import Proposal, propose
from arena.process.actions.seating import Occupant
from arena.process.models import Arena
from arena.process.queries.listing import mechanism

SCRIPTS = Path(__file__).parent / "scripts"
NOTICE = (
    "Model-written illustration. The papers are real, but no person made these arguments, "
    "scores or judgements."
)


class Step(Strict):
    """One thing that happens, `after` so many minutes."""

    after: int = 30
    by: str = "chair"
    poll: dict[str, dict[str, Any]] = {}
    answer: dict[str, Any] = {}
    ask: str = ""
    correct: str = ""
    advance: bool = False


class Script(Strict):
    mechanism: str
    question: str
    background: str = ""
    rubric: int = 0
    seats: dict[str, str]
    # By ref: the title, label, design and stance with which each paper is cited.
    papers: dict[str, dict[str, str]]
    steps: list[Step]


def prepare() -> None:
    """Play each script that has not been played here, and renew every open deadline."""
    with transaction.atomic():
        for account in BY_KEY.values():
            account.user()
        for path in sorted(SCRIPTS.glob("*.toml")):
            if not Arena.objects.filter(request_key=path.stem).exists():
                _play(path.stem, Script.model_validate(tomllib.loads(path.read_text("utf-8"))))
    for arena in Arena.objects.filter(status=Arena.Status.RUNNING):
        renew_deadline(arena=arena, reason="The demo was started.")


def _play(name: str, script: Script) -> None:
    moment = clock.now() - timedelta(minutes=60 + sum(step.after for step in script.steps))
    with clock.set_to(moment):
        arena = _gather(name, script)
    for step in script.steps:
        moment += timedelta(minutes=step.after)
        with clock.set_to(moment):
            _act(arena, script, step)


def _gather(name: str, script: Script) -> Arena:
    chosen = mechanism(script.mechanism)
    proposal = Proposal(
        question=script.question,
        audience=Arena.Audience.PUBLIC,
        background=script.background,
        seats={role: [Occupant(BY_KEY[key].user())] for role, key in script.seats.items()},
        rubric=chosen.procedure.rubrics[script.rubric],
        notice=NOTICE,
        request_key=name,
    )
    arena, _ = propose(actor=BY_KEY["chair"].user(), mechanism=chosen, proposal=proposal)
    for seat in arena.seats.all():
        assert seat.holder is not None
        seats.take_seat(actor=seat.holder, arena=arena, seat=seat.key)
    return arena


def _act(arena: Arena, script: Script, step: Step) -> None:
    actor, stage = BY_KEY[step.by].user(), arena.stages.get(closed_at=None)
    answers = step.poll or ({step.by: _with_citations(step.answer, script)} if step.answer else {})
    for key, values in answers.items():
        answering.submit(
            actor=BY_KEY[key].user(), arena=arena, phase=stage.phase, given={None: values}
        )
    if step.ask:
        comments.ask(actor=actor, arena=arena, text=step.ask)
    if step.correct:
        own = arena.contributions.filter(author=actor).latest("pk")
        comments.correct(actor=actor, arena=arena, contribution=own.key, text=step.correct)
    if step.advance:
        chairing.advance(actor=actor, arena=arena, stage=stage.number)


def _with_citations(answer: dict[str, Any], script: Script) -> dict[str, Any]:
    parts = [
        part
        for value in answer.values()
        for part in (value if isinstance(value, list) else [value])
    ]
    named = identifiers.find("\n".join(part for part in parts if isinstance(part, str)))
    cited = [{"ref": source.ref, **script.papers[source.ref]} for source in named]
    return {**answer, "citations": cited} if cited else answer
