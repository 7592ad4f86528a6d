"""Serves Django's pages over ASGI from a fixed set of threads, which keep their connections.

Django's own ASGI handler starts a thread and a connection for each request. A bridge to its WSGI
handler crosses between the loop and the thread five times, where this crosses once each way.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from contextvars import copy_context
from io import BytesIO
from typing import Any
from weakref import WeakValueDictionary

from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.http import FileResponse
from django.http.response import HttpResponseBase

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Coroutine[Any, Any, None]]

FILE_PART_BYTES = 2**16
# Posts to one address, such as a ballot's, need the same lock. In threads side by side they would
# only slow each other, and leave none for anyone else. So each waits for the one before, this long.
TURN_SECONDS = 0.03


class PageThreads:
    def __init__(self, threads: int, prepare: Callable[[], object]) -> None:
        """`prepare` is called now, in the thread that will be used first."""
        self._handler = BaseHandler()
        self._handler.load_middleware()
        self._turns = WeakValueDictionary[str, asyncio.Lock]()
        # The one that was used last goes next, since its connection has the pages at hand.
        self._idle = asyncio.LifoQueue[ThreadPoolExecutor]()
        for _ in range(threads):
            self._idle.put_nowait(first := ThreadPoolExecutor(1, thread_name_prefix="page"))
        wait([first.submit(prepare)])

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if (body := await _body(receive)) is None:
            return
        if scope["method"] == "POST":
            async with self._turns.setdefault(scope["path"], asyncio.Lock()):
                unsent = await self._start(scope, body, send)
                await asyncio.wait([unsent], timeout=TURN_SECONDS)
        else:
            unsent = await self._start(scope, body, send)
        # If its client has gone, the thread is still busy until it finishes.
        for message in await asyncio.shield(unsent):
            await send(message)

    async def _start(
        self, scope: Message, body: BytesIO, send: Send
    ) -> asyncio.Future[list[Message]]:
        thread, loop = await self._idle.get(), asyncio.get_running_loop()

        def send_from_thread(message: Message) -> None:
            asyncio.run_coroutine_threadsafe(send(message), loop).result()

        work = (self._respond, scope, body, send_from_thread)
        running = loop.run_in_executor(thread, copy_context().run, *work)
        running.add_done_callback(lambda _: self._idle.put_nowait(thread))
        return running

    def _respond(
        self, scope: Message, body: BytesIO, send: Callable[[Message], None]
    ) -> list[Message]:
        """A file is sent as it is read. Anything else is returned, for the loop to send."""
        signals.request_started.send(sender=type(self), scope=scope)
        # Daphne takes a root from any client's header, and links made under it would be cached.
        request = ASGIRequest(scope | {"root_path": ""}, body)
        with closing(self._handler.get_response(request)) as response:
            if request.method == "HEAD":  # Daphne would send all of a body but its first part.
                return list(_messages(response, ()))
            if not response.streaming:
                return list(_messages(response, response))
            if isinstance(response, FileResponse):
                response.block_size = FILE_PART_BYTES
            for message in _messages(response, response):
                send(message)
            return []


async def _body(receive: Receive) -> BytesIO | None:
    """None if the client has gone. Daphne already holds all of it in memory."""
    body = BytesIO()
    while (message := await receive())["type"] == "http.request":
        body.write(message.get("body", b""))
        if not message.get("more_body"):
            body.seek(0)
            return body
    return None


def _messages(response: HttpResponseBase, parts: Iterable[bytes]) -> Iterator[Message]:
    cookies = (("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values())
    headers = [(k.encode(), v.encode("latin-1")) for k, v in (*response.items(), *cookies)]
    yield {"type": "http.response.start", "status": response.status_code, "headers": headers}
    for part in parts:
        yield {"type": "http.response.body", "body": part, "more_body": True}
    yield {"type": "http.response.body"}
