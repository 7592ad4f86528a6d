"""Only an outcome that stands has actions, holds or a prize, and people are told how it is."""

import re
from datetime import date

import pytest

from arena.base import periodic_jobs
from arena.ledger import books
from arena.ledger.models import Transfer
from arena.officers.queries.docket import docket
from arena.process.actions import outcomes
from arena.reading.waiting import waiting_on
from governance.actions import appeals, moderation
from governance.actions.appeals import Filing
from governance.models import Proposal, Sanction
from tests.cast import Debate, Review, Trial, officer, refused, words
from tests.governance.senate import file_appeal, findings, hear, roll
from tests.governance.test_appeals import HIGH, PRIZE, open_holds, pay, wait, wallet

pytestmark = pytest.mark.usefixtures("clock")
TITLE = "Register the accepted protocol"


def with_an_action(running, owner, **more):
    action = outcomes.NewAction("task", TITLE, owner, date(2031, 5, 1), **more)
    return running.do(outcomes.set_action, running.people.chair, action=action)


def is_awaited(person):
    return f"Action: {TITLE}" in [duty.what for duty in waiting_on(person)]


def told(person):
    return [notice.text for notice in person.notices.all()]


def test_an_action_does_not_outlive_the_outcome_that_a_remand_reversed(
    senate, people, clerk, signed_in
):
    review = Review(people).play_to("decision")
    review.rule("accept")
    action = with_an_action(review, people.theorist)
    assert is_awaited(people.theorist)

    appeal = file_appeal(review, people.theorist)
    assert not is_awaited(people.theorist)
    assert not any(TITLE in row.what for row in docket(clerk))
    hear(appeal, *["remand"] * 3)
    page = words(signed_in(people.chair).get(review.url()))
    assert "is being judged again" in page and "It supersedes" not in page
    review.rule("reject")

    assert not is_awaited(people.theorist)
    with refused("lapsed"):
        review.do(outcomes.complete_action, people.theorist, action=action.key, report="")
    page = words(signed_in(people.theorist).get(review.url()))
    assert "It supersedes: Accept." in page and "Mark it done" not in page and findings() == []
    assert with_an_action(review, people.theorist) != action and is_awaited(people.theorist)


def test_an_action_comes_back_when_the_appeal_is_lost_and_its_loser_is_told_so(senate, people):
    trial = Trial(people).decide()
    with_an_action(trial, people.expert)

    appeal = hear(file_appeal(trial, people.skeptic), *["uphold"] * 3)

    lost = people.skeptic.notices.get(kind="appeal")
    assert lost.text == f"You lost your appeal: the outcome of arena {trial.arena.pk} stands"
    assert lost.path == appeal.get_absolute_url() and is_awaited(people.expert)
    assert "The appeal is over, and the outcome stands" in told(people.theorist)
    assert "Your turn: Filing" not in told(people.skeptic)


def test_an_irreversible_action_waits_on_nobody_until_it_can_be_done(people, clock):
    with_an_action(Trial(people).decide(), people.expert, irreversible=True)
    assert not is_awaited(people.expert)
    wait(clock, hours=73)
    assert is_awaited(people.expert)


@pytest.mark.parametrize("ruling", ["void", "remand"])
def test_an_outcome_that_has_gone_has_no_hold_payout_or_vote(senate, people, ruling):
    trial = Trial(people, stakes=HIGH).decide()

    hear(file_appeal(trial, people.skeptic), *[ruling] * 3)

    assert open_holds(trial) == [] and Proposal.objects.get().state == "withdrawn"
    assert [payout.state for payout in trial.arena.payouts.all()] == ["cancelled"]
    assert findings() == []


def test_a_prize_is_taken_back_when_its_outcome_is_voided_and_what_was_spent_is_owed(
    senate, people, steward, clock, signed_in
):
    trial, winner = Trial(people, stakes=PRIZE).decide(), people.theorist
    wait(clock, hours=73)
    pay(trial, steward)
    theirs, other = books.wallet(winner.pk), books.wallet(people.outsider.pk)
    books.move("spent", Transfer.Kind.TRADE, theirs, {other: 30_000}, "Spent", None)

    trial.do(outcomes.void, people.administrator, reason="The exhibits were forged.")

    assert (wallet(winner), books.balance("treasury")) == (0, 4_970_000)
    assert "You still owe 30 tokens." in told(winner)[0] + told(winner)[1]
    assert "30 tokens are still owed" in words(signed_in(winner).get("/wallet/"))
    books.move("won", Transfer.Kind.TRADE, other, {theirs: 30_000}, "Won", None)
    periodic_jobs.run_once()
    assert (wallet(winner), books.balance("treasury")) == (0, 5_000_000) and findings() == []


