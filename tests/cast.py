"""Builds arenas through the real actions."""

import html
import re
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from arena.base import plain_sql
from arena.base.digests import random_key
from arena.base.refusals import Refusal
from arena.officers.actions import offices
from arena.people.actions import NewAccount, create_account
from arena.process.access import Access
from arena.process.actions import answering, chairing, conflicts
from arena.process.actions.seating import Acceptance, Disclosure, Occupant
from arena.process.models import Arena, Stage
from arena.process.queries.installed import mechanism
from arena.setup.actions import seats
from arena.setup.actions.mechanisms import install
from arena.setup.actions.proposing import ArenaProposal, open_arena, propose
from tests.replaying import step

PASSWORD = "a long enough phrase"
PERSONAS = ["theorist", "skeptic", "expert", "synthesizer"]
PANEL_FILE = Path(__file__).parent / "mechanisms" / "rating_panel.toml"
SOURCE = "pmid:36449413"


@step
def account(name, administrator=False, email=None):
    # Each has a domain of their own, since a shared one suggests a conflict.
    email = email or f"me@{name.lower().replace(' ', '-')}.example"
    return create_account(NewAccount(name, email, PASSWORD), administrator=administrator)


@step
def usual_people():
    roles = ["chair", *PERSONAS, "spectator", "outsider"]
    cast = {role: account(f"Test {role.capitalize()}") for role in roles}
    return SimpleNamespace(**cast, administrator=account("Test Administrator", administrator=True))


@step
def officer(people, kind, arena=None, holder=None):
    holder = holder or account(f"Test {kind.replace('-', ' ').title()}")
    offices.appoint(
        actor=people.administrator,
        holder=holder,
        kind=f"role:{kind}",
        arena=arena,
        reason="A test.",
    )
    return holder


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
    @step
    def __init__(
        self, people, slug, seating, accept=True, opened=True, proposer=None, version=None, **terms
    ):
        self.people = people
        occupants = {
            role: [who if isinstance(who, Occupant) else Occupant(who) for who in group]
            for role, group in seating.items()
        }
        usual = {
            "question": "Plaque removal slows decline",
            "audience": "members",
            "override": "A test.",
        }
        self._arena, self.links = propose(
            actor=proposer or people.chair,
            mechanism=mechanism(slug, version),
            proposal=ArenaProposal(seats=occupants, **{**usual, **terms}),
        )
        if not accept:
            return
        self.accept_all()
        if opened and not self.arena.terms.is_casual:
            self.open()

    @classmethod
    def found(cls, people, arena):
        """One that was proposed in some other way."""
        running = cls.__new__(cls)
        running.people, running._arena = people, Arena.objects.get(pk=arena)
        return running

    def accept_all(self):
        for seat in self.arena.seats.filter(state="invited", holder__isnull=False):
            self.accept(seat)
        return self

    @step
    def accept(self, seat, conflict="", **more):
        acceptance = Acceptance(disclosure=Disclosure(conflict, **more))
        seats.take_seat(actor=seat.holder, arena=self.arena, seat=seat.key, acceptance=acceptance)

    @step
    def disclose(self, person, details="", **more):
        conflicts.disclose(actor=person, arena=self.arena, disclosure=Disclosure(details, **more))
        return self._arena.conflicts.filter(person=person).last()

    @step
    def do(self, action, actor, /, **arguments):
        return action(actor=actor, arena=self.arena, **arguments)

    def seat_of(self, person):
        return self._arena.seats.filter(holder=person).last()

    def admin(self, rest=""):
        return f"/admin/arenas/{self._arena.pk}/{rest}"

    @step
    def open(self, override=""):
        open_arena(actor=self.people.chair, arena=self.arena, override=override)
        return self

    def answer(self, person, phase, **values):
        return self.submit(person, phase, {None: values})[0]

    def scores(self, *values):
        """One score for each dimension, or the same for all."""
        labels = [dimension.label for dimension in self.arena.procedure.rubric]
        return dict(zip(labels, values if values[1:] else values * len(labels), strict=True))

    def figures(self, key):
        return self._arena.results.filter(key=key).last().figures

    @property
    def outcome(self):
        return self._arena.outcomes.last()

    @property
    def arena(self):
        """As `refresh_from_db`, which took a fiftieth of the tests' time here."""
        [fresh] = plain_sql.rows(Arena, "id = %s", self._arena.pk, without=("rules",))
        vars(self._arena).clear()
        vars(self._arena).update(vars(fresh))
        return self._arena

    @property
    def stage(self):
        where = "arena_id = %s AND closed_at IS NULL"
        for stage in plain_sql.rows(Stage, where, self._arena.pk):
            stage.arena = self._arena
            return stage
        return None

    @property
    def phase(self):
        return (stage := self.stage) and stage.phase

    def url(self, rest=""):
        return f"/arenas/{self._arena.pk}/{rest}"

    def seat(self, role):
        return self._arena.seats.exclude(state="ended").filter(role=role).first()

    def access(self, person):
        return Access(person, self.arena)

    def turn_states(self, phase):
        return [
            turn.state for s in self._arena.stages.filter(phase=phase) for turn in s.turns.all()
        ]

    def kinds(self):
        return list(self._arena.events.values_list("kind", flat=True))

    @step
    def submit(self, person, phase, given, round=None):
        return answering.submit(
            actor=person, arena=self.arena, phase=phase, given=given, round=round
        )

    @step
    def chair(self, action, **arguments):
        """Act as the chair on the open stage."""
        stage = stage.number if (stage := self.stage) else 0
        return action(actor=self.people.chair, arena=self.arena, stage=stage, **arguments)

    def advance(self):
        return self.chair(chairing.advance) if self.stage else self.open()


