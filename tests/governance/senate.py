"""Builds a Senate, and its business, through the real actions."""

from django.contrib.auth.models import AnonymousUser

from arena.ledger import books
from arena.process.actions import answering
from arena.process.models import Arena
from arena.records import database
from arena.records.checking import check
from arena.records.exporting import export_of
from governance.actions import appeals, journal, membership, proposals, treasury, voting
from governance.actions.appeals import Filing
from governance.actions.proposals import Motion
from tests.cast import account
from tests.replaying import step


class Senate:
    @step
    def __init__(self, people, size=5, tokens=5000):
        self.people = people
        self.members = [account(f"Test Senator {n + 1}") for n in range(size)]
        treasury.fund(actor=people.administrator, tokens=tokens, reason="To begin.")
        membership.found_senate(
            actor=people.administrator, people=self.members, months=12, reason="To begin."
        )

    @step
    def propose(self, kind="resolution", effect=None, **more):
        motion = Motion(**{"title": "We should", "kind": kind, "effect": effect or {}, **more})
        return proposals.propose(actor=self.people.outsider, motion=motion)

    @step
    def open(self, *arguments, **more):
        proposal = self.propose(*arguments, **more)
        proposals.sponsor(actor=self.members[-1], proposal=proposal, at_once=True)
        return proposal

    @step
    def vote(self, proposal, *choices, **more):
        """Those on the roll, in order. None stays away."""
        proposal.refresh_from_db()
        for person, choice in zip(roll(proposal.arena), choices, strict=False):
            if choice:
                voting.cast(actor=person, arena=proposal.arena, ballot={"choice": choice, **more})
        proposal.refresh_from_db()
        return proposal

    @step
    def carry(self, *arguments, **more):
        return self.vote(self.open(*arguments, **more), *["yes"] * len(self.members))


def roll(arena, role="senator"):
    return [seat.holder for seat in arena.seats.filter(role=role, state="accepted")]


@step
def file_appeal(running, person, **more):
    filing = Filing("procedure", "The rules were not followed.", **more)
    return running.do(appeals.appeal_outcome, person, filing=filing)


@step
def hear(appeal, *choices, **more):
    """Everyone has their say, and the panel rules."""
    appeal.refresh_from_db()
    arena = appeal.arena
    while (stage := arena.stages.latest("number")).phase != "ballots":
        speaker = stage.turns.get().seat.holder
        answering.submit(
            actor=speaker, arena=arena, phase=stage.phase, given={None: {stage.phase: "So."}}
        )
    for person, choice in zip(roll(arena, "panellist"), choices, strict=False):
        voting.cast(actor=person, arena=arena, ballot={"choice": choice, "reason": "So.", **more})
    appeal.refresh_from_db()
    return appeal


def findings():
    """Whatever `crux verify` would find, in the database and in each public export."""
    found = [*database.guard_findings(), *books.findings(), *journal.findings()]
    for arena in Arena.objects.all():
        found += [*database.findings(arena), *check(export_of(arena.pk, AnonymousUser())).findings]
    return found
