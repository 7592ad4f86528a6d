"""The commands, run as their users run them."""

import json
import os
import runpy
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from tests.cast import PANEL_FILE
from tests.servers import ROOT, Server, crux, until

pytestmark = pytest.mark.slow


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def fetch(url, **arguments):
    try:
        with urlopen(Request(url, **arguments), timeout=20) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()


def sql(data, statement):
    with closing(sqlite3.connect(data / "crux.sqlite3", timeout=20)) as database, database:
        return database.execute(statement).fetchall()


def test_mechanisms_need_no_database_and_manage_py_is_the_same_command(data):
    listed = crux("mechanisms", data=data, command=(sys.executable, ROOT / "manage.py"))
    assert listed.returncode == 0 and "debate" in listed.stdout.splitlines()
    assert not data.exists()


def test_checking_a_file_exits_0_for_valid_1_for_faulty_and_2_for_unreadable(data, tmp_path):
    faulty = tmp_path / "faulty.toml"
    faulty.write_text(PANEL_FILE.read_text().replace("hours = 72", ""))
    runs = [crux("mechanisms", path, data=data) for path in (PANEL_FILE, faulty, "absent.toml")]
    assert [run.returncode for run in runs] == [0, 1, 2]
    assert runs[1].stdout.startswith("phases.rate:") and "Cannot read" in runs[2].stderr


@pytest.mark.parametrize(
    ("mechanism", "outcome"), [("debate", "% likely"), (PANEL_FILE, "Highest median")]
)
def test_rehearse_plays_in_a_scratch_database(data, mechanism, outcome):
    run = crux("rehearse", mechanism, data=data, CRUX_DATABASE_URL="postgres://127.0.0.1:1/none")
    assert run.returncode == 0, run.stderr
    assert "Scripted text" in run.stdout and outcome in run.stdout.split("## Outcome")[1]
    assert not data.exists()


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["verify"], {}, "There is no database in"),
        (["rehearse", "nothing"], {}, "neither a file nor one of"),
        (["serve", "--port", "99999"], {}, "is not a port"),
        (["serve"], {"CRUX_BASE_URL": "crux.example.org"}, "CRUX_BASE_URL is"),
        (["serve"], {"CRUX_SIGN_UP": "yes"}, "Give one of: invitation, open"),
        (["serve"], {"CRUX_DATABASE_URL": "mysql://x"}, "must start with postgres://"),
    ],
)
def test_unusable_input_exits_2_and_names_the_cause(data, arguments, variables, message):
    run = crux(*arguments, data=data, **variables)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr and "Traceback" not in run.stderr
    assert not data.exists()


def test_serve_sets_up_a_real_installation_without_the_demo_switch(data):
    settings = {"DJANGO_SETTINGS_MODULE": "arena.config.demo_settings"}
    with Server("serve", data=data, CRUX_BASE_URL="http://crux.example.org", **settings) as server:
        assert server.founding_link.startswith("http://crux.example.org/link/")
        path = server.founding_link.removeprefix("http://crux.example.org")
        status, page = fetch(server.url + path, headers={"Host": "crux.example.org"})
        assert status == 200 and "Become the first administrator" in page
        assert fetch(server.url + "/demo/switch/")[0] == 404
        assert "URLconf" not in fetch(server.url + "/absent/")[1]
        busy = crux("serve", "--port", server.port, data=data)
        assert busy.returncode == 2 and "Address already in use" in busy.stderr
    assert server.process.returncode == 0
    assert "holds real data" in crux("demo", data=data).stderr


def test_a_worker_alone_fires_deadlines_and_verify_notices_a_forced_change(demo_data):
    data = demo_data
    assert "holds demo data" in crux("serve", data=data).stderr
    assert crux("verify", data=data).returncode == 0
    link = crux("reset-link", "chair@demo.invalid", data=data).stdout
    assert link.startswith("http://127.0.0.1:8000/link/")

    (data / "DEMO").unlink()
    for table in ("process_turn", "process_arena"):
        sql(data, f"UPDATE {table} SET due_at = '2001-01-01 00:00:00' WHERE due_at IS NOT NULL")
    # The demo may have been played long ago, and a long downtime pauses arenas instead.
    sql(data, "UPDATE base_pulse SET at = datetime('now')")
    with Server("serve", "--only", "worker", data=data):
        until(lambda: sql(data, "SELECT 1 FROM process_turn WHERE state = 'missed'"))

    forge = """UPDATE process_contribution SET "values" = '{"conviction": 1}' WHERE id = 1"""
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(data, forge)
    sql(data, "DROP TRIGGER process_contribution_no_update")
    sql(data, forge)
    run = crux("verify", data=data)
    assert run.returncode == 1 and "first_convictions) was altered: conviction." in run.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_both_commands_work_outside_the_checkout(tmp_path, source):
    uv = os.environ.get("UV") or shutil.which("uv") or ROOT / ".uv/bin/uv"

    def run(*arguments, cwd=tmp_path):
        subprocess.run(list(map(str, arguments)), cwd=cwd, check=True)

    copy = tmp_path / "copy"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    if source == "wheel":
        run(uv, "build", "--quiet", "--python", sys.executable, "--out-dir", "dist", copy)
        package = next((tmp_path / "dist").glob("*.whl"))
    else:
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        for step in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Copy"]):
            run("git", *step, cwd=copy)
        package = f"git+{copy.as_uri()}"
    run(uv, "venv", "--quiet", "--python", sys.executable, "installed")
    run(uv, "pip", "install", "--quiet", "--python", "installed", package)
    shutil.rmtree(copy)

    command = str(tmp_path / "installed/bin/crux")
    with Server("demo", data=tmp_path / "demo", command=command, PYTHONPATH="") as demo:
        assert "How minds moved" in fetch(f"{demo.url}/arenas/1/")[1]
        assert "--paper" in fetch(f"{demo.url}/static/crux/base.css")[1]
        assert 'id="the-crux"' in fetch(f"{demo.url}/manual/debate/")[1]
    with Server("serve", data=tmp_path / "real", command=command, PYTHONPATH="") as real:
        assert "first administrator" in fetch(real.founding_link)[1]


