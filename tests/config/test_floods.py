"""Too many requests, and one that is too large, are refused early."""

import asyncio
import shutil
import socket
from http.client import HTTPConnection, HTTPResponse

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from arena.base import rates
from arena.people.actions import create_agent
from arena.web.live import routing
from tests.cast import Debate, words
from tests.servers import Server
from tests.web.test_api import Api

HALL = "192.0.2.7"


@pytest.fixture
def limits(settings, monkeypatch):
    def lower(**values):
        for name, value in values.items():
            monkeypatch.setattr(rates, name, value)

    settings.COUNTS_REQUESTS = True
    rates.counts.clear()
    return lower


def statuses(client, times, path="/mechanisms/", address=HALL, **headers):
    return [client.get(path, REMOTE_ADDR=address, **headers).status_code for _ in range(times)]


def test_a_stranger_who_reads_too_fast_waits_and_members_in_that_hall_do_not(
    people, signed_in, limits, clock
):
    limits(MOST_SIGNED_OUT=2, MOST_FROM_ADDRESS=4)
    member = signed_in(people.chair)
    with CaptureQueriesContext(connection) as queries:
        assert statuses(Client(), 5) == [200, 200, 429, 429, 429]
    assert {query["sql"].split()[0] for query in queries} <= {"SELECT"}
    clock.forward(seconds=45)

    page = Client().get("/", REMOTE_ADDR=HALL)
    assert "Try again in 15 seconds" in words(page) and page["Retry-After"] == "15"
    assert Client().get("/api/v1/arenas", REMOTE_ADDR=HALL).json()["code"] == "too-many"
    assert statuses(member, 3) == [200, 200, 429]
    assert statuses(Client(), 1, address="192.0.2.8") == [200]
    clock.forward(seconds=15)
    assert statuses(Client(), 1) == [200]


def test_an_accounts_reads_are_counted_across_pages_tokens_and_agents(
    people, signed_in, limits, clock
):
    limits(MOST_READS=3)
    agent = create_agent(actor=people.chair, name="Test Agent")
    assert statuses(signed_in(people.chair), 1) == [200]
    assert Api(people.chair).get("me") and Api(agent).get("me")

    assert statuses(Api(people.chair).client, 1, "/api/v1/me") == [429]
    assert statuses(signed_in(people.chair), 1) == [429]
    assert statuses(signed_in(people.expert), 1) == [200]


def test_writes_on_pages_are_limited_and_a_refused_one_does_nothing(
    people, signed_in, limits, clock
):
    limits(MOST_PAGE_WRITES=1)
    client = signed_in(people.chair)

    sent = [client.post("/accounts/profile/", {"name": name}).status_code for name in "AB"]

    people.chair.refresh_from_db()
    assert (sent, people.chair.name, statuses(client, 1)) == ([302, 429], "A", [200])


def test_an_address_is_what_our_own_proxy_says_and_a_network_of_ipv6_is_one(
    db, limits, settings, clock
):
    limits(MOST_SIGNED_OUT=1)

    def via(*forwarded, address="127.0.0.1"):
        return [
            statuses(Client(), 1, address=address, HTTP_X_FORWARDED_FOR=one)[0] for one in forwarded
        ]

    assert via("192.0.2.1", "192.0.2.2", address=HALL) == [200, 429]
    assert via("192.0.2.1", "192.0.2.1") == [200, 200]
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    assert via("192.0.2.1", "192.0.2.9, 192.0.2.1", "::ffff:192.0.2.1") == [200, 429, 429]
    assert via("2001:db8::1", "2001:db8::2", "2001:db8:1::1") == [200, 429, 200]


@pytest.mark.django_db(transaction=True)
def test_sockets_are_limited_in_number_and_rate_and_need_our_host(people, limits, monkeypatch):
    limits(MOST_SIGNED_OUT=3)
    monkeypatch.setattr(routing, "MOST_SOCKETS", 2)
    path = Debate(people, audience="public").url("live/")

    async def connect(address=HALL, host=b"testserver"):
        wire = WebsocketCommunicator(routing.sockets, path, [(b"host", host)])
        wire.scope["client"] = [address, 1]
        opened.append(wire)
        return (await wire.connect(timeout=10))[0]

    async def play():
        assert [await connect() for _ in range(3)] == [True, True, False]
        for _ in range(2):
            await opened.pop(0).disconnect()
        await opened.pop(0).disconnect()
        assert [await connect() for _ in range(2)] == [True, False]
        assert not await connect("192.0.2.8", b"elsewhere.example")
        assert await connect("192.0.2.8")
        for wire in opened:
            await wire.disconnect()
        await asyncio.sleep(0.15)  # Lets the hub see that it is empty, and stop.

    opened = []
    async_to_sync(play)()


@pytest.fixture(scope="module")
def lab(just_started, tmp_path_factory):
    data = shutil.copytree(just_started, tmp_path_factory.mktemp("lab") / "data")
    with Server("serve", "--host", "0.0.0.0", data=data) as site:
        yield site


def answer_to(lab, head, body=b""):
    """The body is never finished, so any answer is an early one."""
    with socket.create_connection(("127.0.0.1", lab.port), timeout=10) as wire:
        wire.sendall(f"POST / HTTP/1.1\r\nHost: localhost\r\n{head}\r\n\r\n".encode() + body)
        with HTTPResponse(wire) as response:
            response.begin()
            return response.status, response.read().decode()


@pytest.mark.slow
def test_a_request_that_is_too_large_is_refused_before_it_arrives(lab):
    files = "Content-Type: multipart/form-data; boundary=x\r\nContent-Length: 9000000000"
    status, page = answer_to(lab, f"{files}\r\nExpect: 100-continue")
    assert status == 400 and "The limit is 55 MB" in page

    status, said = answer_to(lab, "Authorization: Bearer x\r\nContent-Length: 5000001")
    assert status == 422 and '"too-big"' in said and "The limit is 5 MB" in said

    chunks = (b"f4240\r\n" + b"x" * 1_000_000 + b"\r\n") * 6
    assert "The limit is 5 MB" in answer_to(lab, "Transfer-Encoding: chunked", chunks)[1]


@pytest.mark.slow
def test_a_client_that_sends_it_all_before_it_listens_is_told_too(lab):
    client = HTTPConnection("127.0.0.1", lab.port, timeout=20)
    client.request("POST", "/", b"x" * 30_000_000)
    assert "The limit is 5 MB" in client.getresponse().read().decode()


@pytest.mark.slow
def test_with_no_base_url_only_this_machines_own_names_and_addresses_are_answered(lab):
    def status(host, at="127.0.0.1"):
        client = HTTPConnection(at, lab.port, timeout=20)
        client.request("GET", "/accounts/login/", headers={"Host": f"{host}:{lab.port}"})
        return client.getresponse().status

    assert [status("elsewhere.example"), status("192.0.2.7")] == [400, 400]
    assert [status(socket.gethostname()), status("127.0.0.2", at="127.0.0.2")] == [200, 200]
