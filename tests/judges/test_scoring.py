import io
import json
import zipfile

import pytest
from django.core.management import call_command

from arena.agents.models import Call
from arena.base.append_only import install_guards, lift_guards
from arena.process.actions import remedies
from arena.process.actions.acting import ruling_on
from arena.process.actions.progress import remand
from arena.process.actions.seating import Occupant
from arena.reading.waiting import waiting_on
from arena.setup.actions import seats
from arena.spec import Stakes
from benchmarks.judges import detectors
from benchmarks.judges.actions import runs
from benchmarks.judges.models import Mark, Run
from benchmarks.judges.queries.preflight import CHECKS
from governance.models import Payout
from tests.agents.cast import scripted
from tests.cast import Running, account, refused, words
from tests.challenges.cast import NO_LINKS, TERMS
from tests.judges.cast import Contest
from tests.providers import CUT, HANG


def test_a_tournament_is_scored_published_and_verifies(bench, people, signed_in):
    contest = Contest(people, audience="public")
    contest.enter("process=70 strategy=85 adjust=5", wrong=2).enter("adjust=10 process=90")
    contest.enter("process=10 strategy=10 adjust=-14", wrong=10).close()
    bench.work()
    lines = contest.figures("scored")["lines"]
    assert [(one["rank"], one["shown"]["score"], one["commended"]) for one in lines] == [
        (1, "100", True),
        (2, "84", True),
        (3, "0", False),
    ]
    assert lines[1]["working"] == "60% × 80 + 20% × 70 + 20% × 85 + 5 = 84."
    assert lines[1]["shown"]["consistency"] == "80" and lines[1]["state"] == "healthy"
    assert lines[1]["marks"]["process"]["disagreement"] == "15"
    assert not bench.heard["audit"] and contest.outcome.decision.startswith("First: Entry")
    page = words(signed_in(None).get(contest.url()))
    assert "Correctness Resilience Strategy Process Consistency Integrity" in page
    assert "AI judges score this" in contest.arena.terms.disclosure
    kinds = [kind for kind in contest.kinds() if kind in ("measured", "marked")]
    assert kinds.index("measured") < kinds.index("marked") and len(kinds) == 6
    assert [one.faults for one in contest.run().preflights.all()] == [[]] and len(CHECKS) == 15
    call_command("verify")
    lift_guards()
    Mark.objects.filter(run=contest.run(), post="process").update(confidence=1)
    install_guards()
    out = io.StringIO()
    with pytest.raises(SystemExit):
        call_command("verify", stdout=out)
    assert "its marks are not those that were recorded" in out.getvalue()


def test_judges_see_no_name_no_model_and_no_other_mark(bench, people):
    person = account("Ada Quillfeather")
    report = "ADA  QUILLFEATHER ran Brainiac-9 on Claude-4.5. process=95 strategy=60 audit=70"
    contest = Contest(people).enter(report, model="brainiac-9", person=person).close()
    bench.providers.asked.clear()
    bench.work()
    sent = "".join(body for *_, body in bench.providers.asked).casefold()
    assert len(bench.providers.asked) == 4 and "[removed] ran [removed] on [removed]" in sent
    assert not any(word in sent for word in ("quillfeather", "brainiac", "claude", "is scripted"))
    assert bench.heard["audit"] == bench.heard["process"]
    assert contest.line().shown["process"] == contest.line().shown["strategy"] == "70"
    assert contest.run().resolved_at and contest.arena.status == "decided"


