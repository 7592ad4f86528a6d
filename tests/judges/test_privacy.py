"""What an administrator learns of a private challenge, and what anyone can learn of calibration."""

from dataclasses import asdict
from datetime import date

import pytest

from arena.agents.models import Call
from arena.challenges import stored
from arena.notices.models import Notice
from benchmarks.judges import cases, scoring
from benchmarks.judges.actions import responding, runs
from benchmarks.judges.models import Incident, Run
from benchmarks.judges.queries.dashboard import dashboard
from benchmarks.judges.queries.standings import duties
from benchmarks.judges.states import Post
from tests.cast import refused, words
from tests.challenges.hanging import spin
from tests.judges.cast import Contest
from tests.web.test_api import Api


@pytest.fixture
def private(bench, people):
    """Its entrants are let in by their seats."""
    entrants = [people.theorist, people.skeptic]
    contest = Contest(people, audience="invited", seated={"competitor": entrants})
    contest.entrants = entrants
    return contest


def known_to(person, client):
    return (
        asdict(dashboard(person)),
        words(client.get("/judges/")),
        Api(person).get("judges/incidents")["items"],
        list(duties(person)),
        list(Notice.objects.filter(person=person)),
    )


def test_an_administrator_learns_nothing_of_a_private_challenge(bench, private, people, signed_in):
    administrator, client = people.administrator, signed_in(people.administrator)
    before = known_to(administrator, client)
    private.enter("adjust=-20", person=people.theorist).close()
    bench.work(2)

    incident = Incident.objects.get(kind="exploit")
    assert known_to(administrator, client) == before
    assert client.get(incident.get_absolute_url()).status_code == 404
    with refused("not-found"):
        bench.respond("dismiss")


def test_its_referee_reviews_a_convergence_which_holds_up_nobody_else(
    bench, private, people, signed_in
):
    for entrant in private.entrants:
        private.enter(model="one-model-1", person=entrant)
    private.close()
    bench.work(2)
    incident, referee = Incident.objects.get(kind="convergence"), signed_in(private.referee)

    assert not dashboard(people.administrator).convergence_is_open
    assert Contest(people).phase == "runs"
    assert [duty.address for duty in duties(private.referee)] == [incident.get_absolute_url()]
    assert signed_in(people.theorist).get(incident.get_absolute_url()).status_code == 403
    referee.post(f"{incident.get_absolute_url()}dismiss/", {"reason": "The task is easy."})
    bench.work()
    assert private.outcome is not None


def test_an_audit_is_no_way_to_search_a_private_challenge(bench, private, people):
    private.enter("A secret lead.", person=people.theorist).close()
    bench.work()
    responding.report_breach(actor=people.administrator, reason="A hunch.")
    bench.respond("audit", phrases=["secret lead"])

    incident = Incident.objects.get()
    assert incident.log["audit"]["said"] == "As found. Of 0 runs audited, 0 affected."
    assert private.run().number == 2


def test_a_scoring_that_overruns_is_unscored_and_its_referee_can_try_again(
    bench, private, people, monkeypatch
):
    private.enter(person=people.theorist).close()
    stored.score.cache_clear()
    with monkeypatch.context() as patched:
        patched.setattr(stored.scoring, "score", spin)
        patched.setattr(stored, "LONGEST_SECONDS", 0.5)
        patched.setattr(stored.isolated, "SLACK", 100)
        bench.work()
    assert private.run().status == Run.Status.UNSCORED and "limits on time" in private.run().why
    with refused("nothing-owed"):
        runs.requeue(actor=people.administrator)
    runs.requeue(actor=private.referee)
    bench.work()
    assert private.run().status == Run.Status.JUDGED


def test_calibration_cases_differ_by_site_and_by_day(settings):
    def drawn(day):
        return {str(case.evidence) for case in cases.of_the_day(date(2031, 3, day))}

    first, second = drawn(1), drawn(2)
    settings.SECRET_KEY = "that of another site"
    assert len(first | second | drawn(1)) == 18


def test_no_constant_answer_passes_a_calibration():
    for seed in range(30):
        drawn = cases.composed(str(seed))
        for post in Post:
            known = [case.known(post) for case in drawn]
            best = min(sum(abs(guess - one) for one in known) for guess in known) / len(known)
            assert best > scoring.PASSING_ERROR, (seed, post)


def test_a_judge_is_not_shown_last_weeks_cases_again(bench):
    def shown():
        return {call.input[1][1] for call in Call.objects.filter(agent=bench.judge("audit").agent)}

    assert len(shown()) == 6
    bench.work(days=6, hours=1)
    assert len(shown()) == 12
