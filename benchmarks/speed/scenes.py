"""What is measured on: a long debate and a Senate at its vote, made through the real actions."""

from collections.abc import Iterator
from itertools import count
from math import ceil
from random import Random
from typing import Any

from django.test import Client

from arena.arguments import actions
from arena.engine import Arena, Stage, answering, chairing, installed, seating
from arena.people.actions import NewAccount, create_account
from arena.people.models import User
from arena.reading.history import open_arena as access_to
from arena.setup.actions.proposing import ArenaProposal, open_arena, propose
from arena.tools.rehearsal import accept_all
from arena.web.forms.answer import AnswerForm
from governance.actions import membership, proposals

PERSONAS = ["theorist", "skeptic", "expert", "synthesizer"]
TURN_CHARACTERS, REPLY_CHARACTERS, POINTS = 2000, 200, 2
WORDS = (
    "cohort dose effect trial bias placebo marker signal sample control outcome risk model assay "
    "the the of of and in a was with than no lower higher replicates suggests *weak* **strong**"
)
SOURCES = 8

_numbers = count(1)


def accounts(role: str, many: int, *, administrator: bool = False) -> list[User]:
    """Each has a domain of their own, since a shared one suggests a conflict."""
    details = (
        NewAccount(f"{role} {n}", f"me@lab-{n}.example", None)
        for n in (next(_numbers) for _ in range(many))
    )
    return [create_account(one, administrator=administrator) for one in details]


def session_of(person: User) -> str:
    client = Client()
    client.force_login(person)
    return str(client.session.session_key)


def prose(turn: int, points: int = 0) -> str:
    random = Random(turn)
    marked = [f"==The marker rose in cohort {turn} at visit {n + 1}==." for n in range(points)]
    paragraphs = (" ".join(random.choices(WORDS.split(), k=70)) + "." for _ in range(8))
    return "\n\n".join([f"Turn number {turn}.", *marked, *paragraphs])[:TURN_CHARACTERS]


class Debate:
    """In public, with every turn citing one source.

    `with_replies`, each cycle also has six points and four replies.
    """

    def __init__(self, cycles: int, *, with_replies: bool = False) -> None:
        self.with_replies = with_replies
        self.cast = {role: accounts(role.capitalize(), 1)[0] for role in ["chair", *PERSONAS]}
        proposal = ArenaProposal(
            question="The marker predicts the outcome",
            audience="public",
            seats={role: [seating.Occupant(self.cast[role])] for role in PERSONAS},
            most_rounds=cycles,
            override="It is a measurement.",
        )
        debate = installed.mechanism("debate")
        self.arena, _ = propose(actor=self.cast["chair"], mechanism=debate, proposal=proposal)
        accept_all(self.arena)
        if not self.arena.stages.exists():
            open_arena(actor=self.cast["chair"], arena=self.arena, override=proposal.override)
        self.turns = 0

    def to_argue(self) -> Iterator[str]:
        """Each persona whose turn has come. It passes the phases in between."""
        while stage := self.arena.stages.filter(closed_at=None).first():
            self.arena.refresh_from_db()
            if stage.phase in PERSONAS:
                self.turns += 1
                yield stage.phase
            else:
                self._pass(stage)

    def play(self, turns: int | None = None) -> None:
        for role in self.to_argue():
            if role == "expert" and self.with_replies:
                self._exchange()
            self._submit(role, role, self._argument(role))
            if self.turns == turns:
                return

    def form(self, role: str) -> dict[str, str]:
        """The turn as a browser would send it."""
        access = access_to(self.cast[role], self.arena.pk)
        typed = {"argument": prose(self.turns), "citations": self._source}
        form = AnswerForm(access, access.procedure.phase(role), typed)
        [row] = next(one for one in form.inputs if one.name == "citations").widget.rows
        labels = {f"{row.name}-stance": "supports", f"{row.name}-design": "randomised_trial"}
        return typed | labels | {"_do": "submit"}

    def conclude_cycle(self) -> None:
        self._submit("synthesizer", "synthesizer", self._argument("synthesizer"))

    def _exchange(self) -> None:
        """Each side objects to the other's latest point, and is answered."""
        latest = POINTS * ceil(self.turns / len(PERSONAS))
        for author, objector, letter in (
            ("theorist", "skeptic", "T"),
            ("skeptic", "theorist", "S"),
        ):
            label = f"{letter}{latest}"
            for role, move in ((objector, "undercut"), (author, "rebut")):
                made = actions.reply(
                    actor=self.cast[role],
                    arena=self.arena,
                    to=actions.ReplyTarget(label),
                    move=move,
                    text=prose(self.turns)[-REPLY_CHARACTERS:],
                )
                label = made.thread["label"]

    @property
    def _source(self) -> str:
        return f"pmid:{1 + (self.turns - 1) // len(PERSONAS) % SOURCES}"

    def _argument(self, role: str) -> dict[str, Any]:
        cited = {"ref": self._source, "stance": "supports", "design": "randomised_trial"}
        points = POINTS if self.with_replies and role != "synthesizer" else 0
        values = {"argument": prose(self.turns, points), "citations": [cited]}
        scores = {dimension.label: "0.5" for dimension in self.arena.procedure.rubric}
        judgment = {"probability": "60", "scores": scores, "next_action": "validate"}
        return {**values, **(judgment if role == "synthesizer" else {})}

    def _pass(self, stage: Stage) -> None:
        if stage.phase == "another_cycle":
            self._submit("chair", stage.phase, {"call": "again"})
            return
        if stage.phase == "nominations":
            for role in self.arena.procedure.phase(stage.phase).who:
                self._submit(role, stage.phase, {})
            return
        for role in PERSONAS:
            self._submit(role, stage.phase, {"conviction": 50})
        chairing.advance(actor=self.cast["chair"], arena=self.arena, stage=stage.number)

    def _submit(self, role: str, phase: str, values: dict[str, Any]) -> None:
        answering.submit(actor=self.cast[role], arena=self.arena, phase=phase, given={None: values})


class Senate:
    def __init__(self, size: int) -> None:
        self.members = accounts("Senator", size)
        [self.founder] = accounts("Administrator", 1, administrator=True)
        membership.found_senate(
            actor=self.founder, people=self.members, months=12, reason="It is a measurement."
        )
        self.sessions = [session_of(member) for member in self.members]

    def put_to_the_vote(self) -> Arena:
        motion = proposals.Motion(
            title=f"Resolution {next(_numbers)}", kind="resolution", effect={}
        )
        proposal = proposals.propose(actor=self.founder, motion=motion)
        proposals.sponsor(actor=self.members[0], proposal=proposal, at_once=True)
        proposal.refresh_from_db()
        assert proposal.arena
        return proposal.arena