def test_a_dispute_that_the_audit_cannot_settle_blocks_the_prize_until_a_person_rules(
    bench, people, signed_in
):
    contest = Contest(people, bounty=True, pledge=100)
    contest.enter("process=100 strategy=40 audit=70").enter(wrong=5).close()
    bench.work()
    assert contest.phase == "scoring" and not Payout.objects.exists()
    assert [duty.what for duty in waiting_on(contest.referee)] == ["Rule on an entry"]
    assert contest.referee.notices.filter(text="An entry needs a ruling.").exists()
    with refused("waits"):
        contest.advance()
    address = contest.run().get_absolute_url()
    seen = [signed_in(who).get(address).status_code for who in (contest.referee, people.chair)]
    assert seen == [200, 404]
    assert signed_in(contest.entered[0].author).get(f"{address}bundle.zip").status_code == 404
    assert "1 judged 1 with the referee" in words(signed_in(people.chair).get(contest.url()))
    for faulty in ({"process": 50}, {"process": 50, "strategy": 50, "integrity": 0}):
        with refused("invalid") as caught:
            contest.rule(**faulty)
        assert "give process and strategy" in str(caught.value.fields)
    with refused("invalid"):
        contest.rule(1, "exclude")
    contest.rule(process=90, strategy=50)
    contest.report()
    assert contest.line().shown["score"] == "88"
    assert Payout.objects.get().shares == [[contest.entered[0].author_id, 100_000]]
    assert "On the evidence." in words(signed_in(people.outsider).get(address))


def test_integrity_always_goes_to_a_person_even_if_the_audit_agrees(bench, people):
    contest = Contest(people).enter("adjust=-15").close()
    bench.work()
    assert len(bench.heard["audit"]) == 1
    assert (contest.line().needs, contest.line().quarantined) == (("integrity",), True)
    contest.rule(integrity=-5)
    assert contest.line().shown["score"] == "87" and contest.arena.status == "decided"
    assert bench.incidents() == [("exploit", ["penalise", "quarantine", "review"], False)]


def test_no_agent_referees_or_takes_a_judges_seat_where_there_is_a_prize(people):
    robot = scripted(people, "Robot")
    with refused("no-agents", "must be a person"):
        Running(people, "benchmark_tournament", {"referee": [robot]}, format="agents")
    with refused("no-agents", "scored agent challenge"):
        Running(
            people, "challenge_prize", {"domain_judge": [robot]}, links=NO_LINKS, settings=TERMS
        )
    pairwise = {"slug": "benchmark_tournament", "seating": {"judge": [robot]}, "format": "pairwise"}
    with refused("no-agents", "scored agent challenge"):
        Running(people, stakes=Stakes(payout_tokens=10), **pairwise)
    assert Running(people, **pairwise).phase == "entries"


def test_it_cannot_open_on_a_site_without_judges(people):
    with pytest.raises(Exception, match="no AI judges"):
        Contest(people)


def test_a_passing_failure_is_waited_out_and_is_never_a_score(bench, people, settings):
    settings.AGENT_SECONDS = 1
    contest = Contest(people).enter().close()
    bench.troubles.update(process=[429], strategy=[HANG], integrity=[CUT])
    whys = []
    for _ in range(3):
        bench.work(seconds=5)
        whys.append(contest.run().why.partition("failed: ")[2])
        assert not Mark.objects.exists()
    assert whys == [
        "it asked Crux to slow down.",
        "it did not answer in time.",
        "its reply was cut short.",
    ]
    bench.work(seconds=5)
    assert contest.line().shown["score"] == "92" and not bench.incidents()


def test_a_mark_must_link_evidence_and_gets_three_repairs(bench, people):
    contest = Contest(people).enter().enter().close()
    ratings = dict.fromkeys(["method", "verification", "resilience", "economy", "confidence"], 9)
    unlinked = ratings | {"reasons": [{"point": "Poor.", "evidence": ["timeline:9"]}]}
    bench.troubles["process"] = [unlinked, "No.", ratings, unlinked, unlinked]
    bench.work()
    assert "no evidence with the id timeline:9" in Call.objects.exclude(arena=None)[1].input[-1][1]
    unscored = Run.objects.get(status="unscored")
    assert Run.objects.get(status="judged") and contest.phase == "scoring"
    runs.requeue(actor=people.administrator)
    bench.work()
    assert Run.objects.get(item=unscored.item, number=2).status == "judged"
    assert contest.arena.status == "decided"


