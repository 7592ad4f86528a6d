import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.base import periodic_jobs
from arena.process.actions import answering, comments
from arena.process.actions.seating import Occupant
from arena.records.database import findings
from arena.setup.actions import seats
from arena.spec import Stakes
from tests.cast import Trial, cite, refused, words

PROVEN, NOT, ABSTAIN = "proven", "not_proven", "abstain"


@pytest.fixture
def trial(people, clock):
    return Trial(people, audience="public")


def offer_two(trial, people):
    """Exhibit A is item 3, from the proponent. Exhibit B is item 4, and has a file."""
    trial.play_to("exhibits")
    trial.exhibit(people.theorist, "The notebook", citations=[cite("pmid:1")])
    file = SimpleUploadedFile("page.html", b"<script>alert(1)</script>")
    upload = answering.upload(actor=people.skeptic, arena=trial.arena, file=file)
    rumour = trial.exhibit(
        people.skeptic, "A rumour", file=upload.digest, citations=[cite("pmid:2")]
    )
    trial.advance()
    return trial.url(f"files/{rumour.key}/file/")


def test_openings_are_sealed_until_both_are_in(trial, people, signed_in):
    trial.answer(people.theorist, "openings", statement="We will show it.")
    for person in (people.skeptic, people.chair):
        assert "We will show it." not in words(signed_in(person).get(trial.url()))
    trial.answer(people.skeptic, "openings", statement="You will not.")
    assert "We will show it." in words(signed_in(people.skeptic).get(trial.url()))


def test_jurors_see_and_cite_admitted_exhibits_only(trial, people, signed_in):
    download = offer_two(trial, people)
    juror = signed_in(trial.jurors[0])
    assert "The notebook" not in words(juror.get(trial.url()))
    trial.submit(people.theorist, "objections", {4: {"objection": "Hearsay."}})
    with refused("invalid", "do not match the items"):
        trial.submit(people.skeptic, "objections", {4: {"objection": "My own."}})
    trial.advance()
    rulings = {
        3: {"ruling": "admit", "reason": "Fine."},
        4: {"ruling": "reject", "reason": "Gossip."},
    }
    trial.submit(people.expert, "admissibility", rulings)

    for client in (juror, signed_in(None)):
        page = words(client.get(trial.url()))
        assert "The notebook" in page and "Exhibit A: admitted. Exhibit B: rejected." in page
        assert not any(hidden in page for hidden in ("A rumour", "Hearsay", "Gossip", "PMID 2"))
        assert client.get(download).status_code == 404
    file = signed_in(people.theorist).get(download)
    assert file["Content-Type"] == "application/octet-stream"
    assert file["Content-Disposition"] == 'attachment; filename="page.html"'
    assert b"".join(file.streaming_content) == b"<script>alert(1)</script>"

    trial.play_to("verdicts")
    for relied_on in ({"exhibits": [4]}, {"citations": [cite("pmid:2")]}):
        with refused("invalid", "only"):
            trial.vote(trial.jurors[0], PROVEN, PROVEN, **relied_on)
    trial.vote(trial.jurors[0], PROVEN, PROVEN, exhibits=[3], citations=[cite("pmid:1")])


def test_an_exhibit_that_is_not_ruled_on_is_admitted_only_if_unopposed(trial, people):
    offer_two(trial, people)
    trial.submit(people.theorist, "objections", {4: {"objection": "Hearsay."}})
    trial.submit(people.skeptic, "objections", {3: {}})
    trial.advance()
    assert [item.state for item in trial.arena.items.all()][2:] == ["admitted", "rejected"]


def test_with_no_evidence_master_the_presiding_officer_rules(people, clock):
    trial = Trial(people, seats={"evidence_master": []})
    offer_two(trial, people)
    trial.play_to("admissibility")
    assert {turn.seat.holder for turn in trial.stage.turns.all()} == {people.chair}


