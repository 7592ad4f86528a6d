"""What each of the plays is written in."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from arena.demo.accounts import user
from arena.engine import (
    Access,
    FieldContext,
    Stage,
    answering,
    answers,
    chairing,
    installed,
    lock,
    progress,
    seating,
)
from arena.setup.actions.proposing import ArenaProposal, open_arena, propose
from arena.tools.rehearsal import accept_all

NOTICE = "Model-written illustration. No person made these proposals, ratings or judgements."
CROWD = [f"panellist_{number}" for number in range(1, 15)]


class Play:
    def __init__(
        self,
        slug: str,
        cast: Mapping[str, Sequence[str]],
        groups: Mapping[str, str] | None = None,
        **terms: Any,
    ) -> None:
        occupants = {
            role: [seating.Occupant(user(key), stratum=(groups or {}).get(key, "")) for key in keys]
            for role, keys in cast.items()
        }
        proposal = ArenaProposal(**{"notice": NOTICE, **terms}, audience="public", seats=occupants)
        self.arena, _ = propose(
            actor=user("chair"), mechanism=installed.mechanism(slug), proposal=proposal
        )
        accept_all(self.arena)
        if not self.arena.terms.is_casual:  # Which opens by itself.
            open_arena(actor=user("chair"), arena=self.arena)

    @property
    def stage(self) -> Stage:
        return self.arena.stages.get(closed_at=None)

    def owing(self) -> dict[str, list[Any]]:
        """The items that each account owes in the open phase."""
        owed: dict[str, list[Any]] = {}
        for email, item in self.stage.turns.filter(state="open").values_list(
            "seat__holder__email", "item"
        ):
            owed.setdefault(str(email).partition("@")[0], []).append(item)
        return owed

    def context(self, key: str) -> FieldContext:
        """What this account's form draws on in the open phase."""
        self.arena.refresh_from_db()
        phase = self.arena.procedure.phase(self.stage.phase)
        return answers.field_context(Access(user(key), self.arena), phase)

    def answer(self, key: str, items: Mapping[int, Any] | None = None, **values: Any) -> None:
        given: dict[int | None, Any] = dict((items or {}).items())
        given |= {None: values} if values else {}
        answering.submit(actor=user(key), arena=self.arena, phase=self.stage.phase, given=given)

    def sign(self, *keys: str) -> None:
        phase = self.stage.phase
        edition = self.arena.editions.filter(phase=phase).count()
        for key in keys:
            answering.sign(actor=user(key), arena=self.arena, phase=phase, edition=edition)

    def finish(self, *keys: str) -> None:
        for key in keys:
            answering.finish(actor=user(key), arena=self.arena, phase=self.stage.phase)

    def upload(self, name: str, words: str, by: str = "chair") -> str:
        file = SimpleUploadedFile(name, words.encode())
        return answering.upload(actor=user(by), arena=self.arena, file=file).digest

    @transaction.atomic
    def catch_up(self) -> None:
        """Do what the clock would have done by now."""
        progress.settle(lock(self.arena.pk))

    def advance(self) -> None:
        chairing.advance(actor=user("chair"), arena=self.arena, stage=self.stage.number)
