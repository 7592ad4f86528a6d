"""The leak sweep for gold tasks, and for which skill a jury has before it."""

import re

import pytest
from django.core import mail

from arena.agents.models import Call
from arena.notices.mail import send_due
from arena.officers.actions.offices import appoint
from arena.people.actions import create_agent, issue_token
from arena.process.models import Office
from benchmarks.skills.models import Exposure
from tests.agents.cast import agent
from tests.cast import account
from tests.journeys.fetching import Fetcher
from tests.skills.cast import Lab, tasks
from tests.surfaces import paths

pytestmark = pytest.mark.slow

PLANTED = re.compile(r"(TASK|ANSWER)MARK(\d+)")


def planted(pages, kind):
    return {int(n) for found, n in PLANTED.findall("".join(pages)) if found == kind}


def test_no_surface_shows_a_task_or_an_answer_unlogged_or_to_the_wrong_person(
    people, clock, signed_in, settings, monkeypatch, providers
):
    settings.SENDS_EMAIL, lab = True, Lab(people, clock)
    given = [
        {"task": f"TASKMARK{n}", "answer": f"ANSWERMARK{n}", "adversarial": n < 5}
        for n in range(10)
    ]
    lab.propose_gold(tasks(given), labels=[])
    lab.approve()
    runner, officer = (
        create_agent(actor=lab.owner, name="Test Runner"),
        account("Test Officer", True),
    )
    skill = lab.register("veiled-skill", runner=runner.pk, public=True)
    jury, fetcher, clients = lab.start(), Fetcher(monkeypatch), {}
    sent = planted((one.task.prompt for one in jury.benchmark.attempts.all()), "TASK")

    def walk(viewer):
        if viewer not in clients:
            scopes = {"label": "Sweep", "scopes": ["read", "participate"]}
            token = viewer and issue_token(actor=viewer.owner or viewer, account=viewer, **scopes)
            clients[viewer] = (
                signed_in(viewer),
                {"Authorization": f"Bearer {token}"} if token else {},
            )
        client, headers = clients[viewer]
        own = {"skill": [skill.pk], "gold": [lab.gold.pk], "task": [lab.gold.tasks.first().pk]}
        every = paths(jury.arena, jury.arena.contributions.all()[:1], [lab.owner], **own)
        seen = {path: fetcher.get(client, path, headers) for path in dict.fromkeys(every)}
        assert max(page.status for page in seen.values()) < 500
        email = "".join(str(m.message()) for m in mail.outbox if viewer and viewer.email in m.to)
        return {"email": email, **{path: page.body for path, page in seen.items()}}

    def check(expected, *, blind):
        """By viewer: the tasks that they should find, and the answers."""
        clock.forward(minutes=2)
        send_due()
        for viewer, due in expected.items():
            seen = walk(viewer)
            assert (planted(seen.values(), "TASK"), planted(seen.values(), "ANSWER")) == due, viewer
            logged = Exposure.objects.filter(person=viewer.pk if viewer else 0)
            assert due[0] <= planted(logged.values_list("task__prompt", flat=True), "TASK")
            assert due[1] <= planted(
                logged.filter(with_answer=True).values_list("task__answer", flat=True), "ANSWER"
            )
            about = "".join(
                page
                for path, page in seen.items()
                if re.search(rf"(arenas|benchmarks)/{jury.arena.pk}\b", path)
            )
            assert ("veiled-skill" in about) != blind, viewer
            assert (f"benchmarks/{jury.arena.pk}/" in seen[skill.get_absolute_url()]) != blind

    nothing, whole = (set(), set()), set(range(10))
    check({runner: (sent, set()), lab.owner: nothing, lab.curator: (whole, whole)}, blind=True)
    jury.attempt(lambda task: "Perhaps.")
    officer = officer if officer not in jury.jurors else account("Test Other Officer", True)
    for kind in Office.Kind.values:
        appoint(actor=people.administrator, holder=officer, kind=kind, reason="A test.")
    onlookers = dict.fromkeys([None, officer, runner, lab.owner], nothing)
    juror = jury.bands("pass").foreperson
    check({juror: (sent, sent), **onlookers}, blind=True)
    jury.verdicts().sign().reflect()
    check({juror: nothing, **onlookers}, blind=False)

    lab.register("hosted", owner=account("Test Second Owner"), runner=agent(people).account_id)
    providers.otherwise = lambda path, body: {"answer": "Perhaps.", "confidence": 5}
    lab.start(10)
    lab.wait()
    prompts = [body for _, _, body in providers.asked] + [
        str(call.input) for call in Call.objects.all()
    ]
    assert (planted(prompts, "TASK"), planted(prompts, "ANSWER")) == (whole, set())
