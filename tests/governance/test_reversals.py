"""What has been decided stays decided, and what has gone takes its business with it."""

from decimal import Decimal

import pytest
from django.utils import timezone

from arena.base import periodic_jobs
from arena.ledger import amounts
from arena.process.actions import comments, conflicts
from arena.process.actions.seating import Disclosure
from arena.setup.actions import mechanisms
from arena.spec import Stakes
from governance.actions import escalation, moderation, proposals, treasury, voting
from governance.models import Proposal
from tests.cast import Review, Trial, officer, refused, words
from tests.governance.senate import Senate, file_appeal, findings, hear, roll

PRIZE, HIGH = Stakes(payout_tokens=100), Stakes(payout_tokens=2000)


def step_aside(person, arena):
    conflicts.disclose(actor=person, arena=arena, disclosure=Disclosure(steps_aside=True))


def holds(running):
    return [hold.kind for hold in running.arena.holds.filter(released_at=None)]


def swept(row):
    periodic_jobs.run_once()
    row.refresh_from_db()
    return row


@pytest.mark.parametrize("secret", [False, True])
def test_a_recusal_after_the_count_changes_nothing(senate, secret):
    proposal = senate.vote(senate.open(secret=secret), "yes", "yes", "yes", "no", "no")

    step_aside(senate.members[0], proposal.arena)

    arena = swept(proposal).arena
    assert (proposal.state, arena.status, arena.outcomes.count()) == ("approved", "decided", 1)
    assert not arena.holds.exists() and findings() == []


def test_a_panel_is_not_named_when_the_case_had_blind_seats(senate, people, signed_in):
    review = Review(people, seats={"reviewer": [people.skeptic, senate.members[1]]})
    review.reviewers = [people.skeptic, senate.members[1]]
    review.play_to("decision").rule("reject")

    appeal = hear(file_appeal(review, people.theorist), *["uphold"] * 3)

    page = words(signed_in(people.theorist).get(appeal.arena.get_absolute_url()))
    assert "The appellant lost" in page and "Test Senator" not in page


def test_an_appeal_ends_with_the_outcome_that_it_was_against(senate, people):
    trial = Trial(people, stakes=PRIZE).decide()
    first, second = (file_appeal(trial, party) for party in (people.skeptic, people.theorist))
    hear(first, *["remand"] * 3)
    for juror in trial.jurors:
        trial.vote(juror, "not_proven", "not_proven")

    hear(second, *["void"] * 3)

    assert trial.outcome.state == "provisional" and holds(trial) == []


def test_an_appeal_against_a_voided_outcome_ends_by_itself(people, clock):
    senate, trial = Senate(people, size=8), Trial(people, stakes=HIGH).decide()
    appeal = file_appeal(trial, people.skeptic)

    vote = senate.vote(Proposal.objects.get(), *[None] * 3, *["no"] * 5).arena
    clock.forward(seconds=(vote.due_at - timezone.now()).total_seconds())
    periodic_jobs.run_once()

    assert (swept(appeal).state, appeal.arena.status) == ("withdrawn", "withdrawn")


def test_an_appeal_waits_when_its_whole_panel_is_recused(people, clock):
    senate, trial = Senate(people, size=3), Trial(people).decide()
    appeal = file_appeal(trial, people.skeptic)

    for senator in senate.members:
        step_aside(senator, appeal.arena)

    assert swept(appeal).note == "It needs 3 more senators with no part in it."
    assert holds(trial) == ["appeal"] and appeal.statement == "The rules were not followed."


def test_a_new_senate_takes_over_from_the_administrator(people, clock):
    trial = Trial(people, stakes=HIGH).decide()
    proposal, appeal = Proposal.objects.get(), file_appeal(trial, people.skeptic)
    old, senate = proposal.arena, Senate(people)

    assert roll(swept(proposal).arena) == senate.members and not proposal.by_administrator
    assert roll(swept(appeal).arena, "panellist") == senate.members[:3]
    with refused("closed", "withdrawn"):
        voting.cast(actor=people.administrator, arena=old, ballot={"choice": "no"})


