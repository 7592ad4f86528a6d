"""A meeting, played through the real actions."""

from django.test import Client

from arena.base.digests import random_key
from arena.process.access import Access
from arena.process.actions import answering
from arena.process.queries.speakers import speakers
from arena.rooms.actions import chairing, joining, noting, starting
from arena.rooms.models import NotedLine, Room
from tests.replaying import step

CLAIM = "A nap improves the recall of word pairs"
NAMES = {"presenter": ["Test Presenter"], "skeptic": ["Test Objector"], "scribe": ["Test Scribe"]}


class Meeting:
    @step
    def __init__(self, chair, guests=4, **plan):
        self.chair = chair
        plan = starting.MeetingPlan(**{"claim": CLAIM, "speakers": NAMES, **plan})
        self.arena = starting.start(actor=chair, plan=plan)
        known = speakers(self.access(chair).state)
        self.presenter, self.skeptic = (known[letter].seat.holder for letter in "PS")
        self.scribe = self.arena.seats.filter(role="scribe").first()
        self.scribe = self.scribe and self.scribe.holder
        self.guests = [self.join() for _ in range(guests)]

    @property
    def room(self):
        return Room.objects.get(pk=self.arena.pk)

    @property
    def stage(self):
        self.arena.refresh_from_db()
        return self.arena.stages.filter(closed_at=None).first()

    def at(self, page):
        return f"/rooms/{self.arena.pk}/{page}/"

    def access(self, person):
        self.arena.refresh_from_db()
        return Access(person, self.arena)

    def join(self, phone=None):
        return joining.join_as_guest(code=self.room.code, phone=phone or random_key())

    def scan(self):
        """A phone that has joined, as a browser does."""
        phone, address = Client(), f"/r/{self.room.code}/"
        phone.get(address)
        assert phone.post(address).url == self.at("phone")
        return phone

    def press(self, button, target="", by=None):
        stage = self.stage.number if self.stage else 0
        about = {"button": button, "stage": stage, "target": target}
        chairing.press(actor=by or self.chair, arena=self.arena, **about)
        self.arena.refresh_from_db()

    @step
    def go_to(self, phase):
        """With None, to the end."""
        if self.arena.stages.count() == 0:
            self.press("next")
        while self.stage and self.stage.phase != phase:
            self.press("next")
        return self

    def answer(self, person, value):
        phase = self.arena.procedure.phase(self.stage.phase)
        given = {None: {phase.fields[0].key: value}}
        answering.submit(actor=person, arena=self.arena, phase=phase.key, given=given)

    def poll(self, *values):
        for guest, value in zip(self.guests, values, strict=False):
            self.answer(guest, value)

    def note(self, by, words, **about):
        """The key of the latest line that waits, if any does."""
        noting.note(actor=by, arena=self.arena, words=words, **about)
        return NotedLine.objects.filter(room=self.arena.pk).values_list("key", flat=True).last()

    @step
    def play(self):
        """The room moves from 65 to 35, and the sides' crux is C1."""
        self.go_to("first_convictions").poll(50, 60, 70, 80)
        self.go_to("case").note(self.presenter, "Recall rose by a tenth")
        self.go_to("objections").note(self.skeptic, "The controls were kept busy", to="P1")
        self.note(self.skeptic, "Only 20 people took part")
        self.go_to("persuaded").poll(["P1.1", "S1"], ["P1.1"], [], ["P1", "P1.1"])
        self.go_to("nominations").answer(
            self.presenter, [{"text": "Quiet rest does less than a nap"}]
        )
        self.answer(self.skeptic, [])
        for person, likely in ((self.presenter, 90), (self.skeptic, 20)):
            self.answer(person, {"C1": {"likely": likely, "if_true": 90, "if_false": 10}})
        self.go_to("final_convictions").poll(20, 30, 40, 80)
        self.press("reveal")
        return self
