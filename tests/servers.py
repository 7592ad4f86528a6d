"""Runs the real `crux` command, on loopback and in a scratch folder."""

import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
CRUX = str(Path(sys.executable).with_name("crux"))


# Hashing a password is meant to be slow, and all of a test's accounts have the same one.
HASH_ONCE = """
import functools
from django.contrib.auth import base_user
base_user.make_password = functools.cache(base_user.make_password)
"""


def environment(data, **variables):
    ours = ("CRUX_", "DJANGO_", "VIRTUAL_ENV")
    clean = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    usual = {"CRUX_DATA_DIR": str(data), "CRUX_LOOKUPS": "off", "PYTHONPATH": str(ROOT)}
    return clean | usual | variables


def crux(*arguments, data, command=(CRUX,), **variables):
    return subprocess.run(
        [*command, *map(str, arguments)],
        env=environment(data, **variables),
        cwd=Path(data).parent,
        capture_output=True,
        text=True,
        timeout=300,  # Only to end a hang. Other tests share the machine.
    )


def shell(script, *, data, **variables):
    """What a script prints, run inside an installation. It can import the tests' casts."""
    done = crux("shell", "--no-imports", "-c", HASH_ONCE + script, data=data, **variables)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=60, every=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(every)
    return result


class Server:
    def __init__(self, *arguments, data, command=CRUX, port=None, **variables):
        self.data, self.port = Path(data), port or free_port()
        self.may_log_faults = False
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.data.parent / f"server-{self.port}.log"
        self.arguments = [command, *arguments, "--port", str(self.port)]
        self.environment = environment(data, **variables)
        self.process = None

    def start(self):
        """Without waiting for it."""
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                self.arguments, env=self.environment, cwd=self.data.parent, stdout=log, stderr=log
            )
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def kill_and_start_again(self):
        self.kill()
        self.__enter__()

    def __enter__(self):
        if self.process is None or self.process.returncode is not None:
            self.start()
        try:
            until(self._is_up, seconds=240)
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(timeout=20)
        finally:
            self.process.kill()
        assert self.may_log_faults or "Traceback" not in self.output, self.output

    def _is_up(self):
        assert self.process.poll() is None, self.output
        return "data is in" in self.output

    @property
    def output(self):
        return self.log.read_text()

    @property
    def founding_link(self):
        return until(lambda: re.search(r"http\S+/link/\S+", self.output))[0]
