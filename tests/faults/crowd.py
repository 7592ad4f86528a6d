"""People who hold one debate and one meeting after another, whatever happens to the servers."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, cycle
from random import Random
from threading import Event

import httpx
import psycopg

from tests.cast import cite
from tests.faults.sites import PATIENCE, client
from tests.servers import until

RATING = {"likely": 70, "if_true": 90, "if_false": 30}
NOMINATION = {"cruxes": [{"text": "The benefit survives a blinded trial"}]}


class Crowd:
    """On leaving, it finishes the debate and the meeting that are under way."""

    def __init__(self, site, urls, seed):
        self.stop, self.pool = Event(), ThreadPoolExecutor()
        self.parties = [kind(site, urls, f"{seed}{kind.__name__}") for kind in (Debaters, Meeters)]

    def __enter__(self):
        self.playing = [self.pool.submit(party.play_until, self.stop) for party in self.parties]
        return self

    def __exit__(self, failure, *_):
        self.stop.set()
        for party in self.parties:
            party.is_abandoned = failure is not None
        self.pool.shutdown()
        if not failure:
            self.check()

    def check(self):
        for playing in self.playing:
            if playing.done():
                playing.result()

    def writing_to(self):
        """The address of a write that is under way, if one is."""
        self.check()
        return next((party.writing_to for party in self.parties if party.writing_to), None)

    @property
    def counts(self):
        return sum((party.counts for party in self.parties), Counter())


class Party:
    """It keeps what was acknowledged, and sends anything else again with the same key."""

    def __init__(self, site, urls, seed):
        self.site, self.scene, self.urls = site, site.scene, urls
        self.random, self.keys, self.readers = Random(seed), count(), cycle(urls)
        self.questions, self.receipts, self.lines, self.remarks = {}, [], [], []
        self.counts, self.writing_to, self.is_abandoned = Counter(), None, False

    def play_until(self, stop):
        with client("") as self.api:
            while not (self.questions and stop.is_set()):
                self.play(f"Claim {len(self.questions) + 1} of the {type(self).__name__} holds")
                self.counts[f"arenas of {type(self).__name__}"] += 1

    def get(self, who, path):
        return self._answered("GET", who, path)

    def post(self, who, path, **body):
        """One in four is sent again though it was answered, as if that answer had been lost."""
        key = f"{type(self).__name__}-{next(self.keys)}"
        answer = self._answered("POST", who, path, key, body)
        if self.random.random() < 0.25:
            again = self._answered("POST", who, path, key, body)
            assert again | {"links": None} == answer | {"links": None}
            self.counts["sent twice"] += 1
        self.counts["acknowledged"] += 1
        return answer

    def submit(self, who, stage, **answer):
        made = self.post(who, f"turns/{self.arena}.{stage}/submit", answer=answer)
        self.receipts += made["contributions"]
        self.counts["crux ratings"] += "ratings" in answer

    def _answered(self, method, who, path, key="", body=None):
        headers = {"Authorization": f"Bearer {self.scene.crowd[who]}", "Idempotency-Key": key}

        def attempt():
            assert not self.is_abandoned
            url = self.random.choice(self.urls) if key else next(self.readers)
            self.writing_to = url if key else None
            try:
                reply = self.api.request(method, f"{url}/api/v1/{path}", headers=headers, json=body)
            except httpx.ConnectError:
                return None
            except httpx.TransportError:
                self.counts["cut off"] += bool(key)
                return None
            finally:
                self.writing_to = None
            self.counts["unavailable"] += reply.status_code == 503
            assert reply.status_code in (200, 503), f"{path}: {reply.text}"
            return reply.is_success and reply

        return until(attempt, PATIENCE).json()


class Debaters(Party):
    """Agents are the Skeptic and the Synthesizer."""

    def play(self, question):
        seats = [{"role_ref": role, "actor_ref": ref} for role, ref in self.scene.seats.items()]
        terms = {"mechanism_kind": "debate", "audience": "invited", "override": "A test."}
        made = self.post("chair", "arenas", question=question, role_assignments=seats, **terms)
        self.arena = made["id"]
        self.questions[self.arena] = question
        for seat in made["seats"]:
            if seat["role"] in ("theorist", "expert"):
                self.post(seat["role"], f"arenas/{self.arena}/seats/{seat['id']}/accept")

        self.poll("first_convictions", conviction=60)
        self.argue("theorist")
        stage = self.reached("expert")
        label = self.reply("theorist", "S1")
        self.reply("expert", "T1")
        until(lambda: self.is_answered(label), PATIENCE)
        self.submit("expert", stage, argument="==So the field holds==.", citations=[cite()])
        self.answer("nominations", "theorist", "expert", **NOMINATION)
        stage = self.reached("crux_ratings")
        self.poll("crux_ratings", ratings=dict.fromkeys(self.cruxes(), RATING))
        until(self.has_the_skeptic_rated, PATIENCE)
        self.post("chair", f"arenas/{self.arena}/advance", stage=stage)
        self.poll("final_convictions", conviction=40)
        self.reached(None)

    def reached(self, phase):
        def now():
            shown = self.get("chair", f"arenas/{self.arena}")
            stage = shown["stage"] or {"phase": None, "number": -1}
            return stage["phase"] == phase and stage["number"]

        return until(now, PATIENCE)

    def poll(self, phase, **answer):
        self.answer(phase, "theorist", "expert", "chair", **answer)

    def answer(self, phase, *people, **answer):
        stage = self.reached(phase)
        for who in people:
            self.submit(who, stage, **answer)

    def cruxes(self):
        [turn] = self.get("theorist", f"turns?arena={self.arena}")["items"]
        return turn["answer_schema"]["properties"]["ratings"]["required"]

    def has_the_skeptic_rated(self):
        """Nobody is shown that before the phase closes, which is for the chair to do."""
        stage = f"process_stage WHERE arena_id = {self.arena} AND phase = 'crux_ratings'"
        rated = f"role = 'skeptic' AND stage_id IN (SELECT id FROM {stage})"
        assert not self.is_abandoned
        with suppress(psycopg.OperationalError):
            return self.site.count(f"process_contribution WHERE {rated}")

    def argue(self, who):
        self.submit(who, self.reached(who), argument="==It is so==.", citations=[cite()])

    def reply(self, who, to):
        text = f"The {who} doubts {to}."
        made = self.post(who, f"arenas/{self.arena}/replies", to=to, move="rebut", text=text)
        self.remarks.append((self.arena, text))
        self.counts["replies"] += 1
        return made["label"]

    def is_answered(self, label):
        said = self.get("chair", f"arenas/{self.arena}/argument")["statements"]
        return any(one["to"] == label for one in said)


class Meeters(Party):
    """A room, in which the Theorist presents and the Expert objects."""

    AUDIENCE = ("listener", "doubter")

    def play(self, question):
        room = self.post("chair", "rooms", claim=question, minutes=240)
        self.arena, self.room = room["id"], room
        self.questions[self.arena] = question
        for who, role in (("theorist", "presenter"), ("expert", "skeptic")):
            self.seat(who, role)
        for who in self.AUDIENCE:
            self.post(who, "rooms/join", code=room["code"])

        self.poll("first_convictions", conviction=60)
        self.go_to("case")
        self.note("theorist", "Recall rose by a tenth")
        self.post("listener", f"rooms/{self.arena}/questions", text="How many took part")
        self.remarks.append((self.arena, "How many took part"))
        self.post("doubter", f"arenas/{self.arena}/questions/Q1/votes")
        self.go_to("objections")
        self.note("expert", "The controls were kept busy", to="P1")
        self.submit("theorist", self.go_to("nominations"), **NOMINATION)
        self.poll("crux_ratings", ratings={"C1": RATING})
        self.poll("final_convictions", conviction=40)
        self.press("reveal")

    def seat(self, who, role):
        shown = self.get("chair", f"arenas/{self.arena}")
        seat = next(one["id"] for one in shown["seats"] if one["role"] == role)
        swap = f"arenas/{self.arena}/seats/{seat}/swap"
        shown = self.post("chair", swap, actor_ref=self.scene.seats[who], reason="They speak.")
        seat = next(s["id"] for s in shown["seats"] if (s["role"], s["state"]) == (role, "invited"))
        self.post(who, f"arenas/{self.arena}/seats/{seat}/accept")

    def press(self, button):
        time.sleep(0.1)  # Or the meetings would take both cores from the debate.
        path = f"rooms/{self.arena}/remote"
        self.room = self.post("chair", path, button=button, stage=self.room["stage"])

    def go_to(self, phase):
        while self.room["phase"] != phase:
            self.press("next")
        return self.room["stage"]

    def poll(self, phase, **answer):
        stage = self.go_to(phase)
        for who in self.AUDIENCE:
            self.submit(who, stage, **answer)

    def note(self, who, text, to=""):
        self.post(who, f"rooms/{self.arena}/lines", text=text, to=to)
        (self.remarks if to else self.lines).append((self.arena, text))
        self.counts["replies"] += bool(to)
