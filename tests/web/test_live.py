"""Sockets, against the real routing and hub."""

import asyncio
import json
import re

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from channels.testing import WebsocketCommunicator

from arena.process.actions.seating import Occupant
from arena.setup.actions import seats
from arena.web.live import hub, updates
from arena.web.live.routing import sockets
from tests.cast import Debate, Trial, officer

pytestmark = pytest.mark.django_db(transaction=True)

QUIET = 0.4


class Watcher:
    def __init__(self, client, path, cursor=None, origin="http://testserver"):
        page = client.get(path)
        if cursor is None:
            cursor = "".join(re.findall(r'data-cursor="(\w+)"', page.text))
        self.own = "".join(re.findall(r'data-own="(\w+)"', page.text))
        cookie = "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
        headers = {"host": "testserver", "origin": origin, "cookie": cookie}
        self.arguments = (
            sockets,
            f"{path}live/?cursor={cursor}",
            [(name.encode(), value.encode()) for name, value in headers.items()],
        )

    async def __aenter__(self):
        self.socket = WebsocketCommunicator(*self.arguments)
        self.connected, _ = await self.socket.connect(timeout=10)
        return self

    async def __aexit__(self, *_):
        await self.socket.disconnect()
        await asyncio.sleep(0.15)  # Lets the hub see that it is empty, and stop.

    async def next(self):
        while True:
            message = await self.socket.receive_output(timeout=10)
            if '"watching"' not in message.get("text", ""):
                return message.get("text", message)

    async def is_quiet(self):
        while not await self.socket.receive_nothing(QUIET):
            if '"watching"' not in (await self.socket.receive_output()).get("text", ""):
                return False
        return True


async def until_known(many):
    """Before the hub has seen a seat holder's view, it can only tell them to fetch it."""
    async with asyncio.timeout(10):
        while sum(len(one.own_views) for one in hub.hub.watched.values()) < many:
            await asyncio.sleep(0.02)


def run(scenario):
    async_to_sync(scenario)()


def test_spectators_are_pushed_only_what_is_new_and_seat_holders_fetch_their_forms(
    people, signed_in
):
    debate = Debate(people, audience="public").play_to("skeptic")
    anyone, expert = (Watcher(signed_in(who), debate.url()) for who in (None, people.expert))

    async def scenario():
        async with anyone, expert:
            await until_known(1)
            assert await anyone.is_quiet()
            await sync_to_async(debate.argue)("skeptic")
            pushed = await anyone.next()
            assert (
                "The case of the skeptic." in pushed and "The case of the theorist." not in pushed
            )
            assert "<form" not in pushed
            own = await expert.next()
            assert "The case of the skeptic." in own and "The case of the theorist." not in own
            assert "<form" not in own and json.loads(own)["forms"] is True

    run(scenario)


def test_a_returning_client_catches_up_from_its_cursor(people, signed_in):
    debate = Debate(people).play_to("theorist")
    watcher = Watcher(signed_in(people.spectator), debate.url())
    debate.play_to("expert")

    async def scenario():
        async with watcher:
            pushed = await watcher.next()
            assert "The case of the theorist." in pushed and "The case of the skeptic." in pushed

    run(scenario)


def test_a_returning_seat_holder_is_told_to_fetch_what_they_lack(people, signed_in):
    debate = Debate(people).play_to("theorist")
    watcher = Watcher(signed_in(people.expert), debate.url())
    debate.argue("theorist")

    async def scenario():
        async with watcher:
            assert await watcher.next() == updates.CHANGED

    run(scenario)


def test_changing_a_sealed_answer_stirs_no_other_socket(people, signed_in):
    debate = Debate(people)
    debate.convince(people.expert, 10)
    watchers = [
        Watcher(signed_in(p), debate.url()) for p in (people.spectator, people.chair, people.expert)
    ]

    async def scenario():
        async with watchers[0] as spectator, watchers[1] as chair, watchers[2] as expert:
            await until_known(2)
            assert await expert.is_quiet()
            await sync_to_async(debate.convince)(people.expert, 20)
            assert json.loads(await expert.next())["own"] != expert.own
            assert await spectator.is_quiet() and await chair.is_quiet()

    run(scenario)


def test_a_ballot_reaches_each_voters_page_as_a_count_with_nothing_to_fetch(people, signed_in):
    trial = Trial(people, jury=4).play_to("verdicts")
    voter, *others = (Watcher(signed_in(juror), trial.url()) for juror in trial.jurors[:3])

    async def scenario():
        async with voter, others[0], others[1]:
            await until_known(3)
            assert await voter.is_quiet()
            await sync_to_async(trial.vote)(trial.jurors[0], "proven", "proven", reasons="Sealed.")
            assert "Sealed." in await voter.next()
            for other in others:
                pushed = await other.next()
                assert "1 in, sealed" in pushed and "Sealed." not in pushed
                assert (json.loads(pushed)["forms"], json.loads(pushed)["own"]) == (
                    False,
                    other.own,
                )

    run(scenario)