class Debate(Running):
    @step
    def __init__(self, people, seats=None, **terms):
        seated = {role: getattr(people, role) for role in PERSONAS} | (seats or {})
        super().__init__(people, "debate", {role: [who] for role, who in seated.items()}, **terms)

    def convince(self, person, conviction):
        return self.answer(person, self.phase, conviction=conviction)

    @step
    def argue(self, role, **values):
        usual = {"argument": f"The case of the {role}.", "citations": [cite()]}
        if role == "synthesizer":
            scores = {dimension.label: "0.5" for dimension in self.arena.procedure.rubric}
            usual |= {"probability": "60", "scores": scores, "next_action": "validate"}
        return self.answer(self.seat(role).holder, role, **usual | values)

    def call(self, choice):
        return self.answer(self.seat("synthesizer").holder, "another_cycle", call=choice)

    @step
    def play_to(self, phase):
        """Answer plainly until this phase is open, or to the outcome if it is None."""
        while self.phase != phase:
            now = self.stage
            if now.phase in PERSONAS:
                self.argue(now.phase)
            elif now.phase == "another_cycle":
                self.call("conclude")
            elif now.phase in ("nominations", "crux_ratings"):
                self.advance()
            else:
                for turn in now.turns.filter(state="open", seat__state="accepted"):
                    self.convince(turn.seat.holder, 50)
                if self.stage == now:
                    self.advance()
        return self


@step
def install_panel():
    install(PANEL_FILE.read_text())


def start_panel(people, **terms):
    install_panel()
    raters = [people.theorist, people.skeptic, people.expert]
    panel = Running(
        people, "rating_panel", {"rater": raters}, items=["Alpha", "Beta", "Gamma"], **terms
    )
    panel.raters = raters
    panel.rate = lambda person, *ratings, **extra: panel.submit(
        person, "rate", {n: {"rating": rating, **extra} for n, rating in enumerate(ratings, 1)}
    )
    return panel


class Trial(Running):
    """The Theorist brings two charges, the Skeptic answers, and the Expert rules on exhibits."""

    @step
    def __init__(self, people, jury=3, alternates=0, seats=None, **terms):
        named = [account(f"Test Juror {random_key()[:6]}") for _ in range(jury + alternates)]
        self.jurors, self.alternates = named[:jury], named[jury:]
        seating = {
            "proponent": [people.theorist],
            "opponent": [people.skeptic],
            "evidence_master": [people.expert],
            "juror": [*self.jurors, *(Occupant(who, alternate=True) for who in self.alternates)],
        }
        terms = {"items": ["Data were invented", "Credit was withheld"], **terms}
        super().__init__(people, "adversarial_trial", seating | (seats or {}), **terms)

    @step
    def play_to(self, phase):
        while self.phase != phase:
            self.advance()
        return self

    def exhibit(self, person, title, **values):
        return self.answer(person, "exhibits", title=title, description="It shows.", **values)

    @step
    def vote(self, juror, *verdicts, score=3, **extra):
        card = {"reasons": "As argued.", "scores": self.scores(score), "confidence": 3, **extra}
        items = self.access(juror).turns.asked_items(self.arena.procedure.phase("verdicts"))
        given = {n: {**card, "verdict": v} for n, v in zip(items, verdicts, strict=True)}
        return self.submit(juror, "verdicts", given)

    @step
    def decide(self, *scores):
        """Everyone finds both charges proven."""
        self.play_to("verdicts")
        for juror, score in zip(self.jurors, scores or [3] * len(self.jurors), strict=True):
            self.vote(juror, "proven", "proven", score=score)
        return self


class Review(Running):
    """The Theorist is the author, and the Skeptic and the Expert review."""

    @step
    def __init__(self, people, seats=None, **terms):
        self.reviewers = [people.skeptic, people.expert]
        seating = {"author": [people.theorist], "reviewer": self.reviewers}
        super().__init__(people, "peer_review", seating | (seats or {}), **terms)

    def review(self, reviewer, recommendation="accept", score=4, **extra):
        card = {"review": "Sound.", "scores": self.scores(score), "confidence": 3, **extra}
        return self.answer(reviewer, self.phase, recommendation=recommendation, **card)

    def rule(self, decision):
        return self.answer(self.people.chair, "decision", decision=decision, rationale="So be it.")

    @step
    def play_to(self, phase):
        while self.phase != phase:
            if self.phase == "submission":
                self.answer(self.people.theorist, "submission", abstract="The work.")
            elif self.phase == "reviews":
                for reviewer in self.reviewers:
                    self.review(reviewer)
            else:
                self.advance()
        return self
