import json
import logging
import subprocess
import sys
from urllib.parse import quote

import pytest

from arena.base.logs import JsonLines
from arena.people import actions
from tests.servers import environment
from tests.surfaces import personal_links

pytestmark = pytest.mark.postgres

SECRET = "s3cr-et_Value0"


def logged(message, keys=()):
    return json.loads(JsonLines(keys).format(logging.makeLogRecord({"msg": message})))["message"]


@pytest.fixture
def lines(caplog):
    caplog.handler.setFormatter(JsonLines())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def test_no_personal_link_in_the_url_map_is_logged_even_inside_another_address():
    personal = personal_links(SECRET)
    assert len(personal) >= 5
    for path in personal:
        assert SECRET not in logged(f"{path} {quote(path, safe='')} /login/?next={quote(path)}")


@pytest.mark.parametrize(
    ("message", "left"),
    [
        (
            f"GET /callback/?code={SECRET}&state={SECRET} failed",
            "GET /callback/?code=…&state=… failed",
        ),
        (f"[(b'authorization', b'Bearer {SECRET}')]", "[(b'authorization', b'Bearer …')]"),
        (f"postgres://crux:p@{SECRET}@db/crux", "postgres://crux:…@db/crux"),
        ("got eyJhbGci.eyJzdWIi.c2ln, then", "got …, then"),
        (f"{SECRET} was refused", "… was refused"),
        (
            "Arena 4 at http://127.0.0.1:8000/arenas/4/",
            "Arena 4 at http://127.0.0.1:8000/arenas/4/",
        ),
    ],
)
def test_other_secrets_are_dropped_and_the_rest_is_kept(message, left):
    assert logged(message, keys=["", "4", SECRET] if message.startswith(SECRET) else ["4"]) == left


def test_an_api_token_is_dropped_wherever_it_is(people):
    token = actions.issue_token(
        actor=people.chair, account=people.chair, label="a", scopes=["read"]
    )
    assert logged(f"KeyError: '{token}'") == "KeyError: 'crux_…'"


def test_a_failed_page_is_one_line_with_its_traceback_and_no_link(db, client, lines, monkeypatch):
    def fail(secret):
        raise RuntimeError(f"Cannot open\n/link/{secret}/")

    monkeypatch.setattr("arena.people.queries.working_link", fail)
    client.raise_request_exception = False
    client.get(f"/link/{SECRET}/")
    [line] = lines()
    assert line.pop("exception").endswith("RuntimeError: Cannot open\n/link/…/")
    assert line.pop("time").endswith("+00:00")
    assert line == {
        "level": "ERROR",
        "logger": "django.request",
        "message": "Internal Server Error: /link/…/",
        "method": "GET",
        "path": "/link/…/",
        "status": 500,
    }


def test_a_real_process_logs_daphne_warnings_and_threads_as_json_without_its_keys(tmp_path):
    script = f"""if True:
        import logging, threading, warnings
        from django.conf import settings
        from django.utils.log import configure_logging
        configure_logging(settings.LOGGING_CONFIG, settings.LOGGING)
        logging.getLogger("daphne.server").warning("<WebRequest uri=/join/abc/?code=def> is slow")
        warnings.warn(settings.SECRET_KEY)
        threading.Thread(target=lambda: {{}}["{SECRET}"]).start()
    """
    variables = {"DJANGO_SETTINGS_MODULE": "arena.config.settings", "CRUX_NCBI_KEY": SECRET}
    run = subprocess.run(
        [sys.executable, "-c", script],
        env=environment(tmp_path, **variables),
        capture_output=True,
        text=True,
    )
    daphne, warning, thread = map(json.loads, run.stderr.splitlines())
    assert daphne["message"] == "<WebRequest uri=/join/…/?code=… is slow"
    assert warning["message"].endswith("UserWarning: …\n")
    assert thread["exception"].endswith("KeyError: '…'")