def test_nobody_attaches_a_file_that_someone_else_uploaded(trial, people):
    trial.play_to("exhibits")
    file = SimpleUploadedFile("a.txt", b"mine")
    upload = answering.upload(actor=people.theorist, arena=trial.arena, file=file)
    with refused("invalid", "You have not uploaded that file"):
        trial.exhibit(people.skeptic, "Borrowed", file=upload.digest)
    with refused("no-uploads"):
        answering.upload(actor=people.spectator, arena=trial.arena, file=file)
    with refused("invalid", "empty"):
        answering.upload(
            actor=people.theorist, arena=trial.arena, file=SimpleUploadedFile("b", b"")
        )


def test_cross_examination_is_capped_and_a_repeat_costs_nothing(trial, people, clock):
    trial.play_to("cross_examination")
    for question in ("One?", "One?", "Two?", "Three?"):
        trial.answer(people.theorist, "cross_examination", question=question)
    with refused("already-submitted"):
        trial.answer(people.theorist, "cross_examination", question="Four?")
    trial.answer(people.skeptic, "cross_examination", question="Only this?")
    clock.forward(hours=48)
    periodic_jobs.run_once()
    assert trial.turn_states("cross_examination") == ["submitted", "submitted"]


@pytest.mark.parametrize(
    ("votes", "sanction", "finding", "working"),
    [
        ([PROVEN, PROVEN, NOT], False, "Proven", "needed 2 of 3: a majority."),
        ([PROVEN, PROVEN, NOT, NOT], False, "Not proven", "A tie is “not proven”."),
        ([PROVEN, PROVEN, NOT, ABSTAIN], False, "Proven", "needed 2 of 3"),
        ([PROVEN, PROVEN, NOT], True, "Proven", "needed 2 of 3: two thirds"),
        ([PROVEN] * 3 + [NOT] * 2, True, "Not proven", "needed 4 of 5: two thirds"),
        ([PROVEN, PROVEN, ABSTAIN], False, "Proven", "needed 2 of 2: a majority. Left out: 1"),
        ([ABSTAIN] * 3, True, "Not proven", "Left out: 3 who abstained."),
    ],
)
def test_a_charge_needs_a_majority_or_two_thirds(people, clock, votes, sanction, finding, working):
    trial = Trial(people, jury=len(votes), items=["One charge"], stakes=Stakes(sanction=sanction))
    trial.play_to("verdicts")
    for juror, vote in zip(trial.jurors, votes, strict=True):
        trial.vote(juror, vote)
    [judged] = trial.figures("verdicts")["items"]
    assert (judged["finding"], trial.outcome.decision) == (finding, finding)
    assert working in judged["count"]


def test_the_outcome_shows_dissent_spread_agreement_and_who_was_pivotal(trial, people, signed_in):
    trial.play_to("verdicts")
    trial.vote(trial.jurors[0], PROVEN, NOT, score=5)
    assert "As argued" not in words(signed_in(trial.jurors[1]).get(trial.url()))
    trial.vote(trial.jurors[1], PROVEN, NOT, score=4)
    trial.vote(trial.jurors[2], NOT, NOT, score=1, reasons="I doubt it.", dissent="Too hasty.")
    page = words(signed_in(None).get(trial.url()))
    assert "Decided Proven: 1 · Not proven: 1" in page
    assert f"Dissent: {trial.jurors[2].name} I doubt it. Too hasty." in page
    assert all(f"{juror.name} As argued." in page for juror in trial.jurors[:2])
    assert "is 66.7. The spread between the highest and lowest is 80." in page
    # Votes of (P, P, N) and (N, N, N): 1 - 5 × 2 / 16.
    assert "(Krippendorff’s α) is 0.38" in page
    assert "It depends on 2 judges of the 3" in page
    assert findings(trial.arena) == []


