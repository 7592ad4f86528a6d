"""Nobody hears an appeal against what they have decided."""

from governance.actions import voting
from governance.models import Proposal
from tests.cast import Trial, refused, words
from tests.governance.senate import file_appeal, findings, hear, roll
from tests.governance.test_appeals import HIGH


def test_senators_who_voted_on_the_hold_are_passed_over(senate, people, clock):
    trial = Trial(people, stakes=HIGH).decide()
    senate.vote(Proposal.objects.get(), "yes", "no")

    hearing = file_appeal(trial, people.skeptic).arena

    assert roll(hearing, "panellist") == senate.members[2:] and hearing.terms.notice == ""


def test_once_the_whole_senate_has_released_it_an_administrator_hears_it(
    senate, people, clock, signed_in
):
    trial = Trial(people, stakes=HIGH).decide()
    senate.vote(Proposal.objects.get(), *["yes"] * 5)

    appeal = file_appeal(trial, people.skeptic)

    assert roll(appeal.arena, "panellist") == [people.administrator]
    page = signed_in(people.skeptic).get(appeal.get_absolute_url(), follow=True)
    assert "cannot hear its appeal" in words(page)
    hear(appeal, "void")
    assert trial.outcome.state == "void" and findings() == []


def test_with_nobody_free_the_appeal_says_whom_it_needs(senate, people, clock):
    trial = Trial(people, stakes=HIGH, seats={"evidence_master": [people.administrator]}).decide()
    senate.vote(Proposal.objects.get(), *["yes"] * 5)

    appeal = file_appeal(trial, people.skeptic)

    assert appeal.note == "It needs a senator, or an administrator with no part in it."


def test_whoever_is_hearing_the_appeal_votes_on_the_hold_only_afterwards(
    senate, people, clock, signed_in
):
    trial = Trial(people, stakes=HIGH).decide()
    appeal, proposal = file_appeal(trial, people.skeptic), Proposal.objects.get()
    sitting = senate.members[0]

    with refused("own-case", "hearing an appeal"):
        voting.cast(actor=sitting, arena=proposal.arena, ballot={"choice": "yes"})
    assert "hearing an appeal" in words(signed_in(sitting).get(proposal.arena.get_absolute_url()))
    hear(appeal, *["uphold"] * 3)

    assert senate.vote(proposal, *["yes"] * 5).state == "approved"
