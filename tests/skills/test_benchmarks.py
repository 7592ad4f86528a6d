import json
from datetime import timedelta

import pytest

from arena.agents.models import Call
from arena.base import clock, heartbeat
from arena.base.append_only import lift_guards
from arena.people.actions import create_agent, declare_interest, issue_token
from arena.process.actions import chairing, comments, remedies
from arena.process.actions.seating import Occupant
from arena.process.queries.installed import mechanism
from arena.setup.actions import seats
from benchmarks.skills import audit
from benchmarks.skills.actions import juries, reviews, skills
from benchmarks.skills.fields import DRIFT
from benchmarks.skills.models import Attempt, Exposure
from benchmarks.skills.queries import targets
from tests.agents.cast import agent
from tests.cast import Running, account, refused, words
from tests.providers import CUT, DECLINED
from tests.skills.cast import Jury, findings, peer_review, rows, source, tasks

RIGHT = {"answer": "yes", "confidence": 70, "reasoning": "As check-facts, I read it."}


def caller(client, person, account=None):
    scopes = ["read", "participate", "manage", *["administer"] * person.is_superuser]
    token = issue_token(actor=person, account=account or person, label="T", scopes=scopes)

    def call(path, body=None):
        sending = {"headers": {"Authorization": f"Bearer {token}"}}
        if body is None:
            return client.get(f"/api/v1/{path}", **sending).json()
        return client.post(f"/api/v1/{path}", body, "application/json", **sending).json()

    return call


def test_skills_are_versioned_by_digest_and_have_one_owner_and_family(lab, people):
    first = lab.register()
    assert (first.version, first.family, first.standing) == (1, "Fact checker", "unrated")
    assert lab.register().version == 1 and lab.register(instructions="Think.").version == 2
    assert lab.register("router", family="mediation").family.startswith("Routing")
    with refused("not-yours"):
        lab.register(owner=people.outsider)
    with refused("invalid", "odd: Choose a family: citation auditor;"):
        lab.register("odd", family="poetry")
    with refused("invalid", "an agent of yours"):
        lab.register(runner=people.outsider.pk)


def test_every_family_has_a_line_for_drift(db):
    rubrics = mechanism("skill_benchmark").procedure.rubrics
    assert [len(one.dimensions) for one in rubrics] == [5, 4, 3, 4, 5, 4, 5, 2]
    assert {one.dimensions[-1].label for one in rubrics} == {DRIFT}


def test_credit_is_the_mean_band_times_the_median_verdicts_once_it_is_signed(
    lab, people, signed_in
):
    skill, reader = lab.stock().register(), signed_in(people.outsider)
    jury = lab.start().attempt().bands("strong_pass", "strong_pass", "pass", "pass", "fail")
    jury.verdicts(
        calibration=[0.5, 1.2, 1.2, 1.3, 2], reuse=1.5, gaming=[0, 0, 0.1, 1, 2], self_dealing=0.05
    )
    shown = words(signed_in(jury.foreperson).get(jury.url()))
    assert "Credit = 0.5 × 1.2 × 1.5 − 0.1 − 0.05 = 0.75" in shown
    assert jury.balance == 0 and "check-facts" not in shown
    assert reader.get(jury.benchmark.get_absolute_url()).status_code == 404

    jury.sign()
    assert jury.balance == 750 and "The skill is check-facts" in words(reader.get(jury.url()))
    assert jury.reflect().outcome.decision == "Credit: 0.75" and jury.balance == 750
    record = words(reader.get(jury.benchmark.get_absolute_url()))
    assert (
        f"Crux skill benchmark {jury.arena.pk}: check-facts, version 1, 2031-03-03: credit 0.75"
        in record
    )
    assert "was settled: +0.75" in words(reader.get(skill.get_absolute_url()))
    assert signed_in(None).get(skill.get_absolute_url()).status_code == 404
    assert findings() == []

    lift_guards()
    Attempt.objects.update(reasoning="Other.")
    assert "not those that the jury was shown" in audit.findings()[0]


def test_multipliers_never_apply_to_a_negative_score(lab):
    lab.stock().register()
    jury = lab.benchmark("fail", calibration=0, reuse=2, gaming=0.25)
    assert jury.balance == -750 and not jury.benchmark.checkpoints.exists() and findings() == []


@pytest.mark.parametrize("why", ["refused", "silent", "few"])
def test_with_no_signature_or_too_few_jurors_a_skill_stays_unrated(lab, why):
    lab.stock().register()
    jury = lab.start().attempt().bands(*["pass"] * (2 if why == "few" else 5))
    if why != "few":
        jury.verdicts()
    if why == "refused":
        jury.sign("refuse", reason="It is wrong.")
    lab.wait(days=8)
    assert (jury.outcome.decision, jury.skill.standing) == ("No decision", "unrated")
    assert findings() == []


