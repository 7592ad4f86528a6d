"""Viewers who stop reading."""

import re
import socket
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.faults.sites import PATIENCE, Site, client, hears, watching

pytestmark = pytest.mark.slow
STALLED, PUSHES = 100, 40
# As JSON these take 60 kB, so everything that is due to the stalled takes 240 MB.
WORDS = "🧬" * 4950


def stalled(web, arena):
    """Its buffers are small, so that the kernel cannot take the place of a reader."""
    viewer = socket.socket()
    viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    viewer.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1000)
    viewer.settimeout(PATIENCE)
    viewer.connect(("127.0.0.1", web.port))
    request = [
        f"GET /arenas/{arena}/live/ HTTP/1.1",
        f"Host: 127.0.0.1:{web.port}",
        "Connection: Upgrade",
        "Upgrade: websocket",
        "Sec-WebSocket-Version: 13",
        f"Sec-WebSocket-Key: {'A' * 22}==",
    ]
    viewer.sendall("\r\n".join([*request, "", ""]).encode())
    return viewer


def wait_until_in(viewer):
    heard = b""
    while b"watching" not in heard:
        heard += (more := viewer.recv(4096))
        assert more, heard


def the_rest(viewer):
    heard = b""
    with suppress(ConnectionResetError):
        while more := viewer.recv(65536):
            heard += more
    return heard


def megabytes(web):
    status = Path(f"/proc/{web.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1000


def test_a_stalled_viewer_is_dropped_while_a_reader_gets_everything(new_data):
    site = Site(new_data).play("hall")
    arena, memory = site.scene.debate, []
    with site.server("--only", "web") as web, ExitStack() as stack:
        viewers = [stack.enter_context(stalled(web, arena)) for _ in range(STALLED)]
        for viewer in viewers:
            wait_until_in(viewer)
        reader = stack.enter_context(watching(web, arena))
        api = stack.enter_context(client(web.url, site.scene.token))
        for number in range(PUSHES):
            kind, text = ["rulings", "notices"][number % 2], f"Number {number}. {WORDS}"
            api.post(f"/api/v1/arenas/{arena}/{kind}", json={"text": text}).raise_for_status()
            hears(reader, f"Number {number}.")
            memory.append(megabytes(web))

        assert not any(f"Number {PUSHES - 1}.".encode() in the_rest(one) for one in viewers)
    assert memory[-1] - memory[PUSHES // 2] < 20 and max(memory) - memory[0] < 120
