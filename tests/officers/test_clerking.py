"""A clerk's actions, and what the clock does after downtime."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from arena.base import heartbeat, periodic_jobs
from arena.officers.actions import clerking, offices
from arena.officers.actions.clerking import Deadline, extend_deadlines
from arena.people.models import User
from arena.process.actions import answering, chairing
from arena.process.actions.seating import Occupant
from arena.records import database
from arena.setup.actions import seats
from tests.cast import Debate, Review, Trial, cite, officer, refused, words

pytestmark = pytest.mark.usefixtures("clock")
DAY = timedelta(days=1)


def deadline(running, person=None):
    seat = running.seat_of(person).key if person else ""
    return Deadline(running.arena, running.stage.number, seat)


def extend_page(running, person=None):
    about = deadline(running, person)
    return f"/admin/extend/?row={about.arena.pk}-{about.stage}-{about.seat}"


def test_one_turn_is_extended_and_the_others_lapse(people, clerk, clock):
    trial = Trial(people, jury=4).play_to("verdicts")
    slow = trial.jurors[0]
    extend_deadlines(actor=clerk, deadlines=[deadline(trial, slow)], later=DAY, reason="Ill.")

    clock.forward(hours=73)
    periodic_jobs.run_once()

    assert set(trial.stage.turns.filter(state="open").values_list("seat__holder", flat=True)) == {
        slow.pk
    }
    assert len(trial.vote(slow, "proven", "proven")) == 2


def test_a_preview_gives_the_dates_that_follow_and_changes_nothing(people, clerk):
    review = Review(people).play_to("rebuttal")
    before, events = review.stage.due_at, review.kinds()

    [shown] = extend_deadlines(
        actor=clerk, deadlines=[deadline(review)], later=DAY, reason="Holiday.", preview=True
    )

    assert (shown.before, shown.after) == (before, before + DAY)
    assert shown.following == [
        ("Updated reviews", before + 8 * DAY),
        ("Decision", before + 15 * DAY),
    ]
    assert (review.stage.due_at, review.kinds()) == (before, events)


def test_the_dates_that_follow_are_given_once_for_several_seats(people, clerk):
    debate = Debate(people)
    seats = [deadline(debate, person) for person in (people.theorist, people.skeptic)]

    first, last = extend_deadlines(actor=clerk, deadlines=seats, later=DAY, reason="Holiday.")

    assert first.following == [] and last.following[0][0] == "Theorist"


def test_a_bulk_extension_is_all_or_nothing(people, clerk):
    first, second = Trial(people), Trial(people, question="Another matter entirely")
    wanted, before = [deadline(first), deadline(second)], first.stage.due_at
    second.advance()

    with refused("moved-on", "Another matter entirely"):
        extend_deadlines(actor=clerk, deadlines=wanted, later=DAY, reason="Holiday.")
    assert first.stage.due_at == before

    extend_deadlines(
        actor=clerk, deadlines=[deadline(first), deadline(second)], later=DAY, reason="So."
    )
    assert first.stage.due_at == second.stage.due_at == before + DAY


@pytest.mark.parametrize(
    ("zone", "due_at"),
    [
        ("Asia/Kolkata", datetime(2031, 3, 9, 9, 0, 31, 5, tzinfo=UTC)),
        ("America/New_York", datetime(2031, 3, 10, 9, 0, 31, tzinfo=UTC)),
        # The first of the two half past ones on the night that the clocks go back.
        ("Europe/London", datetime(2031, 10, 26, 0, 30, tzinfo=UTC)),
    ],
)
def test_saving_the_deadline_form_unchanged_moves_nothing(people, clerk, signed_in, zone, due_at):
    trial = Trial(people)
    trial.arena.stages.update(due_at=due_at)
    User.objects.filter(pk=clerk.pk).update(time_zone=zone)
    client = signed_in(clerk)
    shown = client.get(extend_page(trial)).context["form"].initial

    reply = client.post(extend_page(trial), {**shown, "by": "", "reason": "None.", "confirm": ""})

    assert shown["zone"] == zone and "Choose a later time" in words(reply)
    assert trial.stage.due_at == due_at


def test_a_deadline_anywhere_on_earth_says_so_beside_the_viewer_s_time(people, clerk, signed_in):
    trial = Trial(people)
    form = {"until": "2031-03-20T23:59", "zone": "Etc/GMT+12", "reason": "Late.", "confirm": ""}
    signed_in(clerk).post(extend_page(trial), form)

    assert "21 Mar 2031, 11:59 UTC (end of 20 Mar, Anywhere on Earth)" in words(
        signed_in(people.theorist).get("/")
    )


def test_a_clerk_always_gives_a_reason_which_is_on_the_record(people, clerk, signed_in):
    trial = Trial(people)
    with refused("invalid", "Give a reason"):
        trial.do(chairing.advance, clerk, stage=1)

    client = signed_in(clerk)
    for act in ("pause", "resume", f"excuse/?on={trial.seat('opponent').key}#", "close"):
        client.post(trial.admin(f"do/{act}/"), {"reason": f"To {act[:5]}.", "stage": 1})
    client.post(trial.admin("do/notice/"), {"text": "The hall has moved."})

    history = words(client.get(trial.admin("history/")))
    assert all(f"To {act}." in history for act in ("pause", "resum", "excus", "close"))
    assert trial.phase == "exhibits" and "Test Clerk resumed" in history
    assert "Notice The hall has moved." in words(signed_in(people.spectator).get(trial.url()))


def test_a_clerk_cannot_decide_or_end_anything(people, clerk):
    trial = Trial(people)
    access = trial.access(clerk)

    closed = [
        access.lifecycle.why_not_withdraw(),
        access.lifecycle.why_not_void(),
        access.comments.why_not_comment("ruling"),
    ]
    assert [refusal.code for refusal in closed] == ["not-presiding"] * 3
    assert access.lifecycle.why_not_amend() is None


def test_reassigning_hands_over_only_what_is_unfinished(people, clerk):
    trial = Trial(people).play_to("verdicts")
    card = {"verdict": "proven", "reasons": "So.", "scores": trial.scores(3), "confidence": 3}
    trial.submit(trial.jurors[0], "verdicts", {1: card})

    seat = trial.seat_of(trial.jurors[0]).key
    trial.do(seats.reassign, clerk, seat=seat, occupant=Occupant(people.outsider), reason="Ill.")
    trial.accept(trial.seat_of(people.outsider))
    assert [c.item for c in trial.vote(people.outsider, "proven")] == [2]
    for juror in trial.jurors[1:]:
        trial.vote(juror, "proven", "proven")

    assert [item["valid"] for item in trial.figures("verdicts")["items"]] == [3, 3]
    assert database.findings(trial.arena) == []


def test_an_alternate_takes_a_no_show_s_place_with_the_whole_time(people, clerk, clock):
    trial = Trial(people, alternates=1).play_to("verdicts")
    absent, spare = trial.seat_of(trial.jurors[0]), trial.seat_of(trial.alternates[0])
    clock.forward(hours=70)

    trial.do(seats.seat_alternate, clerk, seat=absent.key, alternate=spare.key, reason="No reply.")

    assert {t.due_at for t in spare.turns.all()} == {timezone.now() + timedelta(hours=72)}
    for juror in [*trial.alternates, *trial.jurors[1:]]:
        trial.vote(juror, "proven", "proven")
    assert trial.figures("verdicts")["judges"] == 3


def test_what_was_spoken_is_entered_and_labelled(people, clerk, signed_in):
    debate = Debate(people).play_to("theorist")
    page = debate.admin(f"spoken/?on={debate.seat('theorist').key}")
    form = {"argument": "As pmid:36449413 shows.", "_reason": "Lab meeting.", "_stage": 2}
    client = signed_in(clerk)
    rows = client.post(page, form).context["form"].inputs[1].widget.rows
    form |= {f"{rows[0].name}-stance": "supports", f"{rows[0].name}-design": "randomised_trial"}

    assert "Enter it for good" in words(client.post(page, form)) and debate.phase == "theorist"
    client.post(page, {**form, "_confirm": ""})

    shown = words(signed_in(people.spectator).get(debate.url()))
    assert "Test Theorist spoken aloud, entered by Test Clerk" in shown
    assert debate.phase == "skeptic" and database.findings(debate.arena) == []
    assert "Your receipt" in words(signed_in(people.theorist).get(debate.url("record/")))
    assert "Your receipt" not in words(client.get(debate.url("record/")))


@pytest.mark.parametrize("phase", ["first_convictions", "synthesizer", "another_cycle"])
def test_a_vote_or_score_is_never_entered_for_someone(people, clerk, phase):
    debate = Debate(people).play_to(phase)
    given = {None: {"argument": "So.", "citations": [cite()]}}

    with refused("not-spoken"):
        about = {"stage": debate.stage.number, "seat": debate.seat("synthesizer").key}
        debate.do(answering.enter_spoken, clerk, given=given, reason="Said.", **about)


def test_the_grid_shows_who_owes_and_only_they_are_reminded(people, clerk, signed_in):
    review = Review(people).play_to("reviews")
    review.review(people.skeptic, review="Sealed words.")

    page = signed_in(clerk).get(review.admin())
    grid = page.context["grid"]
    assert {line.holder: line.cells[-1] for line in grid.lines if line.role == "Reviewer"} == {
        "Test Skeptic": "in",
        "Test Expert": "owed",
    }
    assert "Sealed words." not in words(page)
    assert [seat.holder for seat in review.do(clerking.remind, clerk)] == [people.expert]
    assert list(User.objects.filter(notices__kind="deadline")) == [people.expert]


def test_a_short_downtime_catches_up_once(people, clock):
    trial = Trial(people).play_to("exhibits")
    clock.forward(hours=71, minutes=55)
    heartbeat.beat()
    clock.forward(minutes=10)

    periodic_jobs.run_once()
    periodic_jobs.run_once()

    assert trial.turn_states("exhibits") == ["missed", "missed"]
    assert trial.kinds().count("missed") == 2 and trial.arena.status == "running"


def test_a_long_downtime_pauses_and_marks_nobody_missing(people, clerk, clock, signed_in):
    affected, other = Trial(people).play_to("exhibits"), Review(people)
    clock.forward(hours=48)
    heartbeat.beat()
    clock.forward(days=5)

    with refused("paused"):  # Someone gets there before the worker does.
        affected.exhibit(people.theorist, "Late")
    periodic_jobs.run_once()
    heartbeat.beat()

    assert (affected.arena.status, other.arena.status) == ("paused", "running")
    assert affected.turn_states("exhibits") == ["open", "open"]
    assert "Crux was down" in words(signed_in(clerk).get("/admin/"))
    affected.do(chairing.resume, clerk, reason="Back.")
    assert affected.stage.due_at == timezone.now() + DAY


def test_an_office_for_one_arena_grants_just_that_until_it_ends(people, signed_in):
    mine, other = Trial(people), Trial(people, question="Another matter entirely")
    clerk = officer(people, "clerk", mine.arena)
    client = signed_in(clerk)

    assert [client.get(trial.admin()).status_code for trial in (mine, other)] == [200, 404]
    assert "Another matter" not in words(client.get("/admin/")) + words(
        client.get("/admin/arenas/")
    )
    assert client.get(extend_page(other)).status_code == 404
    assert client.get("/admin/invite/").status_code == 403

    offices.relieve(actor=people.chair, office=clerk.offices.get(), reason="Done.")
    assert client.get("/admin/").status_code == 403


def test_only_the_uninvolved_appoint_and_are_appointed(people):
    trial = Trial(people)
    about = {"kind": "role:clerk", "reason": "So."}
    with refused("not-administrator"):
        offices.appoint(actor=people.chair, holder=people.outsider, **about)
    with refused("own-case"):
        trial.do(offices.appoint, people.theorist, holder=people.outsider, **about)
    with refused("invalid", "takes part"):
        trial.do(offices.appoint, people.chair, holder=trial.jurors[0], **about)


def test_a_date_given_during_a_pause_is_the_date_on_resuming(people, clerk, clock):
    trial = Trial(people)
    trial.do(chairing.pause, clerk, reason="A strike.")
    clock.forward(days=10)
    until = timezone.now() + 5 * DAY

    extend_deadlines(actor=clerk, deadlines=[deadline(trial)], later=until, reason="So.")
    trial.do(chairing.resume, clerk, reason="Over.")

    assert trial.stage.due_at == until


def test_a_clerk_who_knows_the_blind_authors_cannot_seat_themself(people, clerk):
    review = Review(people, blinding="double_blind")

    with refused("own-case"):
        seat = review.seat("reviewer").key
        review.do(seats.reassign, clerk, seat=seat, occupant=Occupant(clerk), reason="Me.")
