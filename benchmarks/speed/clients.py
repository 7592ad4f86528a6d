"""Clients that do as little as they can, since they share the machine with what they measure."""

import base64
import os
import selectors
import socket
from collections.abc import Mapping, Sequence
from http.client import HTTPConnection
from time import perf_counter
from typing import Self
from urllib.parse import urlencode

from django.conf import settings

from arena.base.refusals import Refusal
from benchmarks.speed.processes import HOST, Running

PATIENCE_SECONDS = 120
# Django asks only that the cookie and the header agree.
CSRF = "c" * 32
TEXT, PING, PONG = 1, 9, 10


def cookies(session: str) -> str:
    signed_in = f"; {settings.SESSION_COOKIE_NAME}={session}" if session else ""
    return f"{settings.CSRF_COOKIE_NAME}={CSRF}{signed_in}"


class Visitor:
    """One connection, kept alive."""

    def __init__(self, server: Running, session: str = "") -> None:
        self.connection = HTTPConnection(HOST, server.port, timeout=PATIENCE_SECONDS)
        self.headers = {"Cookie": cookies(session)}

    def post(self, path: str, form: Mapping[str, str] | bytes) -> None:
        """As htmx would. It does not wait for the `reply`."""
        kind = "application/x-www-form-urlencoded"
        headers = {"Content-Type": kind, "X-CSRFToken": CSRF, "HX-Request": "true"}
        body = form if isinstance(form, bytes) else urlencode(form)
        self.connection.request("POST", path, body, self.headers | headers)

    def reply(self) -> bytes:
        response = self.connection.getresponse()
        body = response.read()
        if response.status not in (200, 302):
            raise Refusal("failed", f"A request was answered with status {response.status}.")
        return body

    def get(self, path: str) -> bytes:
        self.connection.request("GET", path, headers=self.headers)
        return self.reply()

    def milliseconds(self, path: str, holding: bytes = b"") -> float:
        started = perf_counter()
        body = self.get(path)
        taken = 1000 * (perf_counter() - started)
        if holding not in body:
            raise Refusal("failed", f"{path} does not hold {holding.decode()!r}.")
        return taken


class Spectators:
    """Spectators, each on a WebSocket of their own."""

    def __init__(self, server: Running, path: str) -> None:
        self.server, self.path = server, path
        self.selector = selectors.DefaultSelector()
        self.unread: dict[socket.socket, bytes] = {}
        self.awaited, self.reached, self.last = b"", set[socket.socket](), b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for connection in self.unread:
            connection.close()
        self.selector.close()

    def admit(self, sessions: Sequence[str], at_once: int = 40) -> None:
        for start in range(0, len(sessions), at_once):
            for connection in [self._knock(one) for one in sessions[start : start + at_once]]:
                head = b""
                while b"\r\n\r\n" not in head:
                    head += _received(connection)
                if not head.startswith(b"HTTP/1.1 101"):
                    raise Refusal("failed", "A spectator was refused.")
                self.unread[connection] = head.partition(b"\r\n\r\n")[2]
                self.selector.register(connection, selectors.EVENT_READ)
            self.listen(0)

    def wait_for(self, words: bytes) -> bytes:
        """Until every spectator has a whole message with these words in it, which is returned."""
        self.awaited, self.reached = words, set()
        deadline = perf_counter() + PATIENCE_SECONDS
        while len(self.reached) < len(self.unread):
            if perf_counter() > deadline:
                raise Refusal("failed", f"A turn reached only {len(self.reached)} spectators.")
            self.listen(1)
        return self.last

    def settle(self, seconds: float = 1) -> None:
        """Until nothing has come for this long."""
        while self.listen(seconds):
            pass

    def listen(self, seconds: float) -> bool:
        ready = self.selector.select(seconds)
        for key, _ in ready:
            assert isinstance(key.fileobj, socket.socket)
            self._read(key.fileobj)
        return bool(ready)

    def _knock(self, session: str) -> socket.socket:
        connection = socket.create_connection((HOST, self.server.port), PATIENCE_SECONDS)
        lines = [
            f"GET {self.path} HTTP/1.1",
            f"Host: {HOST}:{self.server.port}",
            f"Origin: http://{HOST}:{self.server.port}",
            f"Cookie: {cookies(session)}",
            "Connection: Upgrade",
            "Upgrade: websocket",
            "Sec-WebSocket-Version: 13",
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}",
        ]
        connection.sendall("\r\n".join([*lines, "", ""]).encode())
        return connection

    def _read(self, connection: socket.socket) -> None:
        unread = self.unread[connection] + _received(connection)
        while frame := _first_frame(unread):
            kind, payload, unread = frame
            if kind == PING:  # A mask of zeros leaves the payload as it is.
                connection.sendall(bytes([0x80 | PONG, 0x80 | len(payload), 0, 0, 0, 0]) + payload)
            elif kind == TEXT and self.awaited and self.awaited in payload:
                self.reached.add(connection)
                self.last = payload
        self.unread[connection] = unread


def _received(connection: socket.socket) -> bytes:
    if not (received := connection.recv(65536)):
        raise Refusal("failed", "The server closed a spectator's socket.")
    return received


def _first_frame(data: bytes) -> tuple[int, bytes, bytes] | None:
    """Its opcode, its payload and what follows, once it is whole (RFC 6455, section 5.2)."""
    if len(data) < 2:
        return None
    start = {126: 4, 127: 10}.get(data[1], 2)
    end = start + (int.from_bytes(data[2:start]) if start > 2 else data[1])
    return (data[0] & 0x0F, data[start:end], data[end:]) if len(data) >= end else None