def test_with_too_few_scorecards_an_alternate_sits_and_then_there_is_no_decision(people, clock):
    for alternate_answers, decision in ((True, "Proven: all 2"), (False, "No decision")):
        trial = Trial(people, alternates=1).play_to("verdicts")
        with refused("out-of-turn"):
            trial.vote(trial.alternates[0], PROVEN, PROVEN)
        for juror in trial.jurors[:2]:
            trial.vote(juror, PROVEN, PROVEN)
        clock.forward(hours=72)
        periodic_jobs.run_once()
        assert trial.phase == "verdicts" and "promoted" in trial.kinds()
        if alternate_answers:
            trial.vote(trial.alternates[0], PROVEN, PROVEN)
        clock.forward(hours=72)
        periodic_jobs.run_once()
        assert trial.outcome.decision == decision


def test_a_ruling_stands_in_the_transcript_and_only_an_officer_makes_one(trial, people, signed_in):
    with refused("not-presiding"):
        comments.comment(actor=people.theorist, arena=trial.arena, kind="ruling", text="Mine.")
    signed_in(people.chair).post(trial.url("do/ruling/"), {"text": "Keep to the charges."})
    assert "Procedural ruling Keep to the charges." in words(signed_in(None).get(trial.url()))


def test_a_charge_that_is_short_of_scorecards_leaves_the_others_standing(trial):
    trial.play_to("verdicts")
    for juror in trial.jurors[:2]:
        trial.vote(juror, PROVEN, PROVEN)
    card = {"verdict": PROVEN, "reasons": "So.", "scores": trial.scores(3), "confidence": 3}
    trial.submit(trial.jurors[2], "verdicts", {1: card})
    trial.advance()
    assert trial.outcome.decision == "Proven: 1 · No decision: 1"
    assert trial.figures("verdicts")["items"][1]["count"] == "2 valid scorecards; 3 needed."


def test_a_removed_jurors_sealed_card_is_struck_and_their_replacement_judges(trial, people, client):
    trial.play_to("verdicts").vote(trial.jurors[0], PROVEN, PROVEN, reasons="Bought.")
    swap = {"seat": trial.seat("juror").key, "occupant": Occupant(people.outsider)}
    with refused("invalid", "will not count"):
        seats.swap_seat(actor=people.chair, arena=trial.arena, **swap)
    seats.swap_seat(actor=people.chair, arena=trial.arena, reason="Bribed.", **swap)
    trial.accept(trial.arena.seats.get(holder=people.outsider))
    for juror, vote in zip([people.outsider, *trial.jurors[1:]], [NOT, NOT, PROVEN], strict=True):
        trial.vote(juror, vote, vote)
    assert (trial.outcome.decision, findings(trial.arena)) == ("Not proven: all 2", [])
    assert (
        b"Bought."
        not in client.get(trial.url()).content + client.get(trial.url("export.json")).content
    )


def test_a_conflict_declared_after_judging_holds_the_outcome(trial):
    trial.play_to("verdicts").vote(trial.jurors[0], PROVEN, PROVEN)
    trial.disclose(trial.jurors[0], "We are married.")
    for juror in trial.jurors[1:]:
        trial.vote(juror, PROVEN, PROVEN)
    assert [hold.kind for hold in trial.arena.holds.all()] == ["conflict"]


def test_someone_who_could_read_the_exhibits_cannot_return_as_a_juror(trial, people):
    seats.leave_seat(actor=people.expert, arena=trial.arena, seat=trial.seat("evidence_master").key)
    with refused("seen", "Evidence master"):
        seats.add_seat(
            actor=people.chair, arena=trial.arena, role="juror", occupant=Occupant(people.expert)
        )


def test_a_file_that_has_gone_from_the_server_is_reported(trial, people, signed_in, settings):
    download = offer_two(trial, people)
    shutil.rmtree(settings.MEDIA_ROOT)
    assert "missing from the server" in words(signed_in(people.theorist).get(download))
    assert "is missing or was altered" in findings(trial.arena)[0]