def test_the_socket_refuses_outsiders_other_sites_and_unknown_arenas(people, signed_in):
    debate = Debate(people, audience="invited")
    watchers = [
        Watcher(signed_in(people.skeptic), debate.url()),
        Watcher(signed_in(people.skeptic), debate.url(), origin="https://elsewhere.example"),
        Watcher(signed_in(people.administrator), debate.url()),
        Watcher(signed_in(None), debate.url()),
        Watcher(signed_in(people.skeptic), "/arenas/999999/"),
        Watcher(signed_in(people.skeptic), "/nowhere/"),
    ]

    async def scenario():
        connected = []
        for watcher in watchers:
            async with watcher:
                connected.append(watcher.connected)
        assert connected == [True, False, False, False, False, False]

    run(scenario)


@pytest.mark.parametrize("loss", ["swapped", "signed out"])
def test_a_viewer_who_loses_access_is_closed_and_told_nothing(people, signed_in, loss):
    debate = Debate(people, audience="invited").play_to("theorist")
    client = signed_in(people.expert)
    watcher = Watcher(client, debate.url())

    def lose():
        if loss == "swapped":
            seat = debate.seat("expert").key
            seats.swap_seat(actor=people.chair, arena=debate.arena, seat=seat, occupant=Occupant())
        else:
            client.logout()
        debate.argue("theorist")

    async def scenario():
        async with watcher:
            assert await watcher.is_quiet()
            await sync_to_async(lose)()
            assert await watcher.next() == {"type": "websocket.close", "code": 4404}

    run(scenario)


def test_with_no_time_to_spare_every_seat_holder_is_still_told(people, signed_in, monkeypatch):
    monkeypatch.setattr(hub, "SLICE_SECONDS", 0)
    debate = Debate(people).play_to("theorist")
    first, second = (Watcher(signed_in(p), debate.url()) for p in (people.chair, people.expert))

    async def scenario():
        async with first, second:
            await until_known(2)
            await sync_to_async(debate.argue)("theorist")
            for watcher in (first, second):
                assert "The case of the theorist." in await watcher.next()

    run(scenario)


def test_a_spectator_fetches_what_is_too_long_to_push(people, signed_in, monkeypatch):
    monkeypatch.setattr(updates, "MOST_PUSHED_BYTES", 100)
    debate = Debate(people, audience="public").play_to("theorist")
    watcher = Watcher(signed_in(None), debate.url())

    async def scenario():
        async with watcher:
            await sync_to_async(debate.argue)("theorist")
            assert await watcher.next() == updates.CHANGED

    run(scenario)


def test_spectators_fetch_their_desks_only_for_a_phase_that_asks_them(people, signed_in):
    debate, client, desks = Debate(people), signed_in(people.spectator), []
    for phase in ("first_convictions", "theorist", "skeptic", "expert", "final_convictions"):
        desks.append(client.get(debate.play_to(phase).url("refresh/")).json()["own"])

    assert [desks.index(desk) for desk in desks] == [0, 1, 1, 1, 4]


def test_an_officer_who_owes_a_second_factor_is_refused(people, signed_in, settings):
    debate = Debate(people, audience="invited")
    client = signed_in(officer(people, "clerk"))

    async def connects(watcher):
        async with watcher:
            return watcher.connected

    assert async_to_sync(connects)(Watcher(client, debate.url()))
    settings.TWO_FACTOR = "officers"
    assert not async_to_sync(connects)(Watcher(client, debate.url()))


def test_a_page_that_only_listens_is_told_when_it_sees_less_and_is_sent_nothing_else(
    people, signed_in
):
    trial = Trial(people, audience="public").play_to("verdicts")
    juror, client = trial.jurors[0], signed_in(trial.jurors[0])
    watcher = Watcher(client, trial.url(), cursor="access")

    async def scenario():
        async with watcher:
            assert await watcher.next() == '{"extent": "seat"}'
            await sync_to_async(trial.vote)(trial.jurors[1], "proven", "proven")
            assert await watcher.is_quiet()
            await sync_to_async(trial.disclose)(juror, item=2, steps_aside=True)
            assert await watcher.next() == '{"extent": "seat item:2"}'

    run(scenario)
    why = client.get(trial.url("refresh/?only=access&extent=seat")).json()
    assert "recused from an item" in why["closed"]
    assert client.get(trial.url("refresh/?only=access&extent=seat+item:2")).json()["closed"] == ""


def test_signing_out_closes_a_private_page_though_nothing_happens_there(
    people, signed_in, monkeypatch
):
    monkeypatch.setattr(hub, "RECHECK_SECONDS", 0.1)
    debate, client = Debate(people, audience="invited"), signed_in(people.expert)
    watcher = Watcher(client, debate.url())

    async def scenario():
        async with watcher:
            assert await watcher.is_quiet()
            await sync_to_async(client.logout)()
            assert await watcher.next() == {"type": "websocket.close", "code": 4404}

    run(scenario)
    for viewer in (client, signed_in(people.outsider)):
        asked = (f"/arenas/{pk}/refresh/?only=access" for pk in (debate.arena.pk, 999))
        private, absent = (viewer.get(path).json() for path in asked)
        assert private == absent and private["closed"]
