"""A hall of guests behind one address joins a room, and then answers a poll all at once."""

from contextlib import suppress
from http.client import HTTPException
from http.cookies import SimpleCookie
from pathlib import Path
from statistics import median
from time import perf_counter

from django.conf import settings
from django.urls import reverse

from arena.base.digests import random_key
from arena.base.refusals import Refusal
from arena.engine import Arena
from arena.rooms.actions import chairing, starting
from arena.rooms.views.joining import PHONE_COOKIE
from benchmarks.speed import processes, scenes
from benchmarks.speed.clients import Spectators, Visitor, cookies
from benchmarks.speed.processes import Running

SECONDS_TO_JOIN, JOINING_AT_ONCE = 30, 10
# As a proxy reports it. The limits on an address do not apply to this machine's own.
HALL = {"X-Forwarded-For": "192.0.2.1"}
FAILURES = (OSError, HTTPException, Refusal)


class GuestsPhone(Visitor):
    session = ""

    def __init__(self, server: Running) -> None:
        super().__init__(server)
        self.headers = {"Cookie": f"{cookies('')}; {PHONE_COOKIE}={random_key()}", **HALL}

    def let_in(self) -> None:
        """Read the reply to joining, which signs it in."""
        response = self.connection.getresponse()
        response.read()
        if response.status != 302:
            raise Refusal("failed", "A guest was refused.")
        given = SimpleCookie(
            "; ".join(one.partition(";")[0] for one in response.headers.get_all("Set-Cookie", []))
        )
        self.session = given[settings.SESSION_COOKIE_NAME].value
        self.headers = {"Cookie": cookies(self.session), "Accept": "application/json", **HALL}


def measure(folder: Path, stock: Running, guests: int, repeats: int) -> dict[str, float]:
    with processes.crux(folder, CRUX_PROXIES="1") as crux:
        runs = [_meeting(crux, stock, guests) for _ in range(repeats)]
    joining, ours, theirs, errors = zip(*runs, strict=True)
    return {
        "room_join_seconds": max(joining),
        "room_ms": median(ours),
        "room_ratio": median(ours) / median(theirs),
        "room_errors": sum(errors),
    }


def _meeting(crux: Running, stock: Running, guests: int) -> tuple[float, float, float, int]:
    """The big screen and every phone have their sockets open throughout."""
    [chair] = scenes.accounts("Chair", 1)
    arena = starting.start(actor=chair, plan=starting.MeetingPlan(claim="Naps improve recall"))
    live, page = f"{arena.get_absolute_url()}live/", reverse("room_phone", args=[arena.pk])
    with Spectators(crux, f"{live}front/") as screen, Spectators(crux, f"{live}audience/") as hall:
        screen.admit([scenes.session_of(chair)])
        started = perf_counter()
        phones = _join(crux, arena, hall, guests)
        joining = perf_counter() - started
        chairing.press(actor=chair, arena=arena, button="next")
        hall.wait_for(b"Where do you stand?")
        for phone in phones:
            phone.get(page)
        hall.settle(0.3)

        started, answered = perf_counter(), 0
        for phone in phones:
            with suppress(OSError):
                phone.post(page, {"do": "answer", "phase": "first_convictions", "value": "60"})
        for phone in phones:
            with suppress(*FAILURES):
                answered += b"Your answer is in" in phone.reply()
        screen.wait_for(f"<b>{answered}</b> of".encode())
        taken = 1000 * (perf_counter() - started)
    plain = Visitor(stock)
    baseline = sum(plain.milliseconds("/") for _ in range(guests))
    return joining, taken, baseline, guests - min(answered, arena.contributions.count())


def _join(crux: Running, arena: Arena, hall: Spectators, guests: int) -> list[GuestsPhone]:
    """As a browser does: the link, its form, the room's page and the socket. Late ones are lost."""
    link, page = (
        reverse("join_room", args=[arena.room.code]),
        reverse("room_phone", args=[arena.pk]),
    )
    joined: list[GuestsPhone] = []
    too_late = perf_counter() + SECONDS_TO_JOIN
    for start in range(0, guests, JOINING_AT_ONCE):
        phones = [GuestsPhone(crux) for _ in range(min(JOINING_AT_ONCE, guests - start))]
        for phone in phones:
            with suppress(*FAILURES):
                phone.get(link)
                phone.post(link, {})
        for phone in phones:
            with suppress(*FAILURES):
                phone.let_in()
                phone.get(page)
        if perf_counter() > too_late:
            break
        joined += (phones := [phone for phone in phones if phone.session])
        hall.admit([phone.session for phone in phones])
    return joined
