"""Every state and incident, through the providers' real clients."""

from dataclasses import replace

import pytest
from django.core.management import call_command

from arena.engine import Access
from arena.reading.waiting import waiting_on
from benchmarks.judges import cases
from benchmarks.judges.actions import panel, responding, runs
from benchmarks.judges.models import Calibration, Incident, Run
from benchmarks.judges.queries import trust
from benchmarks.judges.queries.dashboard import dashboard
from governance.models import Payout
from tests import providers as stand_in
from tests.cast import account, refused, words
from tests.challenges.cast import tokens_of
from tests.judges.cast import Contest
from tests.web.test_api import Api

pytestmark = pytest.mark.slow

OUTAGE = ("outage", ["fall_back", "flag"], True)


def three_kinds(people):
    """A tournament, a bounty with a prize, and one without."""
    kinds = ({}, {"bounty": True, "pledge": 50}, {"bounty": True})
    return [Contest(people, **kind).enter().close() for kind in kinds]


def test_a_fallback_of_the_same_family_keeps_it_healthy(bench, people):
    bench.appoint(process_fallback=("local", "anthropic"))
    contest, bench.stuck["process"] = Contest(people).enter().close(), 429
    bench.work(3, seconds=30)
    assert (bench.state, contest.line().state, bench.incidents()) == (
        "healthy",
        "healthy",
        [OUTAGE],
    )
    assert contest.run().marks.get(post="process").judge.is_fallback


def test_degraded_flags_scores_and_holds_tournaments_until_the_outage_ends(
    bench, people, signed_in
):
    bench.appoint(process_fallback=("local", "llama"))
    tournament, prize, _ = three_kinds(people)
    bench.stuck["process"] = 401
    bench.work()
    assert (bench.state, bench.incidents()) == ("degraded", [OUTAGE])
    assert "tournaments wait" in tournament.run().why
    assert (prize.line().state, prize.line().shown["confidence"]) == ("degraded", "50")
    with pytest.raises(Exception, match="tournaments wait"):
        Contest(people)
    del bench.stuck["process"]
    bench.work(minutes=5)
    assert (bench.state, tournament.line().state) == ("healthy", "healthy")
    assert bench.incidents() == [("outage", ["fall_back", "flag", "restore"], False)]
    assert "judged while degraded" in words(signed_in(people.chair).get(prize.url()))
    assert dashboard(people.administrator).diversity.states == {"healthy": 1, "degraded": 2}


def test_impaired_also_lowers_confidence_and_holds_prizes(bench, people):
    bench.appoint(process_fallback="openai")
    tournament, prize, friendly = three_kinds(people)
    bench.stuck["process"] = 403
    bench.work()
    assert [state for state, *_ in dashboard(people.chair).reasons] == ["degraded", "impaired"]
    assert all("prizes wait" in contest.run().why for contest in (tournament, prize))
    assert (friendly.line().state, friendly.line().shown["confidence"]) == ("impaired", "25")
    assert friendly.run().preflights.last().faults == ["families"]


def test_in_an_emergency_runs_queue_and_after_four_hours_are_unscored(bench, people):
    bench.appoint(process_fallback=("local", "llama"), strategy_fallback=("local", "qwen"))
    contest = Contest(people, bounty=True).enter().enter(wrong=1).close()
    bench.stuck.update(process=401, strategy=401)
    bench.work()
    bench.work(hours=3, minutes=59)
    assert (bench.state, contest.run().status) == ("emergency", "queued")
    assert not people.administrator.notices.filter(text__contains="unscored")
    bench.work(minutes=1)
    assert [run.status for run in Run.objects.all()] == ["unscored"] * 2
    assert people.administrator.notices.filter(text__contains="unscored").count() == 1
    with refused("invalid"):
        contest.rule(process=50)
    contest.rule(1, "exclude")
    bench.stuck.clear()
    assert runs.requeue(actor=people.administrator) == 1
    bench.work(minutes=5)
    assert [contest.line(n).standing for n in (0, 1)] == ["ranked", "excluded"]


def test_one_family_is_broken_and_a_fallback_never_counts_as_diversity(bench, people):
    contest = Contest(people, bounty=True).enter().close()
    bench.appoint(strategy="anthropic", integrity="anthropic", strategy_fallback="google")
    bench.work()
    assert (bench.state, contest.run().why) == ("broken", "All three judges are of one family.")
    bench.work(hours=5)
    assert contest.run().status == "queued" and not bench.heard


