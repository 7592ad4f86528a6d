import gc
import os
import shutil
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import pytest
import time_machine
from django.core.files import locks
from django.db import connection
from django.test import Client

from arena.base.append_only import lift_guards
from arena.people.issuers import Issuer
from tests import caches
from tests.cast import Debate, officer, start_panel, usual_people
from tests.journeys.site import Site
from tests.mailbox import Mailbox
from tests.people.issuer import CLIENT, SECRET, StandIn
from tests.providers import Providers
from tests.replaying import ends_replaying, replaying
from tests.servers import Server, shell, until
from tests.services import Services

pytest.register_assert_rewrite("tests.journeys.sweep")
# A test with one of these fixtures takes every step for real.
WATCHERS = {"caplog", "django_capture_on_commit_callbacks"}
JOINED = datetime(2025, 1, 6, 9, 0, tzinfo=UTC)
START = datetime(2031, 3, 3, 9, 0, tzinfo=UTC)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Mark what uses the database, so that it can be picked out to run on PostgreSQL."""
    for item in items:
        if "db" in item.fixturenames and not item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.django_db)
    yield
    # Those with real processes are the longest, and no core should wait for one at the end.
    items.sort(key=lambda item: not has_own_processes(item))


def has_own_processes(item):
    return item.get_closest_marker("slow") and not item.get_closest_marker("django_db")


def pytest_collection_finish(session):
    # The Makefile's allocator is for this process. Those that it starts run as a user's would.
    if "mimalloc" in os.environ.get("LD_PRELOAD", ""):
        for name in ("LD_PRELOAD", "PYTHONMALLOC"):
            os.environ.pop(name, None)
    # All that has been imported stays, so the collector need not search it again.
    gc.freeze()
    for item in session.items:
        item.setup = partial(on_a_large_stack, item.setup)
        item.runtest = partial(on_a_large_stack, item.runtest)


def on_a_large_stack(function):
    """CPython maps and unmaps memory whenever calls cross the end of a 16 kB block of frames, which
    takes a tenth of the time. This frame asks for a megabyte, and so gets a block of two."""
    return function()


on_a_large_stack.__code__ = on_a_large_stack.__code__.replace(co_stacksize=2**17)


@pytest.fixture(autouse=True)
def _flushable(request):
    """A transactional test ends by emptying the tables, which the guards would refuse."""
    marker = request.node.get_closest_marker("django_db")
    transactional = marker and marker.kwargs.get("transaction")
    if transactional:
        request.getfixturevalue("db")
    yield
    if transactional:
        lift_guards()


@pytest.fixture(autouse=True)
def _replayed(request, _uploads):
    """Replayed steps give two tests the same digests, so no cache may last from one to the next."""
    marker = request.node.get_closest_marker("django_db")
    if not marker:
        yield
        return
    request.getfixturevalue("db")
    caches.forget()
    as_usual = not (marker.kwargs.get("transaction") or WATCHERS & set(request.fixturenames))
    with replaying() if as_usual and connection.vendor == "sqlite" else nullcontext():
        yield


@pytest.fixture
def monkeypatch(monkeypatch):
    """Once anything is patched, a step may no longer do what it did before."""
    for name in ("setattr", "delattr", "setitem", "delitem"):
        setattr(monkeypatch, name, ends_replaying(getattr(monkeypatch, name)))
    return monkeypatch


@pytest.fixture(autouse=True)
def _uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"


class Clock:
    """It keeps nothing of its own, so a step that is given one can be replayed."""

    def forward(self, **length):
        self.traveller.shift(timedelta(**length))


@pytest.fixture
def clock():
    with time_machine.travel(START, tick=False) as traveller:
        Clock.traveller = traveller
        yield Clock()


@pytest.fixture
def people(db):
    with time_machine.travel(JOINED, tick=False):
        return usual_people()


@pytest.fixture
def debate(people, clock):
    """Open to members, with every seat accepted and the first poll open."""
    return Debate(people)


@pytest.fixture
def panel(people, clock):
    return start_panel(people)


@pytest.fixture
def clerk(people):
    return officer(people, "clerk")


@pytest.fixture
def conflict_officer(people):
    return officer(people, "conflict-officer")


@pytest.fixture
def mailbox(settings):
    with Mailbox() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.SENDS_EMAIL, settings.BASE_URL = True, "http://testserver"
        settings.DEFAULT_FROM_EMAIL = "Crux <crux@site.example>"
        yield server


@pytest.fixture
def services(db, settings):
    with Services() as stand_in:
        settings.LOOKUPS, settings.LOOKUP_URLS = True, stand_in.urls
        yield stand_in


@pytest.fixture
def providers(settings):
    with Providers() as stand_in:
        settings.PROVIDERS = settings.PROVIDERS | stand_in.configured
        yield stand_in


@pytest.fixture
def signed_in(db):
    def client_of(person):
        client = Client()
        if person:
            client.force_login(person)
        return client

    return client_of


@pytest.fixture
def reference_data():
    folder = os.environ.get("CRUX_REFERENCE_DATA")
    if not folder:
        pytest.skip("CRUX_REFERENCE_DATA does not name the folder of outside reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives a folder that is filled once in a run, however many processes share the run."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own

    def folder(name, fill):
        with (shared / f"{name}.lock").open("a") as lock:
            locks.lock(lock, locks.LOCK_EX)
            if not (shared / name).exists():
                fill(begun := tmp_path_factory.mktemp(name))
                begun.rename(shared / name)
        return shared / name

    return folder


@pytest.fixture(scope="session")
def played_demo(made_once):
    def play(folder):
        with Server("demo", data=folder / "data") as server:
            until(lambda: "Every example is in." in server.output, seconds=240)

    return made_once("demo", play) / "data"


@pytest.fixture(scope="session")
def just_started(made_once):
    def start(folder):
        script = "from arena.base import server; server.open_installation(demo=False)"
        shell(script, data=folder / "data")

    return made_once("new", start) / "data"


@pytest.fixture
def new_data(just_started, tmp_path):
    """The data folder of an installation that has only just been started."""
    return shutil.copytree(just_started, tmp_path / "data")


@pytest.fixture
def demo_data(played_demo, tmp_path):
    """Copying the demo is much quicker than playing it again."""
    return shutil.copytree(played_demo, tmp_path / "data")


@pytest.fixture
def whole_site(db, clock):
    """The tests that ask for it first, and are in the group "site", share one playing of it."""
    return Site()


@pytest.fixture
def campus(db, settings):
    """A provider to sign in with."""
    with StandIn() as stand_in:
        settings.ISSUERS = {"campus": Issuer("campus", "Campus", stand_in.url, CLIENT, SECRET)}
        yield stand_in