def test_the_longest_unvalidated_come_first(lab):
    lab.stock(tasks(rows(60)))
    first, second = lab.register("first"), lab.register("second")
    assert {lab.benchmark().skill, lab.wait(days=1) or lab.benchmark().skill} == {first, second}
    with refused("no-target", "benchmarked lately: 2"):
        lab.start()
    lab.wait(days=15)
    newcomer = lab.register("newcomer")
    assert lab.start().skill == newcomer
    assert {lab.start().skill for _ in range(2)} == {first, second}


def test_a_juror_cannot_work_out_the_target_from_the_leaderboard(lab, people, signed_in):
    lab.stock()
    waiting = [lab.register(f"check-{letter}") for letter in "abcdef"]

    assert {targets.next_target(5).skill for _ in range(120)} == set(waiting[:5])
    jury = lab.start().attempt()
    assert "drawn by lot from 5 skills" in words(signed_in(jury.jurors[0]).get(jury.url()))


def test_the_jury_has_no_owner_agent_curator_or_declared_tie_and_waits_for_enough(
    lab, people, signed_in
):
    create_agent(actor=lab.owner, name="Test Helper")
    free = [people.chair, people.expert]
    for person in set(vars(people).values()) - set(free):
        declare_interest(actor=person, kind="relationship", details="Close.", member=lab.owner)
    lab.stock().register()
    jury = lab.start().attempt()
    assert jury.phase == "dispatch" and "needs 1 more person" in words(
        signed_in(people.chair).get(jury.url())
    )
    free.append(account("Test Newcomer"))
    lab.wait(hours=1)
    assert jury.phase == "bands" and set(jury.jurors) == set(free) and jury.foreperson in free


def test_a_recused_foreperson_is_replaced_in_both_seats(lab):
    lab.stock().register()
    jury = lab.start().attempt()
    gone = jury.foreperson
    jury.disclose(gone, steps_aside=True)
    assert len(jury.jurors) == 5 and gone not in (*jury.jurors, jury.foreperson)
    assert jury.bands("pass").verdicts().sign().balance == 500


def test_only_the_jury_sees_the_evidence_and_reuse_only_after_the_bands(lab, people, signed_in):
    skill = lab.stock(tasks(rows(6))).register()
    for user in (lab.owner, people.theorist, people.theorist, people.skeptic):
        skills.use(actor=user, skill=skill.pk)
    jury = lab.start(6).attempt(lambda task: "no" if "1001" in task else "yes")
    juror, path = signed_in(jury.jurors[0]), jury.url("attempts/")
    page = words(juror.get(path))
    assert "All: 3 of 6 match" in page and "yes 2 5 40% 100% no 2 1 100% 50% maybe 2 0 – 0%" in page
    assert "80% 50% 6" in page and "Answered “yes” 83.3% –" in page and "Reuse" not in page
    assert Exposure.objects.filter(person=jury.jurors[0], with_answer=True).count() == 6
    assert {signed_in(one).get(path).status_code for one in (lab.owner, lab.curator)} == {403}
    jury.bands("pass")
    assert "30 days 0 0 0" in words(juror.get(path))  # Taking it is no reuse.
    jury.verdicts().sign().reflect()
    assert juror.get(path).status_code == 403


def test_a_juror_cannot_quote_a_task_nor_the_owner_speak_while_it_is_blind(lab, people):
    lab.stock().register()
    jury = lab.start().attempt()
    quoted = f"It failed on: {jury.benchmark.attempts.first().task.prompt.upper()}"
    with refused("invalid", "quotes a held-out task"):
        jury.band(jury.jurors[0], "pass", quoted)
    with refused("invalid", "quotes a held-out task"):
        jury.do(comments.comment, jury.jurors[0], kind="discussion", text=quoted)
    with refused("own-case"):
        jury.do(comments.comment, lab.owner, kind="discussion", text="It is mine.")
    assert not (jury.arena.contributions.exists() or jury.arena.comments.exists())


