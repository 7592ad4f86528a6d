import gc
import os
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import certifi
import pytest
import time_machine
from django.test import Client

from arena.base.append_only import lift_guards
from arena.people.issuers import Issuer
from tests.cast import Debate, account, officer, start_panel
from tests.mailbox import Mailbox
from tests.people.issuer import CLIENT, SECRET, StandIn
from tests.providers import Providers
from tests.servers import Server, until
from tests.services import Services

pytest.register_assert_rewrite("tests.journeys.sweep")
# Collecting less often takes a tenth off the run, for a little memory.
gc.set_threshold(50_000, 20, 20)
END_OF_CERTIFICATE = "-----END CERTIFICATE-----\n"
START = datetime(2031, 3, 3, 9, 0, tzinfo=UTC)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark what uses the database, so that it can be picked out to run on PostgreSQL."""
    for item in items:
        if "db" in item.fixturenames and not item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.django_db)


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
def _uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"


@pytest.fixture
def clock():
    with time_machine.travel(START, tick=False) as traveller:
        yield SimpleNamespace(forward=lambda **length: traveller.shift(timedelta(**length)))


@pytest.fixture
def people(db):
    roles = ["chair", "theorist", "skeptic", "expert", "synthesizer", "spectator", "outsider"]
    cast = {role: account(f"Test {role.capitalize()}") for role in roles}
    return SimpleNamespace(**cast, administrator=account("Test Administrator", administrator=True))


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


@pytest.fixture(scope="session")
def one_authority(tmp_path_factory):
    """Each call to a model reads every trusted certificate, and the stand-in needs none."""
    first = Path(certifi.where()).read_text().partition(END_OF_CERTIFICATE)[0]
    (path := tmp_path_factory.mktemp("trust") / "one.pem").write_text(first + END_OF_CERTIFICATE)
    return str(path)


@pytest.fixture
def providers(settings, monkeypatch, one_authority):
    monkeypatch.setenv("SSL_CERT_FILE", one_authority)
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
def played_demo(tmp_path_factory):
    data = tmp_path_factory.mktemp("played") / "data"
    with Server("demo", data=data) as server:
        until(lambda: "Every example is in." in server.output, seconds=240)
        return data


@pytest.fixture
def demo_data(played_demo, tmp_path):
    """Copying the demo is much quicker than playing it again."""
    return shutil.copytree(played_demo, tmp_path / "data")


@pytest.fixture
def campus(db, settings):
    """A provider to sign in with."""
    with StandIn() as stand_in:
        settings.ISSUERS = {"campus": Issuer("campus", "Campus", stand_in.url, CLIENT, SECRET)}
        yield stand_in
