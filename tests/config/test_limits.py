"""docs/limits.md is held to the code, and the limits on requests are held to their word."""

import json
import re
from importlib import import_module

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.base import json_files, rates
from arena.people.models import Interest
from tests.servers import ROOT
from tests.web.test_api import Api

MANUAL = (ROOT / "docs/limits.md").read_text()
ROWS = re.findall(r"^\| .+ \| (.+) \| `([\w.]+)`: (.+) \|$", MANUAL, re.MULTILINE)
UNITS = {"": 1, " kB": 10**3, " MB": 10**6}
DEFINED = re.compile(r"^([A-Z_, ]+) = ", re.MULTILINE)
# These bound what Crux shows, suggests or retries, and nothing that anyone sends.
NOT_ON_INPUT = """
    arena.agents.calling arena.agents.providers arena.agents.research
    arena.arguments.drawing arena.arguments.views governance.queries.priorities
    arena.briefs.queries arena.knowledge.queries.suggesting
    arena.decisions.queries arena.decisions.rules governance.effects.knowledge
    arena.browse.views arena.catalogue.fields.linting arena.challenges.scoring
    arena.evidence.claims arena.evidence.lookups arena.evidence.services.calling.LONGEST_WAIT
    arena.evidence.services.pacing arena.literature.queries.finding
    arena.knowledge.pathways arena.knowledge.forms arena.knowledge.views arena.markets.actions
    arena.markets.charts arena.markets.views arena.methods arena.panels.views
    arena.people.views.fresh_links arena.process.actions.items arena.process.queries.claims
    arena.process.queries.editions arena.reading.overview arena.setup.views arena.spec.comparing
    arena.spec.fields.numbers.MOST_BUTTONS arena.tools.rehearsal arena.tools.tabular_panels
    arena.officers.queries.cases arena.reading.positions arena.web.queries.behind
    arena.web.queries.viewer_tasks
    governance.queries.sides
    arena.reading.gist arena.reports.files arena.reports.queries
    arena.rooms.actions.carrying_on arena.rooms.queries arena.rooms.views
    arena.web.forms.answer arena.web.live arena.web.queries.hints arena.web.views
    benchmarks.judges.actions.runs benchmarks.judges.queries benchmarks.judges.runner.protocol
    benchmarks.judges.scoring benchmarks.quality.queries benchmarks.skills.api.skills
    benchmarks.skills.queries benchmarks.skills.senate benchmarks.speed governance.views
"""


def test_each_figure_in_the_docs_is_that_of_the_code():
    assert len(ROWS) == MANUAL.count("\n| ") - MANUAL.count("\n| What | ")
    for limit, module, names in ROWS:
        figures = re.findall(r"(\d+(?:,\d{3})*)( [kM]B|)", limit)
        values = [getattr(import_module(module), name) for name in re.findall(r"\w+", names)]
        wanted = [n for v in values for n in (v.values() if isinstance(v, dict) else [v])]
        assert [int(n.replace(",", "")) * UNITS[unit] for n, unit in figures] == wanted, module


def test_the_rates_of_signing_in_are_those_of_the_settings(settings):
    said = re.findall(r"\d+", MANUAL.partition("One network address")[2].partition("\n\n")[0])
    rate = settings.ACCOUNT_RATE_LIMITS

    assert [rate["login"], rate["login_failed"], rate["signup"]] == [
        f"{said[0]}/m/ip",
        f"{said[1]}/m/ip,{said[3]}/{said[4]}m/key",
        f"{said[2]}/m/ip",
    ]


def limits_in_the_code():
    for package in ("arena", "governance", "benchmarks"):
        for path in (ROOT / package).rglob("*.py"):
            module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            for name in ", ".join(DEFINED.findall(path.read_text())).split(", "):
                if name.startswith(("MOST", "LONGEST")):
                    yield f"{module.removesuffix('.__init__')}.{name}"


def test_every_limit_in_the_code_is_in_the_docs():
    listed = {f"{module}.{name}" for _, module, names in ROWS for name in re.findall(r"\w+", names)}
    unlisted = set(limits_in_the_code()) - listed

    assert sorted(n for n in unlisted if not n.startswith(tuple(NOT_ON_INPUT.split()))) == []


@pytest.mark.parametrize(
    ("body", "saying"),
    [
        (b"[" * 41 + b"]" * 41, "nested too deeply. The limit is 40 levels"),
        (b"[" * 1_000_000, "nested too deeply. The limit is 40 levels"),
        (b" " * 5_000_001, "too large. The limit is 5 MB"),
        (b'{"details": NaN}', "what JSON cannot"),
        (b'{"details": 1e999}', "what JSON cannot"),
        (b'{"details": }', "not JSON, at line 1, column 13"),
        (b'{"details": "\xff"}', "UTF-8"),
    ],
    ids=["deep", "very deep", "large", "NaN", "infinite", "faulty", "not UTF-8"],
)
def test_a_body_that_cannot_be_taken_is_refused_with_the_reason(people, body, saying):
    response = Api(people.chair).client.post("/api/v1/interests", body, "application/json")

    assert response.status_code == 422
    assert saying in response.json()["message"]


def test_json_may_be_as_deep_as_the_limit():
    deepest = "[" * json_files.MOST_DEPTH + "]" * json_files.MOST_DEPTH

    assert json_files.parse(deepest) == json.loads(deepest)


def test_what_no_database_can_store_is_taken_out_of_a_body(people):
    body = {"kind": "oth\x00er", "details": "Sha\ud800res"}

    Api(people.chair).post("interests", body)

    assert Interest.objects.values_list("kind", "details").get() == ("other", "Shares")


def test_an_account_that_writes_too_fast_waits_and_nobody_else_does(people, clock, monkeypatch):
    monkeypatch.setattr(rates, "MOST_WRITES", 2)
    body = {"kind": "other", "details": "Shares"}
    for _ in range(2):
        Api(people.chair).post("notices/read")
    clock.forward(minutes=9)

    refusal = Api(people.chair).post("interests", body, expect=429)

    assert refusal["message"].endswith("2 writes in 10 minutes. Try again in 60 seconds.")
    assert Api(people.chair).get("interests")["count"] == 0
    assert Api(people.expert).post("interests", body)
    clock.forward(minutes=1)
    assert Api(people.chair).post("interests", body)


def test_reads_are_not_counted(people):
    api = Api(people.chair)

    with CaptureQueriesContext(connection) as queries:
        api.get("me")

    assert queries and not [query for query in queries if "crux_cache" in query["sql"]]
