"""Builds arenas through the real actions."""

import html
import re
from contextlib import contextmanager
from pathlib import Path

import pytest

from arena.base.refusals import Refusal
from arena.people.actions import NewAccount, create_account
from arena.process.access import Access
from arena.process.actions import answering, chairing, seats
from arena.process.actions.mechanisms import install
from arena.process.actions.proposing import Proposal, propose
from arena.process.actions.seating import Occupant
from arena.process.procedure import read_file
from arena.process.queries.listing import mechanism

PASSWORD = "a long enough phrase"
PERSONAS = ["theorist", "skeptic", "expert", "synthesizer"]
PANEL_FILE = Path(__file__).parent / "mechanisms" / "rating_panel.toml"
SOURCE = "pmid:36449413"


def account(name, administrator=False):
    email = f"{name.lower().replace(' ', '.')}@example.org"
    return create_account(NewAccount(name, email, PASSWORD), administrator=administrator)


def cite(ref=SOURCE, **details):
    return {"ref": ref, "stance": "supports", "design": "randomised_trial", **details}


def words(response):
    """What a reader sees of a page."""
    text = re.sub(r"<[^>]+>", " ", response.content.decode())
    return " ".join(html.unescape(text).split())


@contextmanager
def refused(code, saying=""):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.code == code, caught.value.message
    assert saying in caught.value.message


class Running:
    def __init__(self, people, slug, seating, accept=True, **terms):
        self.people = people
        occupants = {
            role: [who if isinstance(who, Occupant) else Occupant(who) for who in group]
            for role, group in seating.items()
        }
        terms = {"question": "Plaque removal slows decline", "audience": "members", **terms}
        self._arena, self.links = propose(
            actor=people.chair,
            mechanism=mechanism(slug),
            proposal=Proposal(seats=occupants, **terms),
        )
        for seat in self.arena.seats.filter(state="invited", holder__isnull=False):
            if accept:
                seats.take_seat(actor=seat.holder, arena=self.arena, seat=seat.key)

    @property
    def arena(self):
        self._arena.refresh_from_db()
        return self._arena

    @property
    def stage(self):
        return self.arena.stages.filter(closed_at=None).first()

    @property
    def phase(self):
        return self.stage and self.stage.phase

    def url(self, rest=""):
        return f"/arenas/{self._arena.pk}/{rest}"

    def seat(self, role):
        return self.arena.seats.exclude(state="ended").filter(role=role).first()

    def access(self, person):
        return Access(person, self.arena)

    def turn_states(self, phase):
        return [turn.state for s in self.arena.stages.filter(phase=phase) for turn in s.turns.all()]

    def kinds(self):
        return list(self.arena.events.values_list("kind", flat=True))

    def submit(self, person, phase, given, round=None):
        return answering.submit(
            actor=person, arena=self.arena, phase=phase, given=given, round=round
        )

    def chair(self, action, **arguments):
        """Act as the chair on the open stage."""
        stage = self.stage.number if self.stage else 0
        return action(actor=self.people.chair, arena=self.arena, stage=stage, **arguments)

    def advance(self):
        return self.chair(chairing.advance)


class Debate(Running):
    def __init__(self, people, seats=None, **terms):
        seated = {role: getattr(people, role) for role in PERSONAS} | (seats or {})
        super().__init__(people, "debate", {role: [who] for role, who in seated.items()}, **terms)

    def answer(self, person, phase, **values):
        return self.submit(person, phase, {None: values})[0]

    def convince(self, person, conviction):
        return self.answer(person, self.phase, conviction=conviction)

    def argue(self, role, **values):
        usual = {"argument": f"The case of the {role}.", "citations": [cite()]}
        if role == "synthesizer":
            scores = {dimension.label: "0.5" for dimension in self.arena.procedure.rubric}
            usual |= {"probability": "60", "scores": scores, "next_action": "validate"}
        return self.answer(self.seat(role).holder, role, **usual | values)

    def call(self, choice):
        return self.answer(self.seat("synthesizer").holder, "another_cycle", call=choice)

    def play_to(self, phase):
        """Answer plainly until this phase is open, or to the outcome if it is None."""
        while self.phase != phase:
            now = self.stage
            if now.phase in PERSONAS:
                self.argue(now.phase)
            elif now.phase == "another_cycle":
                self.call("conclude")
            else:
                for turn in now.turns.filter(state="open", seat__state="accepted"):
                    self.convince(turn.seat.holder, 50)
                if self.stage == now:
                    self.advance()
        return self


def start_panel(people, **terms):
    install(read_file(PANEL_FILE))
    raters = [people.theorist, people.skeptic, people.expert]
    panel = Running(
        people, "rating_panel", {"rater": raters}, items=["Alpha", "Beta", "Gamma"], **terms
    )
    panel.raters = raters
    panel.rate = lambda person, *ratings, **extra: panel.submit(
        person, "rate", {n: {"rating": rating, **extra} for n, rating in enumerate(ratings, 1)}
    )
    return panel
