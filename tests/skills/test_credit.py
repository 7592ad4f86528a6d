import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.base import clock
from arena.ledger import books
from arena.ledger.models import Transfer
from arena.people.actions import create_agent
from benchmarks.skills import senate as powers
from benchmarks.skills.actions import credit, dividends, juries, skills
from benchmarks.skills.models import Skill
from benchmarks.skills.queries.skills import listed
from benchmarks.skills.reading import gold as reading
from governance.actions.appeals import Filing
from governance.queries.personal_data import personal_data
from tests.cast import officer, refused, words
from tests.governance.senate import Senate, hear, roll
from tests.skills.cast import findings, rows, tasks

FILING = Filing("procedure", "The answers had leaked.")


def appeal_today(actor, **more):
    today = clock.now().date()
    return powers.appeal_window(
        actor=actor, filing=FILING, **{"first": today, "last": today, **more}
    )


@pytest.mark.slow
def test_a_fact_checker_goes_through_the_whole_loop_on_pubmedqa(
    lab, people, reference_data, signed_in
):
    """It answers as did the data set's annotator who had not read the conclusions."""
    items = [json.loads(line) for line in (reference_data / "panels/pubmedqa_120.jsonl").open()]
    marked = [
        one | {"adversarial": one["annotator_without_conclusion"] != one["label"]} for one in items
    ]
    given = reading.read("\n".join(map(json.dumps, marked)).encode())
    guesses = {
        t.prompt: one["annotator_without_conclusion"] for t, one in zip(given, items, strict=True)
    }
    senate, skill = Senate(people), lab.register(public=True)
    lab.propose_gold(given)
    assert lab.approve().state == "approved"

    jury = lab.start(100).attempt(guesses.get)
    shown = juries.exhibit(jury.access(jury.jurors[0])).performance
    assert all(one.matches != one.adversarial for one in shown.attempts)
    assert sum(one.adversarial for one in shown.attempts) >= 20
    assert sum(one.right for one in shown.labels) == sum(one.matches for one in shown.attempts) > 50
    jury.bands("pass").verdicts(calibration=0.8).sign().reflect(patch="Say maybe more often.")
    settled = clock.now().date()
    assert jury.balance == 400

    for day, reuse, balance in ((30, 1.5, 510), (60, 1, 289), (90, 0.5, 123)):
        lab.wait(days=30)
        assert (
            jury.checkpoint(day).verdicts(reuse=reuse).sign().outcome.decision.startswith("Credit")
        )
        assert jury.balance == balance == round(400 * reuse * 0.85 ** (day // 30))
    assert jury.benchmark.patch_review and lab.gold.tasks.filter(state="proposed").exists()

    lab.wait(days=60)
    assert (jury.skill.credit, jury.skill.state) == (89, "active")
    senate.carry("skills", {"enforcement": "quarantine"})
    assert jury.skill.state == "quarantined" and not listed(lab.owner, "facts")
    with refused("restricted", "quarantined"):
        skills.use(actor=people.outsider, skill=skill.pk)

    appeal = appeal_today(senate.members[0], first=settled)
    hear(appeal, "void", "void", "uphold")
    assert (jury.balance, jury.skill.standing, jury.skill.state) == (0, "unrated", "active")
    kinds = (
        Transfer.objects.filter(key__startswith="credit:")
        .order_by("pk")
        .values_list("kind", flat=True)
    )
    assert list(kinds) == ["award", *["decay", "revision"] * 3, "decay", "decay", "reversal"]
    assert "invalidated on appeal" in words(signed_in(None).get(jury.benchmark.get_absolute_url()))
    assert books.balance("credit/issued") == 0 and findings() == []


@pytest.mark.postgres
def test_credit_decays_only_without_revalidation_and_at_the_senates_rate(lab, people):
    senate = Senate(people, size=3)
    lab.stock(tasks(rows(40))).register()
    first = lab.benchmark("strong_pass")
    lab.wait(days=29)
    second = lab.benchmark("pass")
    lab.wait(days=29)
    assert first.skill.credit == 1500
    lab.clock.forward(days=1)  # No worker has run since.
    with refused("invalid", "20"):
        senate.propose("skills", {"enforcement": "off", "decay": 21})
    lab.clock.forward(seconds=1)
    senate.carry("skills", {"enforcement": "off", "decay": 20})
    assert (first.balance, second.balance) == (850, 425)
    lab.wait(days=30)
    lab.wait()
    assert first.skill.credit == 680 + 340 and findings() == []


def test_a_failed_benchmark_is_no_revalidation(lab):
    lab.stock(tasks(rows(40))).register()
    first = lab.benchmark("strong_pass")
    lab.wait(days=29)
    second = lab.benchmark("fail")
    lab.wait(days=1)
    assert (first.balance, second.balance) == (850, -500)
    lab.wait(days=29)
    assert (first.balance, second.balance) == (850, -425)


def test_invalidating_a_revalidation_lets_earlier_credit_decay_after_all(lab, people):
    senate = Senate(people)
    lab.stock(tasks(rows(40))).register()
    first = lab.benchmark("strong_pass")
    lab.wait(days=20)
    second, day = lab.benchmark("pass"), clock.now().date()
    lab.clock.forward(days=15)
    with refused("not-yours"):
        appeal_today(people.outsider, first=day)
    with refused("invalid", "No standing benchmark"):
        appeal_today(lab.owner)
    appeal = appeal_today(lab.owner, first=day)
    with refused("duplicate"):
        appeal_today(lab.owner, first=day)
    assert set(roll(appeal.arena, "panellist")) <= set(senate.members) - set(second.jurors)
    hear(appeal, "uphold", "uphold", "void")
    assert first.skill.credit == 1500
    with refused("one-level"):
        appeal_today(lab.owner, first=day)
    hear(appeal_today(senate.members[0], first=day), "modify", "modify", "modify", share=40)
    assert (first.balance, second.balance) == (1000, 200)
    hear(appeal_today(senate.members[1], first=day), "remand", "remand", "remand")
    assert (first.balance, second.balance, first.skill.credit) == (850, 0, 850)
    lab.wait(days=60)
    assert not second.benchmark.checkpoints.exclude(arena=None).exists() and findings() == []


def test_credit_only_informs_until_the_senate_enforces_it(lab, people):
    senate = Senate(people, size=3)
    lab.stock(tasks(rows(60)))
    poor, _ = lab.register("a-poor"), lab.benchmark("fail")
    good, _ = lab.register("c-good"), lab.benchmark("pass")
    unrated, exact = lab.register("b-unrated"), lab.register("z-facts")
    assert list(listed(lab.owner)) == [good, poor, unrated, exact]
    assert list(listed(lab.owner, "FACTS")) == [exact, poor, unrated, good]
    assert skills.use(actor=people.outsider, skill=poor.pk).number == 1

    senate.carry("skills", {"enforcement": "read_only"})
    assert list(listed(lab.owner, "facts")) == [exact, good, unrated, poor]
    assert list(Skill.objects.exclude(state="active")) == [poor]
    with refused("restricted", "read-only"):
        skills.use(actor=people.outsider, skill=poor.pk)


def test_a_quarantine_lasts_until_it_is_reviewed_and_a_benchmark_then_restores_the_skill(
    lab, people, signed_in
):
    Senate(people, size=3).carry("skills", {"enforcement": "quarantine"})
    skill = lab.stock(tasks(rows(40))).register()
    jury = lab.start().attempt().bands("fail").verdicts().sign()
    assert "Read the evidence." in words(signed_in(jury.foreperson).get(skill.get_absolute_url()))
    lab.wait(days=15)
    with refused("no-target", "quarantined: 1"):
        lab.start()
    assert "Read the evidence." not in words(
        signed_in(people.outsider).get(skill.get_absolute_url())
    )
    with refused("own-case"):
        credit.end_quarantine(
            actor=officer(people, "moderator", holder=lab.owner), skill=skill.pk, reason="Mine."
        )
    credit.end_quarantine(actor=people.administrator, skill=skill.pk, reason="It is harmless.")
    assert jury.skill.state == "read_only"
    lab.benchmark("strong_pass")
    assert (jury.skill.state, jury.skill.credit) == ("active", 500)


@pytest.mark.postgres
def test_a_steward_awards_dividends_and_nothing_moves_between_the_ledgers(lab, people, signed_in):
    steward, helper = (
        officer(people, "wallet-steward"),
        create_agent(actor=lab.owner, name="Test Helper"),
    )
    form = {"person": helper.pk, "amount": "2,5", "reason": "It has lasted.", "request_key": "k"}
    for _ in range(2):
        signed_in(steward).post("/skills/dividends/award/", form)
    account = dividends.account_of(helper.pk)
    assert books.balance(account) == 2500 and books.balance(books.wallet(helper.pk)) == 0
    assert "2.5 to Test Helper (AI)" in words(signed_in(people.outsider).get("/skills/dividends/"))
    assert [one["amount"] for one in personal_data(lab.owner)["dividends"]] == [2500]
    for actor, to, code in (
        (people.administrator, helper, "not-presiding"),
        (steward, steward, "own-case"),
    ):
        with refused(code):
            dividends.award(actor=actor, person=to.pk, amount=1, reason="So.")
    for other in ("credit/benchmark:1", books.wallet(helper.pk)):
        with refused("invalid", "Nothing moves between"):
            books.move("k", Transfer.Kind.AWARD, account, {other: 1}, "", None)
    assert findings() == []


@pytest.mark.postgres
def test_the_leaderboard_makes_as_many_queries_for_one_skill_as_for_many(lab, client):
    counts = []
    for many in (1, 8):
        for n in range(many):
            lab.register(f"skill-{n}", public=n != 7, description="Is <b>bold</b>.")
        with CaptureQueriesContext(connection) as queries:
            page = words(client.get("/skills/"))
        counts.append(len(queries))
    assert counts[0] == counts[1] and page.count("Is <b>bold</b>. unrated") == 7
