"""Held outcomes, appeals, gates and payouts."""

from contextlib import suppress
from datetime import date, timedelta
from random import Random

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from arena.base import periodic_jobs
from arena.base.refusals import Refusal
from arena.ledger import books
from arena.ledger.models import Account, Entry, Transfer
from arena.people.actions import declare_interest, issue_token
from arena.process.actions import comments, conflicts, outcomes
from arena.process.actions.seating import Disclosure
from arena.process.queries import installed
from arena.setup.actions import mechanisms
from arena.spec import Stakes
from governance.actions import appeals, escalation, membership, proposals, treasury, voting
from governance.models import Appeal, GateRun, Proposal
from tests.cast import Debate, Review, Trial, account, officer, refused, words
from tests.governance.senate import Senate, file_appeal, findings, hear, roll

PRIZE, HIGH = Stakes(payout_tokens=100), Stakes(payout_tokens=2000)


def wait(clock, **length):
    clock.forward(**length)
    periodic_jobs.run_once()


def open_holds(running):
    return [hold.kind for hold in running.arena.holds.filter(released_at=None)]


def pay(running, steward):
    treasury.release(actor=steward, payout=running.arena.payouts.first())


def wallet(person):
    return books.balance(books.wallet(person.pk))


@pytest.mark.postgres
def test_a_high_stakes_outcome_goes_to_the_senate_who_can_read_it(senate, people, steward, clock):
    trial = Trial(people, stakes=HIGH, audience="invited").decide()
    proposal = Proposal.objects.get()
    assert (
        trial.access(senate.members[0]).visibility.sees_arena
        and trial.arena.question not in proposal.title
    )
    wait(clock, hours=72)
    with refused("held"):
        pay(trial, steward)

    senate.vote(proposal, *["yes"] * 5)
    pay(trial, steward)

    assert wallet(people.theorist) == 2_000_000 and books.balance("treasury") == 3_000_000
    with refused("settled"):
        pay(trial, steward)
    assert proposal.arena.holds.count() == 0 and findings() == []


def test_a_rejected_outcome_is_void_and_its_reservation_comes_back(senate, people):
    trial = Trial(people, stakes=HIGH).decide()
    assert books.balance("treasury") == 3_000_000

    senate.vote(Proposal.objects.get(), *["no"] * 5)

    assert trial.outcome.state == "void" and books.balance("treasury") == 5_000_000


def test_an_expired_vote_leaves_the_hold_and_can_be_asked_again(senate, people, clock):
    trial = Trial(people, stakes=HIGH).decide()
    wait(clock, hours=72)
    wait(clock, hours=72)
    assert open_holds(trial) == ["senate"]

    trial.do(escalation.ask_again, people.theorist)

    assert [p.state for p in Proposal.objects.all()] == ["open", "expired"]


def test_anything_sent_to_senate_review_is_held(senate, people):
    debate = Debate(people).play_to("skeptic")
    debate.argue("skeptic", request="@senate-review this needs oversight")
    finished = Debate(people, question="Another claim entirely").play_to(None)
    finished.do(comments.comment, people.spectator, kind="discussion", text="@senate-review look")
    assert open_holds(finished) == []

    finished.do(comments.comment, people.skeptic, kind="discussion", text="@Senate-Review look")

    assert open_holds(debate.play_to(None)) == open_holds(finished) == ["senate"]
    assert Proposal.objects.filter(state="open").count() == 2


def test_a_senator_who_judged_blind_is_off_a_roll_that_is_not_shown(senate, people, signed_in):
    review = Review(people, seats={"reviewer": [senate.members[0], people.expert]}, stakes=HIGH)
    review.reviewers[0] = senate.members[0]
    review.play_to("decision").rule("accept")

    arena = Proposal.objects.get().arena
    assert roll(arena) == senate.members[1:]
    assert "Test Senator" not in words(signed_in(people.theorist).get(arena.get_absolute_url()))


def test_with_no_senate_an_uninvolved_administrator_decides_and_it_says_so(
    people, clock, signed_in
):
    trial = Trial(people, stakes=Stakes(sanction=True), audience="invited").decide()
    proposal = Proposal.objects.get()

    voting.cast(actor=people.administrator, arena=proposal.arena, ballot={"choice": "yes"})
    appeal = file_appeal(trial, people.skeptic)
    assert appeal.note == "It needs a Senate, or an administrator with no part in it."
    account("Test Second Administrator", administrator=True)
    periodic_jobs.run_once()
    hear(appeal, "uphold")

    assert open_holds(trial) == [] and "an administrator, with no Senate" in appeal.note
    assert "Approved by an administrator, with no Senate" in words(
        signed_in(people.theorist).get(trial.url())
    )


