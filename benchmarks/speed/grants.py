"""A grant panel of any size, played through the real actions."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import Any

from arena.engine import Stage, answering, chairing, installed, models, seating, spec
from arena.people.models import User
from arena.setup.actions.proposing import ArenaProposal, open_arena, propose
from arena.tools.rehearsal import accept_all
from benchmarks.speed.scenes import accounts

REQUESTED = 1000
RATING = spec.Dimension(label="Rating", weight=1, low=1, high=10)
# One application in this many.
IN_THEIR_FIELD = 5
WORDS = "The aims are clear, and the plan is sound but for its power. " * 8


def drawn_scores(applications: int) -> list[list[int]]:
    random = Random(applications)
    return [[random.randint(1, 10) for _ in range(3)] for _ in range(applications)]


class GrantPanel:
    """Each application has its reviewers' scores, from 1 to 10. A third can be funded."""

    def __init__(self, scores: Sequence[Sequence[int]], reviewers: int) -> None:
        self.scores = [list(own) for own in scores]
        [self.chair], self.reviewers = accounts("Chair", 1), accounts("Reviewer", reviewers)
        numbers = range(1, len(scores) + 1)
        proposal = ArenaProposal(
            question="Seed grants",
            audience="members",
            seats={"reviewer": list(map(seating.Occupant, self.reviewers))},
            items=[f"Application {n}" for n in numbers],
            details=[{"applicant": f"Lab {n}", "amount": REQUESTED} for n in numbers],
            rubric=spec.RubricSet(label="Rating", dimensions=[RATING]),
            settings={"budget": REQUESTED * (len(scores) // 3)},
            override="It is a measurement.",
        )
        mechanism = installed.mechanism("grant_panel")
        self.arena, _ = propose(actor=self.chair, mechanism=mechanism, proposal=proposal)
        accept_all(self.arena)
        if not self.arena.stages.exists():
            open_arena(actor=self.chair, arena=self.arena, override=proposal.override)
        self.arena.refresh_from_db()

    @property
    def stage(self) -> Stage | None:
        return self.arena.stages.filter(closed_at=None).first()

    def play_to(self, phase: str | None) -> None:
        while (stage := self.stage) and stage.phase != phase:
            self.play(stage)

    def play(self, stage: Stage) -> None:
        """Reviewers keep their first scores."""
        for step in [] if stage.phase == "final_scores" else self.steps(stage):
            step()
        if self.stage == stage:
            chairing.advance(actor=self.chair, arena=self.arena, stage=stage.number)

    def steps(self, stage: Stage) -> Iterator[Callable[[], None]]:
        """One for each turn that is owed."""
        owed = stage.turns.filter(state=models.Turn.State.OPEN).select_related("seat__holder")
        for turn in owed.order_by("item", "pk"):
            assert turn.seat.holder is not None
            yield partial(self._answer, turn.seat.holder, stage.phase, turn.item)

    def _answer(self, person: User, phase: str, item: int | None) -> None:
        given: dict[int | None, dict[str, Any]] = {}
        if phase == "intake":
            given = {item: {"summary": WORDS, "email": f"lead@lab-{item}.example"}}
        elif phase == "declarations":
            known = range(1 + person.pk % IN_THEIR_FIELD, len(self.scores) + 1, IN_THEIR_FIELD)
            given = {n: {"fit": "close"} for n in known}
        elif phase == "reviews" and item:
            own = self.scores[item - 1]
            own.append(own.pop(0))
            given = {item: {"scores": {RATING.label: own[-1]}, "feedback": WORDS}}
        elif phase == "meeting":
            given = {item: {"minutes": WORDS}}
        elif phase == "release":
            given = {None: {"call": "release"}}
        answering.submit(actor=person, arena=self.arena, phase=phase, given=given)