@pytest.mark.parametrize(
    ("ruling", "kept"), [("uphold", 100_000), ("modify", 40_000), ("remand", 0)]
)
def test_a_late_appeal_leaves_the_winner_what_now_stands(
    senate, people, steward, clock, ruling, kept
):
    trial, ombudsperson = Trial(people, stakes=PRIZE).decide(), officer(people, "ombudsperson")
    wait(clock, hours=73)
    pay(trial, steward)
    appeal = file_appeal(trial, people.skeptic, asks_leave=True)
    appeals.rule_on_leave(actor=ombudsperson, appeal=appeal, grant=True, reason="So.")

    hear(appeal, *[ruling] * 3, **{"share": 40} if ruling == "modify" else {})
    if ruling == "modify":
        pay(trial, steward)

    assert wallet(people.theorist) == kept == 5_000_000 - books.balance("treasury")
    assert findings() == []


def test_upholding_an_outcome_does_not_recount_it_without_an_erased_vote(
    senate, people, moderator, clerk
):
    trial = Trial(people, items=["Data were invented"]).play_to("verdicts")
    votes = ["proven", "proven", "not_proven"]
    [said], *_ = [trial.vote(who, vote) for who, vote in zip(trial.jurors, votes, strict=True)]
    asking = {"said": said.key, "names": ["verdict"], "reason": "Private."}
    erasure = trial.do(moderation.ask_to_erase, moderator, **asking)
    moderation.answer_erasure(actor=clerk, erasure=erasure, agree=True)

    hear(file_appeal(trial, people.skeptic), *["uphold"] * 3)

    assert [one.decision for one in trial.arena.outcomes.all()] == ["Proven"] * 2
    assert findings() == []


def test_a_score_cannot_be_erased_while_it_has_yet_to_be_counted(people, moderator):
    debate = Debate(people).play_to("synthesizer")
    said = debate.argue("synthesizer")
    with refused("invalid", "Choose from"):
        debate.do(
            moderation.ask_to_erase, moderator, said=said.key, names=["probability"], reason="So."
        )


def test_lifting_a_sanction_ends_its_appeal_and_tells_everyone(senate, people, moderator):
    debate = Debate(people).play_to("theorist")
    said = debate.argue("theorist")
    report = debate.do(moderation.report, people.skeptic, said=said.key, reason="Rude.")
    moderation.decide(actor=moderator, report=report, action="warning", reason="Rude.")
    sanction, filing = Sanction.objects.get(), Filing("proportion", "It was not.")
    appeal = appeals.appeal_sanction(actor=people.theorist, sanction=sanction, filing=filing)

    moderation.lift(actor=moderator, sanction=sanction, reason="On reflection.")

    appeal.refresh_from_db()
    assert (appeal.state, appeal.arena.status) == ("withdrawn", "withdrawn")
    assert "A decision about you was lifted: a warning" in told(people.theorist)
    assert any(text.startswith("Your appeal has ended") for text in told(people.theorist))
    assert all("It was withdrawn" in told(one) for one in roll(appeal.arena, "panellist"))


def test_withdrawing_an_appeal_tells_those_whom_it_had_stayed(senate, people):
    trial = Trial(people).decide()
    with_an_action(trial, people.spectator)

    appeals.withdraw(actor=people.skeptic, appeal=file_appeal(trial, people.skeptic), reason="So.")

    for person in (people.theorist, people.chair, people.spectator):
        assert "An appeal was withdrawn. The outcome is no longer stayed" in told(person)


def test_the_last_voter_is_told_that_it_has_closed_and_the_minutes_name_them(senate, signed_in):
    proposal = senate.vote(senate.open(), *["yes"] * 4)
    last, cast = signed_in(senate.members[-1]), f"/arenas/{proposal.arena_id}/"
    action = re.search(r'hx-post="([^"]+)"', last.get(cast).text)[1]

    reply = words(last.post(action, {"choice": "yes"}, headers={"HX-Request": "true"}))

    assert "voting has closed" in reply and "you can change" not in reply
    for paper in (f"{proposal.get_absolute_url()}minutes.md", f"{cast}report/"):
        shown = words(last.get(paper))
        assert "Test Senator 5" in shown and not re.search(r"Senator:? You\b", shown)


def test_going_back_and_submitting_again_makes_one_proposal(senate, people, signed_in):
    client, form = signed_in(people.outsider), {"title": "We should", "text": "Because."}
    path = "/senate/proposals/new/?kind=resolution"

    first, again = (client.post(path, form | {"request_key": key}).url for key in "ab")
    edited = client.post(path, form | {"request_key": "b", "text": "Another reason."}).url

    assert first == again != edited and Proposal.objects.count() == 2


def test_a_payout_with_no_steward_says_so_to_its_payee_and_the_administrators(
    senate, people, clock
):
    trial = Trial(people, stakes=PRIZE).decide()
    wait(clock, hours=73)

    assert told(people.theorist)[0].startswith("The payout waits for a wallet steward.")
    assert f"Arena {trial.arena.pk} needs a wallet steward" in told(people.administrator)
