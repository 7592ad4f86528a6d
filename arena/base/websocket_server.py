"""Daphne, fitted for thousands of viewers. Importing it installs Twisted's reactor."""

import asyncio
import gc
from functools import lru_cache
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol

from arena.base import open_files

# Past Twisted's default of 50, a connection would wait a second before trying again.
BACKLOG = 2048
# What may be queued for a viewer who is already behind with the reading.
MOST_UNREAD_CHARACTERS = 500_000


class UnreadData:
    """Twisted tells a producer when its connection's buffers are full, and when they drain."""

    def __init__(self) -> None:
        self.is_behind, self.characters = False, 0

    def pauseProducing(self) -> None:
        self.is_behind = True

    def resumeProducing(self) -> None:
        self.is_behind, self.characters = False, 0

    def stopProducing(self) -> None:
        pass


class RoomToSend(asyncio.Event):
    """The same for a file. It is set while more can be written, and once nobody is reading."""

    pauseProducing = asyncio.Event.clear
    resumeProducing = stopProducing = asyncio.Event.set


class WebSocketServer(Server):  # type: ignore[misc]
    def __init__(self, application: Any, host: str, port: int, **options: Any) -> None:
        self.failure: Exception | None = None
        endpoints = build_endpoint_description_strings(host=host, port=port)
        super().__init__(
            application,
            endpoints=[f"{endpoint}:backlog={BACKLOG}" for endpoint in endpoints],
            **options,
        )

    def run(self) -> None:
        open_files.allow_many()
        # A full collection walks every socket's objects, and would halt a push for its length.
        gc.freeze()
        super().run()

    def listen_error(self, failure: Any) -> None:
        self.failure = getattr(failure.value, "socketError", failure.value)
        self.stop()

    def protocol_connected(self, protocol: Any) -> None:
        super().protocol_connected(protocol)
        if isinstance(protocol, WebSocketProtocol):
            protocol.transport.unregisterProducer()
            protocol.transport.registerProducer(UnreadData(), True)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Daphne itself would queue without limit for a viewer who has stopped reading."""
        if message.get("more_body") and not protocol.finished and protocol.channel:
            await self._send_part(protocol, message)
            return
        text = message.get("text") if isinstance(protocol, WebSocketProtocol) else None
        if not (text and protocol.state == protocol.STATE_OPEN):
            await super().handle_reply(protocol, message)
            if message["type"] == "websocket.accept":
                _forget_handshake(protocol)
            return
        unread = protocol.transport.producer
        if unread.is_behind:
            unread.characters += len(text)
        if unread.characters > MOST_UNREAD_CHARACTERS:
            protocol.transport.abortConnection()
        else:
            _write(protocol.transport, _frame(protocol.factory, text))

    async def _send_part(self, request: Any, message: dict[str, Any]) -> None:
        (room := RoomToSend()).set()
        request.registerProducer(room, True)
        await super().handle_reply(request, message)
        await room.wait()
        if request.channel:
            request.unregisterProducer()


def _forget_handshake(protocol: Any) -> None:
    """A browser's headers would be kept three times over, for as long as it watches."""
    protocol.http_request_data = b""
    protocol.http_headers.clear()
    protocol.clean_headers.clear()


@lru_cache(maxsize=1)
def _frame(factory: Any, text: str) -> bytes:
    """A server's frames have no mask, so one serves every viewer."""
    return bytes(factory.prepareMessage(text.encode()).payloadHybi)


def _write(transport: Any, data: bytes) -> None:
    """Twisted would first ask the loop whether the socket has room, at several times the cost."""
    is_idle = transport.connected and transport not in transport.reactor.getWriters()
    sent = transport.writeSomeData(data) if is_idle else 0
    transport.write(data[sent:] if isinstance(sent, int) else data)
