"""A command that needs no database is quick to start, since it imports little."""

import json
import sys

import pytest

from arena.config.startup import Need, need_of
from arena.records.checking import RECORD_CHECKS
from arena.spec import FIELD_TYPES, RULES
from tests.releases import interface
from tests.servers import ROOT, crux, shell

RELEASE = ROOT / "tests/releases/0.1.0"
GOLD = "id,task,answer,adversarial\n" + "".join(f"{n},Is {n} so?,yes,true\n" for n in range(5))
# Runs the command, and then says what it had loaded.
WATCHED = """
import atexit, json, sys
from arena.config.cli import main

def held(module, hook):
    return getattr(sys.modules.get(module), hook, [])

@atexit.register
def report():
    loaded = {
        "modules": list(sys.modules),
        "fields": sorted(held("arena.spec", "FIELD_TYPES")),
        "rules": sorted(map(str, held("arena.spec", "RULES"))),
        "checks": [one.__module__ for one in held("arena.records.checking", "RECORD_CHECKS")],
    }
    print(json.dumps(loaded), file=sys.stderr)

main()
"""
SLOW = {"bs4", "numpy", "scipy", "PIL", "ninja", "psycopg", "twisted", "qrcode", "openpyxl"}
ENGINE = {"arena.process.models", "arena.engine", "allauth.account.models"}


@pytest.fixture
def loaded(tmp_path):
    def by(*arguments, status=0):
        run = crux(*arguments, data=tmp_path / "data", command=(sys.executable, "-c", WATCHED))
        assert run.returncode == status, run.stderr
        assert not (tmp_path / "data").exists()
        report = json.loads(run.stderr.splitlines()[-1])
        return report | {"modules": set(report["modules"]), "said": run.stdout}

    return by


def plugins(modules):
    return {name for name in modules if name.startswith("arena.") and name.endswith(".plugin")}


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_the_usage_and_the_version_need_no_django(loaded, option):
    assert "django" not in loaded(option)["modules"]


@pytest.mark.slow
def test_no_commands_help_loads_the_engine(loaded):
    for command in interface.parsers():
        report = loaded(command, "--help")
        assert report["said"].startswith(f"usage: crux {command[:4]}"), command
        assert report["modules"] & (ENGINE | SLOW) == set(), command
        assert plugins(report["modules"]) == set(), command


@pytest.mark.parametrize(
    ("command", "content", "status"),
    [
        (["tally", "delphi"], "item,panellist,rating\nRest,P1,8\n", 0),
        (["lint-ballot"], "No ballot.", 1),
        (["refs"], "TY  - JOUR\nTI  - A trial\nDO  - 10.1000/trial\nER  - \n", 0),
        (["gold"], GOLD, 0),
    ],
    ids=["tally", "lint-ballot", "refs", "gold"],
)
def test_reading_a_file_does_not_load_the_engine(loaded, tmp_path, command, content, status):
    (file := tmp_path / "file.csv").write_text(content)
    report = loaded(*command, file, status=status)
    assert report["said"] and report["modules"] & (ENGINE | SLOW) == set()


@pytest.mark.parametrize(
    "line", [("mechanisms", RELEASE / "mechanism.toml"), ("verify", RELEASE / "records/1.json")]
)
def test_checking_a_file_loads_every_field_type_rule_and_check_but_no_page(loaded, line):
    """If one is missing, add its module to `DEFINITIONS`."""
    report = loaded(*line)

    assert report["fields"] == sorted(FIELD_TYPES)
    assert report["rules"] == sorted(map(str, RULES))
    assert report["checks"] == [one.__module__ for one in RECORD_CHECKS]
    assert plugins(report["modules"]) == {"arena.catalogue.plugin"}
    assert report["modules"] & SLOW == set()
    assert [name for name in report["modules"] if name.startswith("arena.web.views")] == []


@pytest.mark.parametrize(
    "line",
    [
        "verify",
        "verify --receipt crux-1-abc",
        "verify --rec crux-1-abc",
        "verify --receipt",
        "refs library.ris --import-as me@example.org",
        "refs --imp=me@example.org library.ris",
        "skills folder --family Review --register-as me@example.org",
        "migrate --help",
    ],
)
def test_whatever_may_use_the_installation_loads_everything(line):
    command, *arguments = line.split()
    assert need_of(command, arguments) is Need.EVERYTHING


def test_a_command_knows_every_fact_that_a_server_does(tmp_path):
    """Or `crux export` would fail on a record that holds one."""
    script = (
        "from arena.process.facts import KINDS; known = set(KINDS); "
        "import arena.config.api_urls; print(len(known) > 50, sorted(KINDS.keys() - known))"
    )
    assert shell(script, data=tmp_path / "data") == "True []"


@pytest.mark.slow
def test_a_server_leaves_the_api_until_it_is_first_asked_for(new_data):
    script = (
        "import sys, arena.config.asgi; from django.test import Client; "
        "ask = lambda path: Client(SERVER_NAME='localhost').get(path).status_code; "
        "print([(ask(path), 'ninja' in sys.modules) for path in ('/arenas/', '/api/v1/arenas')])"
    )
    assert shell(script, data=new_data) == "[(200, False), (200, True)]"
