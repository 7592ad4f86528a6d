"""A vote is titled by its subject, and is read before it is cast."""

import pytest

from arena.process.actions import answering
from arena.reading.waiting import waiting_on
from arena.spec import Stakes
from governance.actions import proposals
from governance.models import Proposal
from governance.queries.cases import case_on
from tests.cast import Trial, officer, words
from tests.governance.senate import Senate, file_appeal
from tests.process.test_conflicts import recuse

QUESTION = "Were the okapi data invented?"


@pytest.fixture
def senate(people, clock):
    return Senate(people)


def held_trial(people, audience):
    """Two jurors find the one charge proven, and the third does not."""
    terms = {"question": QUESTION, "items": ["Data were invented"], "audience": audience}
    trial = Trial(people, stakes=Stakes(payout_tokens=2000), **terms).play_to("verdicts")
    votes = [("proven", "The logs differ."), ("proven", "No raw file."), ("not_proven", "A typo.")]
    for juror, (verdict, reasons) in zip(trial.jurors, votes, strict=True):
        trial.vote(juror, verdict, reasons=reasons)
    return trial, Proposal.objects.get(about=trial.arena)


def in_order(page, *parts):
    places = [page.index(part) for part in parts]
    return places == sorted(places)


def test_a_public_outcome_gives_its_question_to_its_vote_and_its_appeal(people, senate):
    trial, proposal = held_trial(people, "public")

    appeal = file_appeal(trial, people.skeptic)
    appeal.refresh_from_db()

    assert proposal.arena.question == f"Approve the outcome of “{QUESTION}”"
    assert appeal.arena.question == f"An appeal against the outcome of “{QUESTION}”"


@pytest.mark.parametrize("audience", ["members", "invited"])
def test_any_other_is_sealed_by_number_and_listed_by_subject(people, senate, signed_in, audience):
    trial, proposal = held_trial(people, audience)
    client = signed_in(senate.members[0])

    assert proposal.arena.question == f"Approve the outcome of proceedings {trial.arena.pk}"
    for path in ("/", "/arenas/", "/senate/", "/search/?q=approve"):
        assert f"Approve the outcome of “{QUESTION}”" in words(client.get(path)), path


def test_whoever_is_shut_out_of_it_learns_neither_its_subject_nor_its_case(
    people, senate, signed_in
):
    trial, proposal = held_trial(people, "members")
    recuse(trial, people.outsider, officer(people, "conflict-officer"), people.chair)
    client = signed_in(people.outsider)

    assert case_on(people.outsider, proposal) is None
    for path in ("/arenas/", "/senate/", "/search/?q=approve", proposal.arena.get_absolute_url()):
        page = words(client.get(path))
        assert f"Approve the outcome of proceedings {trial.arena.pk}" in page, path
        assert "okapi" not in page and "The logs differ." not in page, path


def test_the_reasons_and_the_dissent_come_before_the_ballot(people, senate, signed_in):
    _, proposal = held_trial(people, "members")
    client = signed_in(senate.members[0])
    read = (
        "For the outcome Proven: Data were",
        "The logs differ.",
        "Against it",
        "A typo.",
        "Cast my vote",
    )

    for path in ("/senate/", proposal.arena.get_absolute_url()):
        assert in_order(words(client.get(path)), *read), path


def test_a_senator_is_led_to_the_proposal_and_what_was_said_and_then_votes(
    people, senate, signed_in
):
    proposal, senator = senate.propose(text="It would halve the wait."), senate.members[0]
    proposals.sponsor(actor=senator, proposal=proposal)
    proposal.refresh_from_db()
    statement = {None: {"statement": "It would cost too much."}}
    answering.submit(
        actor=people.skeptic, arena=proposal.arena, phase="discussion", given=statement
    )
    proposals.call_the_vote(actor=senator, proposal=proposal)
    client, [duty] = signed_in(senator), waiting_on(senator)

    page, front = words(client.get(duty.address)), words(client.get("/senate/"))

    assert duty.address == proposal.arena.get_absolute_url()
    assert in_order(page, "It would halve the wait.", "It would cost too much.", "Cast my vote")
    assert in_order(front, "It would halve the wait.", "Read what was said", "Cast my vote")
