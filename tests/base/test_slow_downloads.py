"""People who take a large file slowly, or stop taking it."""

import re
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from random import Random

import pytest

from tests.servers import free_port, until

pytestmark = pytest.mark.slow
STALLED, MEGABYTES = 10, 30


@pytest.fixture
def file(tmp_path):
    (made := tmp_path / "file").write_bytes(Random(1).randbytes(MEGABYTES * 10**6))
    return made


@pytest.fixture
def server(file):
    command = [sys.executable, "-m", "tests.base.file_server", str(port := free_port()), file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        yield port, Path(f"/proc/{process.pid}")
        process.kill()
        assert b"Traceback" not in process.stderr.read()


def test_they_hold_neither_memory_nor_threads_and_can_go_on_later(server, file):
    port, process = server

    def megabytes():
        return int(re.search(r"VmHWM:\s+(\d+)", (process / "status").read_text())[1]) / 1000

    def begin():
        connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", port, timeout=60)))
        connection.request("GET", "/")
        return connection.getresponse()

    before = megabytes()
    with ExitStack() as stack:
        stalled = [begin() for _ in range(STALLED)]

        assert begin().read() == file.read_bytes() == stalled[0].read()
        assert megabytes() - before < MEGABYTES
    until(lambda: not any(one.resolve() == file for one in (process / "fd").iterdir()))