def test_what_lacks_people_says_who_is_missing_and_starts_once_they_exist(people, clock, signed_in):
    trial = Trial(people, seats={"evidence_master": [people.administrator]}, stakes=HIGH).decide()
    assert "It needs a Senate, or an administrator who has no part" in words(
        signed_in(people.chair).get(trial.url())
    )

    Senate(people, size=2)
    periodic_jobs.run_once()

    assert Proposal.objects.get().state == "open"
    assert file_appeal(trial, people.skeptic).note == "It needs 1 more senator with no part in it."
    assert sorted(open_holds(trial)) == ["appeal", "senate"]


def test_an_appeal_stays_every_action_and_the_payout(senate, people, steward, clock):
    trial = Trial(people, stakes=PRIZE).decide()
    task = outcomes.NewAction("task", "Tell them", people.chair, date(2031, 5, 1))
    action = trial.do(outcomes.set_action, people.chair, action=task)
    with refused("not-yours", "Only a party"):
        file_appeal(trial, trial.jurors[0])

    appeal = file_appeal(trial, people.skeptic)
    with refused("held", "stayed every action"):
        trial.do(outcomes.complete_action, people.chair, action=action.key, report="")
    wait(clock, hours=71)
    clock.forward(hours=2)
    with refused("held"):
        pay(trial, steward)
    assert trial.outcome.state == "provisional"

    periodic_jobs.run_once()
    hear(appeal, "uphold", "void", "remand")
    pay(trial, steward)

    assert [(o.state, o.on_appeal) for o in trial.arena.outcomes.all()] == [
        ("superseded", ""),
        ("final", "Upheld on appeal."),
    ]
    assert wallet(people.theorist) == 100_000 and findings() == []


def test_there_is_one_level(senate, people):
    trial = Trial(people).decide()
    appeal = hear(file_appeal(trial, people.skeptic), *["uphold"] * 3)

    with refused("one-level"):
        file_appeal(trial, people.skeptic)
    with refused("one-level"):
        appeals.appeal_outcome(
            actor=people.skeptic, arena=appeal.arena, filing=appeals.Filing("conflict", "Again.")
        )


def test_the_panel_leaves_out_whoever_decided_or_has_a_tie_and_replaces_the_recused(people, clock):
    senate = Senate(people, size=6)
    judge, tied, *free = senate.members
    declare_interest(actor=tied, kind="relationship", details="Married", member=people.skeptic)
    trial = Trial(people, seats={"evidence_master": [judge]}).decide()

    hearing = file_appeal(trial, people.skeptic).arena
    assert roll(hearing, "panellist") == free[:3]
    conflicts.disclose(actor=free[0], arena=hearing, disclosure=Disclosure(steps_aside=True))
    assert roll(hearing, "panellist") == free[1:]


@pytest.mark.postgres
def test_modifying_lessens_the_payout_and_voiding_cancels_it(senate, people, steward, clock):
    lessened, voided = (Trial(people, stakes=PRIZE).decide() for _ in range(2))

    hear(file_appeal(lessened, people.skeptic), "modify", "modify", "uphold", share=40)
    hear(file_appeal(voided, people.skeptic), *["void"] * 3)
    wait(clock, hours=72)
    pay(lessened, steward)

    assert voided.outcome.state == "void" and voided.arena.payouts.get().state == "cancelled"
    assert (wallet(people.theorist), books.balance("treasury")) == (40_000, 4_960_000)


def test_a_remand_reopens_judging(senate, people, steward, clock):
    trial = Trial(people, stakes=PRIZE).decide()

    hear(file_appeal(trial, people.skeptic), *["remand"] * 3)
    assert trial.phase == "verdicts" and trial.outcome.state == "superseded"
    for juror in trial.jurors:
        trial.vote(juror, "not_proven", "not_proven")
    wait(clock, hours=72)
    pay(trial, steward)

    assert [o.decision for o in trial.arena.outcomes.all()] == [
        "Proven: all 2",
        "Not proven: all 2",
    ]
    assert (wallet(people.theorist), wallet(people.skeptic)) == (0, 100_000) and findings() == []


def test_a_late_appeal_is_refused_with_its_deadline_unless_leave_is_granted(senate, people, clock):
    trial, ombudsperson = Trial(people).decide(), officer(people, "ombudsperson")
    wait(clock, hours=73)
    with refused("late", "ended on Thu 6 Mar 2031, 09:00 UTC"):
        file_appeal(trial, people.skeptic)

    appeal = file_appeal(trial, people.skeptic, asks_leave=True)
    assert open_holds(trial) == []
    with refused("not-presiding"):
        appeals.rule_on_leave(actor=people.chair, appeal=appeal, grant=True, reason="Ill.")
    appeals.rule_on_leave(actor=ombudsperson, appeal=appeal, grant=True, reason="Ill.")

    assert open_holds(trial) == ["appeal"] and hear(appeal, *["uphold"] * 3).state == "decided"