def test_tally_prints_json_and_needs_no_database(data, tmp_path):
    (table := tmp_path / "scores.csv").write_text(
        "Item;Judge;Score\n1;a;1\n1;b;1\n2;a;2,5\n2;b;2,5\n"
    )
    assert json.loads(crux("tally", "agreement", table, data=data).stdout)["alpha"]["interval"] == 1
    table.write_text("item,judge\n")
    assert crux("tally", "agreement", table, data=data).returncode == 2
    assert not data.exists()


TOKENS = """
from arena.people.actions import *
owner = create_account(NewAccount("Test Owner", "owner@example.org", None))
for account in [owner, *(create_agent(actor=owner, name=f"Test Agent {n}") for n in range(4))]:
    scopes = ["read", "participate", "manage"]
    print(issue_token(actor=owner, account=account, label="x", scopes=scopes))
"""


def test_a_script_finishes_a_debate_by_the_api_and_replaying_it_adds_nothing(
    new_data, tmp_path, monkeypatch
):
    data = new_data

    def counts():
        tables = ("process_arena", "process_event", "process_contribution")
        return [sql(data, f"SELECT count(*) FROM {table}") for table in tables]

    def recording(request):
        sent.append(request)
        return urlopen(request, timeout=20)

    sent, script = [], runpy.run_path(str(ROOT / "docs/debate_by_api.py"))
    script["call"].__globals__["urlopen"] = recording
    with Server("serve", data=data) as server:
        tokens = crux("shell", "--no-imports", "-c", TOKENS, data=data).stdout.split()
        monkeypatch.setattr(sys, "argv", ["script", server.url])
        script["main"](*tokens)
        before, writes = counts(), [request for request in sent if request.data]
        for request in writes:
            with urlopen(request, timeout=20) as response:
                assert response.status == 200
        assert len(writes) == 23 and counts() == before
    assert sql(data, "SELECT decision FROM process_outcome") == [("100% likely · Validate",)]

    [record] = crux("export", "--out", tmp_path / "out", data=data).stdout.split()
    run = crux("verify", record, data=tmp_path / "nowhere")
    assert run.returncode == 0 and "Synthesis (outcome): recomputed" in run.stdout
    assert not (tmp_path / "nowhere").exists()


def test_squashed_migrations_make_the_same_database_as_those_they_replace(new_data, tmp_path):
    describe = """
from django.db import connection
look, cursor = connection.introspection, connection.cursor()
for table in look.table_names():
    described = look.get_table_description(cursor, table)
    columns = sorted((one.name, one.type_code, one.null_ok) for one in described)
    rules = sorted(str(sorted(one.items())) for one in look.get_constraints(cursor, table).values())
    print(table, columns, rules)
print(cursor.execute("SELECT app, name FROM django_migrations ORDER BY 1, 2").fetchall())
print(cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger' ORDER BY 1").fetchall())
"""
    start = "from arena.base import server; server.open_installation(demo=False)"
    replay = """
from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor, MigrationLoader
settings.DATA_FOLDER.create(demo=False)
executor = MigrationExecutor(connection)
executor.loader = MigrationLoader(connection, replace_migrations=False)
squashes, graph = executor.loader.replacements, executor.loader.graph
allauth = [*graph.leaf_nodes("mfa"), *graph.leaf_nodes("socialaccount")]
executor.migrate([*allauth, *(squash.replaces[-1] for squash in squashes.values())])
"""
    made, replayed = (
        crux("shell", "-v0", "-c", f"{first}\n{start}{describe}", data=data)
        for data, first in ((new_data, ""), (tmp_path / "replayed", replay))
    )
    assert "process_event_no_update" in made.stdout, made.stderr
    assert made.stdout.splitlines() == replayed.stdout.splitlines(), replayed.stderr