def test_scores_that_the_senate_will_not_let_stand_are_judged_again(people, moderator, clock):
    mechanisms.set_policy(actor=people.administrator, name="dispute", values={"spread_limit": 20})
    senate, trial = Senate(people), Trial(people, stakes=PRIZE).decide(1, 5, 5)

    senate.vote(trial.do(escalation.dispute_to_senate, moderator, reason="Stuck."), *["no"] * 5)

    assert trial.phase == "verdicts" and trial.arena.payouts.get().state == "cancelled"
    for juror in trial.jurors:
        trial.vote(juror, "proven", "proven", score=4)
    assert holds(trial) == []


def test_nobody_can_propose_a_held_outcome_and_its_people_can_watch_the_vote(
    senate, people, signed_in
):
    trial = Trial(people, stakes=HIGH, audience="invited").decide()
    vote = Proposal.objects.get().arena.get_absolute_url()

    with refused("invalid", "cannot be proposed"):
        senate.propose("outcome", {"arena": trial.arena.pk})
    assert signed_in(people.skeptic).get(vote).status_code == 200
    assert signed_in(people.outsider).get(vote).status_code == 404


def test_a_declined_payout_stays_declined_and_no_panellist_releases_one(senate, people, steward):
    declined, heard = (Trial(people, stakes=PRIZE).decide() for _ in range(2))
    treasury.decline(actor=steward, payout=declined.arena.payouts.get(), reason="Fraud.")
    hear(file_appeal(declined, people.skeptic), *["uphold"] * 3)
    appeal = hear(file_appeal(heard, people.skeptic), *["uphold"] * 3)
    panellist = officer(people, "wallet-steward", holder=roll(appeal.arena, "panellist")[0])

    assert [payout.state for payout in declined.arena.payouts.all()] == ["cancelled"]
    with refused("own-case", "You ruled on its appeal"):
        treasury.release(actor=panellist, payout=heard.arena.payouts.get(state="proposed"))


def test_a_moderator_cannot_suspend_a_senator(senate, people, moderator):
    trial = Trial(people, seats={"proponent": [senate.members[0]]})
    said = trial.do(comments.comment, senate.members[0], kind="discussion", text="Rude.").key
    report = trial.do(moderation.report, moderator, said=said, reason="Rude.")

    with refused("senate", "Only the Senate can suspend a senator"):
        moderation.decide(actor=moderator, report=report, action="suspension", reason="So.", days=9)


def test_a_moderator_withholds_the_words_of_a_proposal(senate, people, moderator, signed_in):
    proposal = senate.propose(title="An insult", public=True)
    address = proposal.get_absolute_url()

    signed_in(moderator).post(f"{address}strike/", {"reason": "Abuse."})

    public = words(signed_in(None).get("/senate/")) + words(signed_in(None).get(address))
    assert "An insult" not in public and "Abuse." in public
    assert "An insult" in words(signed_in(people.outsider).get(address))


def test_retiring_a_gate_releases_what_it_held(people, clock):
    def define(**checks):
        values = {"name": "bar", "transition": "outcome", "checks": checks}
        proposals.define_gate(actor=people.administrator, values=values)

    define(judges=9)
    trial = Trial(people).decide()
    assert holds(trial) == ["gate"]

    define()

    assert holds(trial) == []


def test_an_amount_too_small_to_write_is_refused():
    with refused("invalid", "thousandths"):
        amounts.thousandths(Decimal("1e-999999999"))


def test_whoever_may_vote_may_open_what_they_vote_on(senate, people, signed_in):
    trial = Trial(people, stakes=HIGH, audience="invited", question="A private charge")
    senator = signed_in(senate.members[0])
    assert senator.get(trial.url()).status_code == 404

    trial.decide()

    assert b"A private charge" in senator.get(trial.url()).content