@pytest.mark.postgres
@pytest.mark.parametrize(("ruling", "left"), [("uphold", 5_000), ("void", 10_000)])
def test_a_deposit_is_forfeited_or_returned_through_the_books(
    senate, people, steward, ruling, left
):
    senate.carry("policy", {"name": "deposit", "values": {"appeal_tokens": 5}})
    trial = Trial(people).decide()
    with refused("insufficient", "holds 0 tokens, and 5 are needed"):
        file_appeal(trial, people.skeptic)
    grant = senate.carry("payout", {"person": people.skeptic.pk, "tokens": 10})
    treasury.release(actor=steward, payout=grant.arena.payouts.get())

    hear(file_appeal(trial, people.skeptic), *[ruling] * 3)

    assert wallet(people.skeptic) == left and books.balance("treasury") == 5_000_000 - left


def test_a_steward_who_was_party_or_judge_cannot_release(senate, people, clock):
    trial = Trial(people, stakes=PRIZE).decide()
    wait(clock, hours=72)

    for involved in (people.theorist, trial.jurors[0]):
        with refused("not-presiding", "no part in it"):
            pay(trial, officer(people, "wallet-steward", holder=involved))


def test_real_money_is_recorded_and_never_moved(senate, people, steward, signed_in):
    form = {
        "person": people.chair.pk,
        "amount": "500 EUR",
        "reference": "INV-7",
        "memo": "A prize.",
    }
    signed_in(steward).post("/senate/treasury/outside/", form)

    assert "already recorded" in words(signed_in(steward).post("/senate/treasury/outside/", form))
    assert "500 EUR" in words(signed_in(people.chair).get("/wallet/")) and wallet(people.chair) == 0


def test_a_suspended_steward_records_no_real_money(people, steward):
    steward.suspended_until = timezone.now() + timedelta(days=1)
    payment = {"person": people.chair, "amount": "5 EUR", "reference": "INV-8", "memo": "A prize."}

    with refused("suspended"):
        treasury.record_outside_payment(actor=steward, **payment)


def test_a_moderator_turns_a_stuck_dispute_into_a_proposal_or_an_arena(people, moderator, clock):
    mechanisms.set_policy(actor=people.administrator, name="dispute", values={"spread_limit": 20})
    senate = Senate(people)
    first, second = (Trial(people, items=["One", "Two"]).decide(1, 5, 5) for _ in range(2))
    with refused("not-presiding"):
        first.do(escalation.dispute_to_senate, people.chair, reason="Stuck.")

    senate.vote(first.do(escalation.dispute_to_senate, moderator, reason="Stuck."), *["yes"] * 5)
    about = {"mechanism": installed.mechanism("debate"), "question": "The scores are sound"}
    opened = second.do(escalation.dispute_to_arena, moderator, **about)

    assert open_holds(first) == [] and open_holds(second) == ["dispute"] * 2
    assert (opened.proposer, opened.referral.hold.arena) == (moderator, second.arena)


def gate(people, transition, **checks):
    values = {"name": "bar", "transition": transition, "checks": checks}
    proposals.define_gate(actor=people.administrator, values=values)


def test_a_gate_blocks_the_opening_says_what_is_missing_and_keeps_the_run(people, clock, client):
    gate(people, "opening", judges=4, citations=1)
    trial = Trial(people, opened=False)
    token = issue_token(
        actor=people.chair, account=people.chair, label="Test", scopes=["manage", "read"]
    )
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": "once"}

    with refused("gate", "Judges: it has 3, and needs 4."):
        trial.open()
    reply = client.post(
        f"/api/v1/arenas/{trial.arena.pk}/open",
        {},
        content_type="application/json",
        headers=headers,
    )
    assert "Sources cited: it has 0, and needs 1." in reply.json()["message"]
    gate(people, "opening", judges=3)

    assert trial.open().phase == "openings"
    history = client.get("/api/v1/senate/gates/history", headers=headers).json()["items"]
    assert [(run["gate"]["version"], run["result"]) for run in history] == [
        (2, "passed"),
        (1, "failed"),
        (1, "failed"),
    ]


