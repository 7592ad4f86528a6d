"""What stands between Daphne and Django's views."""

import asyncio
from io import BytesIO
from threading import Event, current_thread

import pytest
from django.http import FileResponse, HttpResponse
from django.urls import path, reverse

from arena.base import page_threads
from arena.base.page_threads import PageThreads

FILE = bytes(range(256)) * 4000
began, may_end = [], Event()


def echo(request):
    response = HttpResponse(f"{request.body.decode()} {reverse('echo')} {current_thread().ident}")
    response.set_cookie("one", "1")
    response.set_cookie("two", "2", httponly=True)
    return response


def slow(request):
    began.append(request.body)
    assert may_end.wait(20)
    return HttpResponse(request.body)


urlpatterns = [
    path("echo/", echo, name="echo"),
    path("slow/", slow),
    path("file/", lambda request: FileResponse(BytesIO(FILE))),
]


@pytest.fixture
def pages(settings):
    settings.ROOT_URLCONF, settings.MIDDLEWARE = __name__, []
    began.clear()
    may_end.clear()
    yield PageThreads(3, prepare=lambda: None)
    may_end.set()


async def ask(pages, path, *parts, is_whole=True, **more):
    scope = {"type": "http", "method": "POST" if parts else "GET", "path": path, **more}
    given = [{"type": "http.request", "body": part, "more_body": True} for part in parts]
    coming = iter([*given, {"type": "http.request" if is_whole else "http.disconnect"}])
    sent = []

    async def receive():
        return next(coming)

    async def send(message):
        sent.append(message)

    await pages(scope, receive, send)
    return sent


def body_of(sent):
    assert [one.get("more_body", False) for one in sent[1:]] == [*[True] * (len(sent) - 2), False]
    return b"".join(one.get("body", b"") for one in sent[1:])


async def once(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.002)


def test_a_view_is_given_the_whole_body_and_every_cookie_is_sent(pages):
    sent = asyncio.run(ask(pages, "/echo/", b"one", b"two"))

    cookies = [value for name, value in sent[0]["headers"] if name == b"Set-Cookie"]
    assert (sent[0]["status"], body_of(sent).split()[0]) == (200, b"onetwo")
    assert cookies == [b"one=1; Path=/", b"two=2; HttpOnly; Path=/"]


def test_a_request_that_was_cut_off_reaches_no_view(pages):
    assert asyncio.run(ask(pages, "/slow/", b"half", is_whole=False)) == began == []


def test_a_file_is_sent_whole_and_in_parts(pages):
    sent = asyncio.run(ask(pages, "/file/"))

    assert body_of(sent) == FILE and len(sent) == 6


def test_a_head_request_is_told_the_length_of_a_file_and_sent_none_of_it(pages):
    sent = asyncio.run(ask(pages, "/file/", method="HEAD"))

    assert (b"Content-Length", b"1024000") in sent[0]["headers"] and body_of(sent) == b""


def test_a_client_cannot_choose_the_root_of_the_links_that_are_drawn(pages):
    """Daphne takes it from a header, and what is drawn for one viewer is kept for others."""
    sent = asyncio.run(ask(pages, "/echo/", root_path="/echo"))

    assert body_of(sent).split()[0] == b"/echo/"


def test_requests_in_a_row_keep_to_one_thread(pages):
    async def play():
        return {body_of(await ask(pages, "/echo/")) for _ in range(5)}

    assert len(asyncio.run(play())) == 1


def test_a_rush_at_one_address_goes_in_order_and_leaves_threads_for_others(pages, monkeypatch):
    monkeypatch.setattr(page_threads, "TURN_SECONDS", 20)
    votes = [str(n).encode() for n in range(6)]

    async def play():
        rush = asyncio.gather(*(ask(pages, "/slow/", vote) for vote in votes))
        await once(lambda: began)
        assert (await ask(pages, "/echo/", b"other"))[0]["status"] == 200
        assert began == votes[:1]
        may_end.set()
        return list(map(body_of, await rush))

    assert asyncio.run(play()) == began == votes


def test_a_slow_post_does_not_hold_up_the_next_at_its_address(pages):
    async def play():
        both = asyncio.gather(ask(pages, "/slow/", b"a"), ask(pages, "/slow/", b"b"))
        await once(lambda: len(began) == 2)
        may_end.set()
        return list(map(body_of, await both))

    assert asyncio.run(play()) == [b"a", b"b"]


def test_a_thread_whose_client_has_gone_is_given_no_work_until_it_is_free(pages):
    async def play():
        gone = asyncio.create_task(ask(pages, "/slow/"))
        await once(lambda: began)
        gone.cancel()
        await asyncio.wait([gone])
        answered = await asyncio.wait_for(ask(pages, "/echo/"), 10)
        may_end.set()
        return answered[0]["status"]

    assert asyncio.run(play()) == 200