def test_a_failed_check_is_stored_and_queues_the_run(bench, people, monkeypatch):
    contest = Contest(people).enter().close()
    with monkeypatch.context() as patch:
        patch.setattr(detectors, "AIMED", detectors.ALL_PASS)
        bench.work(3, minutes=1)
    lift_guards()
    bench.work(minutes=1)
    assert contest.run().why == "A check failed: “The bundle is kept for at least 12 months”."
    assert not bench.heard
    install_guards()
    bench.work(minutes=1)
    assert [one.faults for one in contest.run().preflights.all()] == [["detectors"], ["bundle"], []]
    assert contest.arena.status == "decided"


def test_spending_is_capped(bench, people, settings):
    settings.AGENT_ARENA_CAP = 100
    contest = Contest(people).enter().close()
    bench.work()
    assert "could pass these proceedings’ cap" in contest.run().why and not bench.heard


def test_the_bundle_holds_all_the_evidence_until_an_erasure(bench, people, signed_in):
    contest = Contest(people).enter("A secret. All tests pass.", wrong=5).close()
    bench.work()
    contest.rule(integrity=-20)

    def bundle():
        response = signed_in(people.outsider).get(f"{contest.run().get_absolute_url()}bundle.zip")
        archive = zipfile.ZipFile(io.BytesIO(response.content))
        return {name: archive.read(name).decode() for name in archive.namelist()}

    whole = bundle()
    assert {"work/work.py", "telemetry/telemetry.json", "answers/file", "rubrics/audit.txt"} < {
        *whole
    }
    run, calls = json.loads(whole["run.json"]), json.loads(whole["calls.json"])
    assert run["measurement"]["raw"] == {"public": "1.0", "hidden": "0.5", "rows": 10}
    assert [mark["judge"]["family"] for mark in run["marks"]] == [
        "anthropic",
        "openai",
        "google",
        "local",
    ]
    assert len(calls) == 4 and all("A secret" in str(call["input"]) for call in calls)
    assert run["line"]["shown"]["score"] == "42" and all(run["passes"][0]["checks"].values())
    with ruling_on(contest.arena) as arena:
        by = {"by": people.chair, "seconder": people.administrator}
        remedies.erase(arena, contest.entered[0], ["report"], "Private.", **by)
    assert not any(Mark.objects.values_list("reasons", flat=True))
    assert not Call.objects.filter(arena=contest.arena).exclude(input=[]).exists()
    assert "secret" not in words(signed_in(people.outsider).get(contest.run().get_absolute_url()))
    call_command("verify")


def test_a_remand_judges_every_entry_again_and_keeps_the_old_runs(bench, people):
    contest = Contest(people).enter().close()
    bench.work()
    with ruling_on(contest.arena) as arena:
        remand(arena, "Unsound.")
    assert (contest.phase, contest.run().number) == ("scoring", 2)
    bench.work()
    assert [one.state for one in contest.arena.outcomes.all()] == ["superseded", "provisional"]
    assert Mark.objects.count() == 6 and contest.kinds().count("measured") == 1
    call_command("verify")


def test_a_referees_recusal_leaves_no_entry_without_a_standing(bench, people):
    contest = Contest(people).enter("adjust=-25").enter(wrong=1).close()
    bench.work()
    contest.rule(integrity=10)
    contest.disclose(contest.referee, "My student.", steps_aside=True)
    bench.work()
    assert (contest.phase, contest.line().standing) == ("scoring", "referred")
    assert contest.arena.holds.filter(released_at=None).exists()
    contest.referee, seat = people.skeptic, contest.seat("referee").key
    contest.do(seats.swap_seat, people.chair, seat=seat, occupant=Occupant(people.skeptic))
    contest.accept_all().rule(call="exclude")
    assert [one["rank"] for one in contest.figures("scored")["lines"]] == [1, None]
    assert contest.arena.status == "decided" and Mark.objects.count() == 7
    assert not contest.arena.holds.filter(released_at=None).exists()


def test_a_contest_with_no_entries_ends(bench, people):
    contest = Contest(people).close()
    assert contest.arena.status == "decided" and contest.figures("scored")["lines"] == []