def test_a_gate_holds_an_outcome_until_the_senate_waives_it(people, clock):
    gate(people, "outcome", composite=70)
    senate, trial = Senate(people), Trial(people).decide(3, 3, 3)
    wait(clock, hours=72)
    assert "it has 60, and needs 70" in trial.arena.holds.get().reason
    assert trial.outcome.state == "provisional"

    senate.carry("waiver", {"name": "bar", "arena": trial.arena.pk})

    assert open_holds(trial) == [] and trial.outcome.state == "final"
    assert [run.result for run in GateRun.objects.all()] == ["waived", "failed"]


def test_a_gate_stands_before_a_payout(people, steward, clock):
    gate(people, "payout", citations=3)
    Senate(people)
    trial = Trial(people, stakes=PRIZE).decide()
    wait(clock, hours=72)

    with refused("gate", "needs 3"):
        pay(trial, steward)
    assert GateRun.objects.count() == 1 and wallet(people.theorist) == 0


def test_the_books_refuse_an_overdraft_a_repeat_and_an_edit(senate):
    move = ("once", Transfer.Kind.RESERVATION, "treasury")
    with refused("insufficient"):
        books.move(*move, {"escrow:a": 5_000_001}, "", None)
    books.move(*move, {"escrow:a": 1}, "", None)
    with refused("already-posted"):
        books.move(*move, {"escrow:a": 1}, "", None)
    with pytest.raises(IntegrityError), transaction.atomic():
        Entry.objects.update(amount=0)

    Account.objects.filter(name="treasury").update(balance=1)
    assert books.findings() == ["The balance of treasury is not the sum of its entries."]


@pytest.mark.parametrize("seed", range(3))
def test_random_transfers_always_balance(db, seed):
    random, names = Random(seed), ["issued", "treasury", "wallet:1", "wallet:2", "escrow:a"]
    for _ in range(80):
        to = {name: random.randint(-1, 900) for name in random.sample(names, random.randint(1, 3))}
        with suppress(Refusal):
            books.move(
                str(random.randrange(60)), Transfer.Kind.ISSUE, random.choice(names), to, "", None
            )
        balances = dict(Account.objects.values_list("name", "balance"))
        assert sum(balances.values()) == 0
        assert all(balance >= 0 for name, balance in balances.items() if name != "issued")

    assert Transfer.objects.count() > 5 and books.findings() == []


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_no_order_of_events_pays_twice_or_under_a_hold(senate, people, steward, clerk, clock, seed):
    random, ombudsperson = Random(seed), officer(people, "ombudsperson")
    trial = Trial(people, jury=5, stakes=HIGH if seed % 2 else PRIZE).decide()

    def release():
        for payout in trial.arena.payouts.all():
            before = open_holds(trial)
            with suppress(Refusal):
                treasury.release(actor=steward, payout=payout)
                assert before == [] and trial.outcome.state == "final"

    def hear_one(*choices):
        for appeal in Appeal.objects.filter(state="late"):
            appeals.rule_on_leave(actor=ombudsperson, appeal=appeal, grant=True, reason="So.")
        for appeal in Appeal.objects.filter(state="open")[:1]:
            hear(appeal, *choices)

    def put_right():
        for hold in trial.arena.holds.filter(kind="recusal", released_at=None):
            trial.do(outcomes.recount, clerk, hold=hold.key, reason="So.")
        for turn in trial.stage.turns.filter(state="open", item=1) if trial.stage else []:
            trial.vote(turn.seat.holder, "proven", "proven")

    def approve():
        if "senate" in open_holds(trial):
            trial.do(escalation.ask_again, people.theorist)
        for proposal in Proposal.objects.filter(state="open"):
            senate.vote(proposal, *["yes"] * 5)

    recusable = trial.jurors[:2]
    steps = [
        lambda: wait(clock, hours=random.choice([1, 40, 80])),
        lambda: file_appeal(
            trial, random.choice([people.theorist, people.skeptic]), asks_leave=True
        ),
        lambda: hear_one(*[random.choice(["uphold", "modify", "remand"])] * 3),
        lambda: trial.disclose(random.choice(recusable), steps_aside=True),
        put_right,
        approve,
    ]
    # At the end everything is put right, so that most runs do reach a payment.
    ending = [lambda: hear_one(*["uphold"] * 3)] * 3 + [
        put_right,
        approve,
        lambda: wait(clock, hours=80),
        approve,
    ]
    for step in [*random.choices(steps, k=12), *ending]:
        with suppress(Refusal):
            step()
        release()

    paid = Transfer.objects.filter(kind="payout").count()
    assert paid == (0 if trial.outcome.decision == "No decision" else 1)
    assert wallet(people.theorist) <= trial.arena.terms.stakes.payout_tokens * 1000
    assert findings() == []


def test_a_senator_can_resign(senate):
    membership.resign(actor=senate.members[0])

    assert roll(senate.open().arena) == senate.members[1:]
