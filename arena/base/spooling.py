"""Twisted keeps a large request in a temporary file, and would hang up if it found no room."""

import logging
from contextlib import suppress
from io import BytesIO
from typing import IO, Any

from daphne.http_protocol import WebRequest
from django.http import HttpRequest

from arena.base import outages, views

logger = logging.getLogger(__name__)


class Request(WebRequest):  # type: ignore[misc]
    """Hears the rest of the body out, and then says that the disk is full."""

    content: IO[bytes] | None
    is_lost = False

    def gotLength(self, length: int | None) -> None:
        try:
            super().gotLength(length)
        except OSError as error:
            self._lose(error)

    def handleContentChunk(self, data: bytes) -> None:
        if self.is_lost or self.content is None:
            return
        try:
            self.content.write(data)
            self.content.flush()
        except OSError as error:
            self._lose(error)

    def process(self) -> Any:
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

    def _lose(self, error: OSError) -> None:
        logger.error("A request could not be kept in the temporary folder: %s", error)
        if self.content:
            with suppress(OSError):
                self.content.close()
        self.content, self.is_lost = BytesIO(), True


def install(factory: Any) -> None:
    """Daphne has no setting for the class of its requests."""
    build = factory.buildProtocol

    def build_with_ours(address: Any) -> Any:
        protocol = build(address)
        protocol.requestFactory = Request
        return protocol

    factory.buildProtocol = build_with_ours