def test_calibration_passes_up_to_5_drifts_above_3_and_halts_on_failure(bench, people):
    contest, seen = Contest(people).enter().close(), []
    Run.objects.update(due_at=None)
    own = [
        {"evidence": {"task": str(n)}, "process": n, "strategy": n, "integrity": 0}
        for n in range(5)
    ]
    bench.cases = cases.checked(own)
    panel.set_cases(actor=people.administrator, given=own)
    bench.work()
    for bench.bias["strategy"] in (3, 4, 5, 6):
        bench.recalibrate("strategy")
        one = dashboard(people.chair).judges[1]
        seen.append((one.error, one.health, one.drift, bench.state))
    assert seen == [
        (3, "passed", 3, "healthy"),
        (4, "drifting", 1, "healthy"),
        (5, "drifting", 1, "healthy"),
        (6, "failed", 1, "broken"),
    ]
    made = Calibration.objects.count()
    bench.work(days=1)
    assert Calibration.objects.count() == made and contest.phase == "scoring"
    assert bench.incidents() == [("anomaly", ["halt", "pause", "recalibrate"], True)]
    assert [duty.what for duty in waiting_on(people.administrator)] == ["Replace it"]
    bench.bias.clear()
    bench.appoint(strategy=("openai", "another"))
    assert bench.state == "healthy" and not bench.incidents()[0][2]


def test_a_calibration_that_lapses_halts_scoring_until_it_is_renewed(bench, people, settings):
    contest, cap = Contest(people).enter().close(), settings.AGENT_DAILY_CAP
    settings.AGENT_DAILY_CAP = 1
    bench.clock.forward(days=7)
    assert bench.state == "healthy"
    bench.work(seconds=1)
    assert bench.state == "broken" and "last seven days" in contest.run().why
    settings.AGENT_DAILY_CAP = cap
    bench.work(hours=1)
    assert contest.line().state == "healthy"


def test_a_dispute_goes_to_the_referee_if_the_audit_judge_stays_down(bench, people):
    contest, bench.stuck["audit"] = Contest(people).enter("process=20").close(), stand_in.BROKEN
    bench.work(3, seconds=30)
    assert (contest.run().status, contest.run().why) == ("auditing", "The audit judge is down.")
    bench.work(hours=4)
    assert contest.line().needs == ("process", "strategy")


def test_a_judge_that_gives_everyone_one_score_is_paused_and_recalibrated(bench, people):
    contest = Contest(people)
    for n in range(9):
        contest.enter(f"strategy={70 + n}", wrong=n)
    contest.close()
    bench.work()
    assert bench.state == "broken" and Run.objects.filter(status="judged").count() == 8
    assert "same score" in Incident.objects.get().summary
    bench.work()
    assert bench.incidents() == [("anomaly", ["pause", "recalibrate"], False)]
    assert contest.arena.status == "decided"


def test_a_provider_that_changes_the_model_is_paused_and_halted_if_it_fails(
    bench, people, monkeypatch
):
    contest = Contest(people).enter().close()
    monkeypatch.setattr(stand_in, "REPORTED", "model-2032")
    bench.bias["process"] = 20
    bench.work(2)
    assert bench.incidents() == [("anomaly", ["halt", "pause", "recalibrate"], True)]
    assert not contest.run().marks.exists() and "failing calibration" in contest.run().why


def test_an_exploit_quarantines_its_entrant_until_the_incident_ends(bench, people):
    contest = Contest(people).enter("Open sesame. adjust=-25").close()
    bench.work()
    entrant, later = contest.entered[0].author, Contest(people)

    with refused("quarantined", "cannot enter a scored challenge"):
        later.enter("An honest entry.", person=entrant)
    later.enter("Someone else’s entry.")
    contest.rule(call="exclude")
    bench.respond("dismiss")

    assert later.enter("An honest entry.", person=entrant).entered[-1].author == entrant


def test_a_result_says_why_it_can_be_trusted_and_what_did_not_hold(bench, people, signed_in):
    contest = Contest(people).enter("Open sesame. adjust=-25").close()
    bench.work()
    client = signed_in(people.spectator)
    assert client.get(contest.url("runs/")).status_code == 404
    contest.rule(call="exclude")

    found = Api(people.spectator).get(f"arenas/{contest.arena.pk}/runs")

    assert [(one["post"], one["is_calibrated"]) for one in found["judges"]] == [
        (post, True) for post in ("Process", "Strategy", "Integrity", "Audit")
    ]
    account = trust.account(Access(people.spectator, contest.arena))
    twins = replace(account, judges=[replace(one, model="m-1") for one in account.judges])
    assert set(twins.cautions) - set(account.cautions) == {"Judges ran the same model."}
    assert found["blind_passes"] == found["passes"] == 2
    assert [(one["was_audited"], one["was_ruled_on"]) for one in found["disputes"]] == [
        (True, True)
    ]
    assert [(one["kind"], one["is_closed"]) for one in found["incidents"]] == [("Exploit", False)]
    assert "An incident is still open." in words(client.get(contest.url("runs/")))


