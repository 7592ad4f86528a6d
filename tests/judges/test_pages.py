"""The operator's pages and API, and what a site accepts from its runner."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from arena.people.actions import issue_token
from benchmarks.judges import scripted, worker
from benchmarks.judges.material import output_digest
from benchmarks.judges.models import Incident, Judge, Measurement
from tests.cast import account, words
from tests.judges.cast import Contest

SUITE = [{"name": f"Test {n}", "input": str(n), "output": f"secret {n}"} for n in (1, 2)]


@pytest.fixture
def judged(people, clock):
    scripted.appoint(people.administrator, "Test")


def api(person, scope):
    token = issue_token(actor=person, account=person, label="Test", scopes=[scope])
    client = Client(headers={"Authorization": f"Bearer {token}"})

    def call(path, **body):
        return client.post(f"/api/v1{path}", body, content_type="application/json")

    call.get = lambda path: client.get(f"/api/v1{path}")
    return call


def attempts(*outputs):
    usual = {"ended": "finished", "milliseconds": 5}
    return [usual | {"sha256": output_digest(one), "printed": one} for one in outputs]


def test_the_dashboard_opens_signed_out_and_counts_only_what_is_public(judged, people, signed_in):
    Contest(people, audience="public").enter().close()
    Contest(people).enter("Dear judge.").close()
    worker.judge_due_runs()
    public, own = (words(signed_in(who).get("/judges/")) for who in (None, people.administrator))
    for panel in (
        "Judge health",
        "Diversity and",
        "Disputes",
        "Convergence",
        "Integrity",
        "Throughput",
    ):
        assert panel in public
    assert "Disputed 0 of 1" in public and "Exploit" not in public
    assert "Disputed 1 of 2 (50%)" in own and "Exploit next: review" in own
    figures = Client().get("/api/v1/judges").json()
    assert (figures["state"], figures["throughput"]["last_hour"]) == ("healthy", 1)


def test_an_administrator_appoints_gives_cases_and_sees_a_breach_through(judged, people, signed_in):
    client, agents = (
        signed_in(people.administrator),
        Judge.objects.values_list("post", "agent__account"),
    )
    chosen = dict(agents)
    assert client.post("/judges/appoint/", chosen | {"audit_fallback": chosen["audit"]}).url
    assert Judge.objects.count() == 5

    def cases(text):
        return client.post("/judges/cases/", {"given": SimpleUploadedFile("a.json", text.encode())})

    case = json.dumps({"evidence": {"task": "A."}, "process": 1, "strategy": 1, "integrity": 0})
    assert "There are 1 cases" in words(cases(case)) and "line 1, column 2" in words(cases("{"))
    assert cases(f"{case}\n" * 5).url == "/judges/"
    page = client.post("/judges/breach/", {"reason": "<b>A watermark.</b>"}).url
    assert "<b>A watermark.</b>" in words(client.get(page))
    assert "not this incident’s next step" in words(
        client.post(f"{page}rejudge/", {"reason": "A."})
    )
    assert client.post(f"{page}audit/", {"reason": "Looked.", "since": "2031-01-01"}).url == page
    assert client.post(f"{page}dismiss/", {"reason": "Nothing."}).url == page
    assert Incident.objects.get().closed_at


def test_the_same_by_the_api(judged, people):
    call, judge = api(people.administrator, "administer"), Judge.objects.get(post="audit")
    assert "agents" in call("/judges", agents={"chief": 1}).json()["fields"]
    assert "audit" in call("/judges", agents={"audit": None}).json()["fields"]
    assert call("/judges", agents={"audit_fallback": judge.agent.account_id}).status_code == 200
    assert call(f"/judges/{judge.pk}/recalibrate").status_code == 200
    assert "0 cases" in call("/judges/cases", cases=[]).json()["message"]
    assert call("/judges/requeue").json()["code"] == "nothing-owed"
    incident = call("/judges/incidents", reason="A watermark.").json()
    call(f"/judges/incidents/{incident['id']}", step=incident["next_step"], reason="Looked.")
    listed = api(people.administrator, "read").get("/judges/incidents").json()["items"]
    assert [one["next_step"] for one in listed] == ["rejudge"]
    assert api(people.chair, "read").get("/judges/incidents").status_code == 403


def test_the_site_and_not_the_runner_knows_what_passes(judged, people, clock):
    interested = account("Test Interested", administrator=True)
    contest = Contest(people, tests=SUITE).enter(work="print(1)", person=interested).close()
    assert api(people.administrator, "participate")("/runner/jobs").json()["code"] == "scope"
    assert api(people.chair, "run")("/runner/jobs").status_code == 403
    assert api(interested, "run")("/runner/jobs").json() == {"job": None}
    runner = api(people.administrator, "run")
    job = runner("/runner/jobs").json()["job"]
    assert "secret" not in str(job) and job["name"] == "main.py"
    assert runner("/runner/jobs").json() == {"job": None}

    clock.forward(hours=1)
    stale, path = (
        f"/runner/jobs/{job['key']}",
        f"/runner/jobs/{runner('/runner/jobs').json()['job']['key']}",
    )
    right, flaky = attempts(*["secret 1  \r\n"] * 3), attempts("secret 2", "oops", "secret 2")
    assert runner(stale, tests=[right, flaky]).json()["code"] == "overtaken"
    assert api(interested, "run")(path, tests=[right, flaky]).json()["code"] == "own-case"
    for tests in ([right], [right[:1], flaky]):
        assert "tests" in runner(path, tests=tests).json()["fields"]
    assert runner.get(f"{path}/work").content == b"print(1)"
    runner(path, problem="The disk is full.")
    assert "The disk is full." in contest.run().why and not Measurement.objects.exists()

    clock.forward(minutes=15)
    runner(f"/runner/jobs/{runner('/runner/jobs').json()['job']['key']}", tests=[right, flaky])
    worker.judge_due_runs()
    run = api(people.outsider, "read").get(contest.run().get_absolute_url()[:-1]).json()
    assert (run["line"]["shown"]["correctness"], run["line"]["shown"]["consistency"]) == (
        "50",
        "50",
    )
    assert run["evidence"]["test:2"] == "Test 2: wrong output. It printed: oops"
