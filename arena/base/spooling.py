"""Twisted takes in a whole request before Django sees any of it.

It would take one of any size, and hang up if the temporary folder had no room.
"""

import asyncio
import logging
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from typing import IO, Any

from daphne.http_protocol import WebRequest
from django.conf import settings
from django.http import HttpRequest

from arena.base import outages, views

logger = logging.getLogger(__name__)

# A browser reads no answer until it has finished sending, so the rest is heard for this long.
LINGER_SECONDS = 30


class LimitedRequest(WebRequest):  # type: ignore[misc]
    """Answers at once if the body is too large, and at its end if the disk is full."""

    content: IO[bytes] | None
    is_lost = is_refused = False
    size = 0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Twisted would parse each form for nobody, while every other connection waited.
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)

    @cached_property
    def limit(self) -> int:
        has_files = (self.getHeader(b"Content-Type") or b"").lower().startswith(b"multipart/")
        return settings.MOST_REQUEST_BYTES if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE

    def gotLength(self, length: int | None) -> None:
        if length and length > self.limit:
            self._refuse()
            return
        try:
            super().gotLength(length)
        except OSError as error:
            self._lose(error)

    def handleContentChunk(self, data: bytes) -> None:
        self.size += len(data)
        if self.size > self.limit and not self.is_refused:
            self._refuse()
        if self.is_lost or self.content is None:
            return
        try:
            self.content.write(data)
            self.content.flush()
        except OSError as error:
            self._lose(error)

    def process(self) -> Any:
        if self.is_refused:
            return self.loseConnection()
        if not self.is_lost:
            return super().process()
        request = HttpRequest()
        request.path = self.path.decode("latin-1")
        response = views.outage_response(request, outages.NO_ROOM)
        self.setResponseCode(response.status_code, response.reason_phrase.encode())
        for name, value in response.items():
            self.setHeader(name, value)
        self.write(response.content)
        return self.finish()

    def _refuse(self) -> None:
        """Twisted has not yet said which address was asked for, but only programs send a token."""
        self._discard()
        self.is_refused = True
        self.requestHeaders.removeHeader(b"Expect")
        response = views.too_large(self.limit, for_program=bool(self.getHeader(b"Authorization")))
        response["Content-Length"], response["Connection"] = len(response.content), "close"
        status = f"HTTP/1.1 {response.status_code} {response.reason_phrase}\r\n"
        self.transport.write(status.encode() + response.serialize())
        asyncio.get_running_loop().call_later(LINGER_SECONDS, self.transport.abortConnection)

    def _lose(self, error: OSError) -> None:
        logger.error("A request could not be kept in the temporary folder: %s", error)
        self._discard()

    def _discard(self) -> None:
        if self.content:
            with suppress(OSError):
                self.content.close()
        self.content, self.is_lost = BytesIO(), True


def install(factory: Any) -> None:
    """Daphne has no setting for the class of its requests."""
    build = factory.buildProtocol

    def build_with_ours(address: Any) -> Any:
        protocol = build(address)
        protocol.requestFactory = LimitedRequest
        return protocol

    factory.buildProtocol = build_with_ours