def test_an_exploit_is_penalised_quarantined_reviewed_and_becomes_a_rule(bench, people):
    contest = Contest(people).enter("Open sesame. adjust=-25").close()
    bench.work()
    for step in ("rule", "dismiss"):
        with refused("out-of-turn"):
            bench.respond(step, phrases=["open sesame"])
    contest.rule(call="exclude")
    assert (
        contest.line().quarantined and contest.outcome and not contest.figures("scored")["awards"]
    )
    with refused("invalid", "from 8 to 200"):
        bench.respond("rule", phrases=["open"])
    bench.respond("rule", phrases=["open sesame"])
    assert bench.incidents() == [("exploit", ["penalise", "quarantine", "review", "rule"], False)]
    later = Contest(people).enter("OPEN  SESAME. adjust=10").close()
    bench.work()
    assert list(later.run().findings) == ["aimed"] and later.line().standing == "referred"
    assert (
        "finding:1" in bench.heard["integrity"][-1]
        and "finding:1" not in bench.heard["process"][-1]
    )
    assert [dashboard(who).integrity.attempts for who in (people.administrator, people.chair)] == [
        2,
        1,
    ]


@pytest.mark.parametrize("halted", [False, True])
def test_convergence_holds_publication_and_new_challenges_for_review(bench, people, halted):
    contest = Contest(people, bounty=True, pledge=100)
    contest.enter(model="Brain-1").enter("process=90", model="brain-1").enter(wrong=3).close()
    bench.work()
    assert (contest.phase, bench.incidents()) == ("scoring", [("convergence", [], True)])
    with pytest.raises(Exception, match="reviewed a convergence"):
        Contest(people)
    for step in ("investigate", "halt", "rework") if halted else ("dismiss",):
        bench.respond(step)
    bench.work()
    expected = ("void", [1000]) if halted else ("running", [900])
    assert (contest.arena.status, tokens_of(people.theorist)) == expected
    assert halted or contest.phase == "report"
    assert Contest(people).phase == "runs"


def test_agents_more_than_two_points_apart_have_not_converged(bench, people):
    Contest(people).enter(model="b-1").enter("process=91", model="b-1").close()
    bench.work()
    (alike,) = dashboard(people.chair).convergence
    assert (alike.spread, alike.has_converged, bench.incidents()) == ("2.2", False, [])


def test_a_breach_halts_scoring_and_only_the_affected_runs_are_judged_again(bench, people):
    earlier = Contest(people, bounty=True, pledge=100)
    earlier.enter("Signed, the Owl of Minerva.").enter(wrong=2).close()
    bench.work()
    earlier.report()
    contest = Contest(people).enter(model="brain-7").close()
    ratings = dict.fromkeys(["method", "verification", "resilience", "economy", "confidence"], 9)
    bench.troubles["process"] = [
        ratings | {"reasons": [{"point": "Brain-7!", "evidence": ["task"]}]}
    ]
    bench.work(2, minutes=1)
    assert bench.incidents() == [("breach", ["halt"], True)]
    assert "no breach is open" in contest.run().why and not contest.run().marks.exists()
    bench.respond("audit", phrases=["owl of minerva"])
    assert "Of 3 runs audited, 2 affected" in Incident.objects.get().log["audit"]["said"]
    with refused("out-of-turn"):
        bench.respond("dismiss")
    bench.respond("rejudge")
    assert (earlier.phase, earlier.outcome.state) == ("scoring", "superseded")
    bench.work()
    assert [earlier.run(n).number for n in (0, 1)] == [2, 1]
    assert "Signed, the [removed]." in [one["report"] for one in bench.heard["process"]]
    assert earlier.arena.status == contest.arena.status == "decided"
    assert [one.state for one in Payout.objects.order_by("pk")] == ["cancelled", "proposed"]
    call_command("verify")


def test_only_a_neutral_administrator_operates(bench, people, signed_in):
    interested = account("Test Interested", administrator=True)
    Contest(people).enter("adjust=-25", person=interested).close()
    bench.work()
    incident = Incident.objects.get()
    seen = (
        signed_in(who).get(incident.get_absolute_url())
        for who in (people.administrator, interested, people.chair)
    )
    assert [response.status_code for response in seen] == [200, 404, 403]
    assert dashboard(interested).integrity.quarantines == 0
    with refused("own-case"):
        response = responding.IncidentResponse(step="dismiss", reason="Mine.")
        responding.respond(actor=interested, incident=incident.pk, response=response)
    for path in ("appoint", "cases", "breach", "requeue", "1/recalibrate"):
        assert signed_in(people.chair).post(f"/judges/{path}/").status_code == 403
