"""An installation as its operator and its users meet it, on either database."""

import json
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from threading import Event, Thread
from types import SimpleNamespace

import httpx
from websockets.sync.client import connect

from tests.servers import Server, crux, until

PATIENCE = 120


class Site:
    def __init__(self, data, database=None, **variables):
        self.data, self.database = data, database
        self.variables = variables | ({"CRUX_DATABASE_URL": database.url} if database else {})

    def crux(self, *arguments):
        return crux(*arguments, data=self.data, **self.variables)

    def does(self, *arguments):
        run = self.crux(*arguments)
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout

    def refuses(self, *arguments):
        run = self.crux(*arguments)
        assert (run.returncode, run.stdout) == (2, "") and "Traceback" not in run.stderr, run.stderr
        return run.stderr

    def play(self, scene):
        script = "from tests.faults import scenes"
        said = self.does("shell", "-v0", "-c", f"{script}; scenes.play({scene!r})")
        self.scene = SimpleNamespace(**json.loads(said))
        return self

    def server(self, *arguments, **options):
        return Server("serve", *arguments, data=self.data, **self.variables, **options)

    def sql(self, statement):
        if self.database:
            return self.database.sql(statement)
        file = self.data / "crux.sqlite3"
        with closing(sqlite3.connect(file, timeout=PATIENCE)) as database, database:
            return database.execute(statement).fetchall()

    def count(self, rows):
        return self.sql(f"SELECT count(*) FROM {rows}")[0][0]

    def files(self):
        """The uploads and the key, with anything half written."""
        paths = [*self.data.glob("uploads/**/*"), *self.data.glob("*.key")]
        paths += self.data.glob("*.unfinished*")
        return {str(p.relative_to(self.data)): p.read_bytes() for p in paths if p.is_file()}

    def lacks(self, acknowledged):
        """Those of these contributions that are missing, or whose receipts are not in a chain."""
        keys = {key for (key,) in self.sql("SELECT key FROM process_contribution")}
        events = self.sql("SELECT arena_id, digest FROM process_event")
        receipts = {f"crux-{arena}-{digest}" for arena, digest in events}
        return [c for c in acknowledged if c["id"] not in keys or c["receipt"] not in receipts]


@contextmanager
def together(*servers):
    """They all start at the same moment."""
    with ExitStack() as stack:
        for server in servers:
            stack.callback(server.start().kill)
        yield [stack.enter_context(server) for server in servers]


def client(url, token=None, **options):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    # It speaks plain HTTP, so it need not spend time on loading certificates.
    plain = {"trust_env": False, "verify": False}
    return httpx.Client(base_url=url, headers=headers, timeout=PATIENCE, **plain, **options)


def get(url, **options):
    with client("", **options) as browser:
        return browser.get(url)


@contextmanager
def watching(web, arena):
    address = f"ws://127.0.0.1:{web.port}/arenas/{arena}/live/"
    with connect(address, proxy=None, open_timeout=PATIENCE, ping_interval=None) as socket:
        hears(socket, "watching")
        yield socket


def hears(socket, words):
    while words not in socket.recv(timeout=PATIENCE):
        pass


def convince(api, poll, conviction):
    return api.post(f"/api/v1/turns/{poll}.1/submit", json={"answer": {"conviction": conviction}})


class Writers:
    """Each debater changes their answer to the poll over and over, at these addresses in turn."""

    def __init__(self, scene, *urls):
        self.poll, self.stop = scene.poll, Event()
        self.acknowledged, self.refused, self.cut_off = [], [], []
        self.threads = [
            Thread(target=self._write, args=[urls[n % len(urls)], token])
            for n, token in enumerate(scene.tokens)
        ]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self.stop.set()
        for thread in self.threads:
            thread.join()

    def go_on(self, writes):
        """Wait for so many more to be acknowledged."""
        enough = len(self.acknowledged) + writes
        until(lambda: len(self.acknowledged) >= enough, PATIENCE)

    def _write(self, url, token):
        with client(url, token) as api:
            for number in count():
                try:
                    reply = convince(api, self.poll, number % 101)
                except httpx.ConnectError:
                    reply = None
                except httpx.TransportError as error:
                    reply = None
                    self.cut_off.append(error)
                if reply and reply.is_success:
                    self.acknowledged += reply.json()["contributions"]
                elif reply:
                    self.refused.append(reply)
                if self.stop.wait(0 if reply and reply.is_success else 0.1):
                    return
