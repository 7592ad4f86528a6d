"""Serves Django's pages over ASGI from a fixed set of threads, which keep their connections.

Django's own ASGI handler starts a thread and a connection for each request. A bridge to its WSGI
handler crosses between the loop and the thread five times, where this crosses once each way.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator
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
# The first message, and then the body or the parts of a large file.
Reply = tuple[Message, bytes | Iterator[bytes]]

FILE_PART_BYTES = 2**18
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
                responding = await self._start(scope, body)
                await asyncio.wait([responding], timeout=TURN_SECONDS)
        else:
            responding = await self._start(scope, body)
        # If its client has gone, the thread is still busy until it finishes.
        start, content = await asyncio.shield(responding)
        await send(start)
        if not isinstance(content, bytes):
            # However slowly it is taken, that holds no thread, and only one part of it in memory.
            while part := await asyncio.to_thread(next, content, b""):
                await send({"type": "http.response.body", "body": part, "more_body": True})
            content = b""
        await send({"type": "http.response.body", "body": content})

    async def _start(self, scope: Message, body: BytesIO) -> asyncio.Future[Reply]:
        thread, loop = await self._idle.get(), asyncio.get_running_loop()
        running = loop.run_in_executor(thread, copy_context().run, self._respond, scope, body)
        running.add_done_callback(lambda _: self._idle.put_nowait(thread))
        return running

    def _respond(self, scope: Message, body: BytesIO) -> Reply:
        signals.request_started.send(sender=type(self), scope=scope)
        # Daphne takes a root from any client's header, and links made under it would be cached.
        request = ASGIRequest(scope | {"root_path": ""}, body)
        response = self._handler.get_response(request)
        if isinstance(response, FileResponse) and request.method != "HEAD":
            response.block_size = FILE_PART_BYTES
            if int(response.get("Content-Length", "0")) > FILE_PART_BYTES:
                return _start_of(response), _parts_of(response)
        with closing(response):
            return _start_of(response), b"" if request.method == "HEAD" else b"".join(response)


async def _body(receive: Receive) -> BytesIO | None:
    """None if the client has gone. Daphne already holds all of it in memory."""
    body = BytesIO()
    while (message := await receive())["type"] == "http.request":
        body.write(message.get("body", b""))
        if not message.get("more_body"):
            body.seek(0)
            return body
    return None


def _start_of(response: HttpResponseBase) -> Message:
    cookies = (("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values())
    headers = [(k.encode(), v.encode("latin-1")) for k, v in (*response.items(), *cookies)]
    return {"type": "http.response.start", "status": response.status_code, "headers": headers}


def _parts_of(response: FileResponse) -> Iterator[bytes]:
    with closing(response):
        yield from response