def test_an_outside_agent_is_benchmarked_through_the_api(lab, people, client):
    lab.stock()
    helper = create_agent(actor=lab.owner, name="Test Helper")
    owner, runner = caller(client, lab.owner), caller(client, lab.owner, helper)
    assert (
        "b: Line 1"
        in owner("skills", {"files": {"a": source(), "b": "x"}, "family": "fact checker"})[
            "message"
        ]
    )
    owner("skills", {"files": {"a": source()}, "family": "fact checker", "runner": helper.pk})
    assert owner("benchmarks", {})["code"] == "scope"
    arena = caller(client, people.administrator)("benchmarks", {"tasks": 5})["arena"]

    first, *others = runner("benchmarks/tasks")["items"]
    assert first.keys() == {
        "id",
        "benchmark",
        "skill",
        "version",
        "instructions",
        "labels",
        "task",
        "due_at",
    }
    assert len(others) == 4 and owner("benchmarks/tasks")["count"] == 0
    path = f"benchmarks/tasks/{first['id']}"
    assert owner(path, RIGHT)["code"] == "not-found"
    assert "yes, no or maybe" in runner(path, RIGHT | {"answer": "sure"})["message"]
    assert (
        runner(path, RIGHT) == {"done": True} and runner(path, RIGHT)["code"] == "already-submitted"
    )
    lab.clock.forward(days=7)
    assert runner(f"benchmarks/tasks/{others[0]['id']}", RIGHT)["code"] == "closed"

    lab.wait()
    jury = Jury.found(people, arena)
    shown = caller(client, jury.jurors[0])(f"benchmarks/{arena}/evidence")
    assert [one["reasoning"] for one in shown["attempts"]] == [
        "As [name], I read it.",
        "",
        "",
        "",
        "",
    ]
    jury.bands("fail").verdicts().sign()
    assert (
        owner(f"benchmarks/{arena}")["credit"] == owner("skills")["items"][0]["standing"] == "−0.5"
    )


def test_a_skill_that_never_fetches_its_tasks_gets_no_score_and_one_that_does_cannot_dodge(
    lab, client
):
    skill = lab.stock().register()
    jury = lab.start()
    lab.wait(days=7)
    assert (jury.arena.status, jury.jurors, jury.skill.credit) == ("withdrawn", [], None)
    assert "no result. Its runner never fetched" in skill.changes.first().text
    with refused("no-target"):
        lab.start()
    lab.wait(days=1)
    jury = lab.start()
    caller(client, lab.owner)("benchmarks/tasks")
    lab.wait(days=7)
    assert jury.phase == "bands" and jury.figures("attempts")["answered"] == 0


def test_a_pause_gives_a_runner_its_time_back(lab, clerk):
    lab.stock().register()
    jury = lab.start()
    jury.do(chairing.pause, clerk, reason="Wait.")
    lab.wait(days=5)
    jury.do(chairing.resume, clerk, reason="Go on.")
    lab.wait(days=6)
    assert jury.attempt().phase == "bands"


def test_with_no_clerk_downtime_gives_the_time_back_by_itself(lab):
    lab.stock().register()
    jury = lab.start().attempt()
    heartbeat.beat()
    lab.wait(days=9)
    assert (jury.arena.status, jury.turn_states("bands")) == ("running", ["open"] * 5)
    assert jury.stage.due_at - clock.now() > timedelta(days=6)


def test_an_overdue_foreperson_is_followed_by_the_next_juror(lab):
    lab.stock().register()
    jury = lab.start().attempt().bands("pass").verdicts()
    lab.wait(days=7)
    assert jury.foreperson == jury.jurors[1]
    lab.wait(days=6)
    assert jury.sign().reflect().balance == 500 and findings() == []


def test_nobody_reads_the_answer_to_a_task_that_they_still_have_to_run(lab):
    lab.stock(tasks(rows(5))).register()
    first = lab.start().attempt()
    juror = first.jurors[0]
    lab.register("theirs", owner=juror)
    second = lab.start()
    with refused("own-case", "to answer first"):
        juries.exhibit(first.access(juror))
    second.attempt()
    assert len(juries.exhibit(first.access(juror)).performance.attempts) == 5


def test_bands_verdicts_and_the_signature_cannot_be_erased(lab):
    lab.stock().register()
    jury = lab.benchmark()
    erasable = {
        key
        for said in jury.arena.contributions.all()
        for key in remedies.erasable(jury.arena, said)
    }
    assert all(key == "lesson" or key.endswith("reason") for key in erasable) and len(erasable) == 6


def test_crux_runs_a_skill_on_a_configured_agent_and_sends_no_answer(lab, people, providers):
    given = [one | {"answer": f"GOLD {n}", "id": f"KEY{n}"} for n, one in enumerate(rows(5))]
    lab.stock(tasks(given), labels=[]).register(runner=agent(people).account_id)
    providers.replies += [
        RIGHT,
        429,
        CUT,
        "Not JSON.",
        RIGHT,
        *[{"answer": "yes"}] * 4,
        RIGHT,
        RIGHT,
    ]
    jury = lab.start()
    for _ in range(3):
        assert jury.phase == "dispatch"
        lab.wait(seconds=30)
    assert jury.phase == "bands" and jury.figures("attempts")["answered"] == 4
    sent = [body for _, _, body in providers.asked]
    assert len(sent) == 11 and all("Read the evidence." in body and "PMID" in body for body in sent)
    assert not any(word in json.dumps(sent) for word in ("GOLD", "KEY", "adversarial"))
    assert Exposure.objects.filter(skill=jury.skill, with_answer=False).count() == 5


@pytest.mark.parametrize(
    ("replies", "dollars", "reason"),
    [
        ([RIGHT, 401], 1, "Its provider failed"),
        ([500] * 4, 1, "error 500"),
        ([RIGHT] * 5, 0.02, "Its budget ran out"),
    ],
)
def test_a_failure_or_a_spent_budget_is_never_a_score(
    lab, people, providers, replies, dollars, reason
):
    lab.stock().register(runner=agent(people).account_id)
    providers.replies += replies
    jury = lab.start(dollars=str(dollars))
    for _ in range(4):
        lab.wait(minutes=3)
    assert jury.arena.status == "withdrawn" and reason in jury.arena.status_reason
    assert (
        jury.skill.credit is None
        and sum(call.cost for call in Call.objects.all()) <= dollars * 10**6
    )


def test_a_patch_goes_to_peer_review_and_then_to_the_owner(lab, people, signed_in):
    lab.stock().register()
    for reviewer in (people.skeptic, people.expert):  # So that neither is the foreperson.
        declare_interest(actor=reviewer, kind="relationship", details="Close.", member=lab.owner)
    jury = lab.start().attempt().bands("pass").verdicts().sign().reflect(patch="Read it twice.")
    lab.wait()
    review = Running.found(people, jury.benchmark.patch_review_id).accept_all()
    assert review.arena.drafts.get(author=jury.foreperson).form == {"abstract": "Read it twice."}
    review.do(
        seats.swap_seat,
        lab.curator,
        seat=review.seat("reviewer").key,
        occupant=Occupant(lab.owner),
    )
    with refused("own-case", "You own this skill"):
        review.accept_all()
    review.do(seats.leave_seat, lab.owner, seat=review.seat_of(lab.owner).key)

    quoted = jury.benchmark.attempts.first().task.prompt
    with refused("invalid", "quotes a held-out task"):
        review.do(comments.comment, jury.foreperson, kind="discussion", text=quoted)
    peer_review(people, review.arena, lab.curator, abstract="Read it thrice.")
    with refused("moved-on"):
        reviews.adopt_patch(actor=lab.owner, benchmark=jury.arena.pk)
    lab.wait(days=4)
    with refused("not-yours"):
        reviews.adopt_patch(actor=lab.curator, benchmark=jury.arena.pk)
    signed_in(lab.owner).post(f"{jury.benchmark.get_absolute_url()}adopt/")
    assert (
        jury.skill.latest.source == source(instructions="Read it thrice.")
        and jury.skill.version == 2
    )


@pytest.mark.parametrize("during", ["verdicts", "signing"])
def test_a_replacement_is_asked_about_the_phases_that_have_closed(lab, during):
    lab.stock().register()
    jury = lab.start().attempt().bands("pass")
    if during == "signing":
        jury.verdicts()
    *staying, gone = jury.jurors
    jury.disclose(gone, steps_aside=True)
    [new] = set(jury.jurors) - set(staying)
    verdicts = dict.fromkeys(["calibration", "reuse"], 1) | {"gaming": 0, "self_dealing": 0}
    verdicts |= {f"{key}_reason": "As I see it." for key in verdicts}
    for juror in staying if during == "verdicts" else []:
        jury.answer(juror, "verdicts", **verdicts)

    assert (jury.phase, [turn.seat.holder for turn in jury.stage.turns.all()]) == ("bands", [new])
    jury.band(new, "strong_pass")
    jury.answer(new, "verdicts", **verdicts)

    assert jury.sign().balance == 600 and jury.figures("score")["jurors"] == 5
    assert findings() == []


def test_a_refusal_is_one_task_unanswered(lab, people, providers):
    lab.stock(tasks(rows(5)), labels=[]).register(runner=agent(people).account_id)
    providers.replies += [RIGHT, DECLINED, RIGHT, RIGHT, RIGHT]
    jury = lab.start()
    lab.wait(seconds=30)
    assert jury.phase == "bands" and jury.figures("attempts")["answered"] == 4
