"""People are told their own deadline, and what is holding them up."""

from datetime import timedelta

from django.core import mail

from arena.notices.mail import send_due
from arena.officers.actions import clerking, offices
from arena.process.actions import chairing, conflicts
from arena.process.actions.deadlines import enforce_deadlines
from arena.process.actions.seating import Occupant
from arena.reading import overview
from arena.setup.actions import seats
from arena.web.queries.viewer_tasks import viewer_tasks
from governance.actions import moderation
from tests.cast import Debate, Review, Trial, refused, words
from tests.panels.cast import Grants
from tests.web.test_api import Api


def told(person):
    return [notice.text for notice in person.notices.all()]


def test_a_second_extension_is_told_too_with_the_new_time(people, clock, settings, signed_in):
    settings.SENDS_EMAIL, settings.BASE_URL = True, "http://testserver"
    people.theorist.email_confirmed = True
    people.theorist.save()
    debate = Debate(people).play_to("theorist")

    def extended():
        debate.chair(chairing.add_time, minutes=24 * 60)
        clock.forward(minutes=2)
        mail.outbox.clear()
        send_due()
        return [m.body for m in mail.outbox if m.to == [people.theorist.email]]

    [_], [second] = extended(), extended()

    day = f"{debate.stage.due_at:%a} {debate.stage.due_at.day} Mar"
    assert "more time" in second and day in second
    [unread] = people.theorist.notices.filter(kind="deadline", read_at=None)
    assert unread.until == debate.stage.due_at
    assert f"more time until {day}" in words(signed_in(people.theorist).get("/inbox/"))


def test_an_extended_reviewer_is_shown_their_own_deadline_and_is_not_overdue(people, clerk, clock):
    review = Review(people).play_to("reviews")
    clock.forward(minutes=review.arena.procedure.phase("reviews").minutes + 240)
    enforce_deadlines()
    deadline = clerking.Deadline(
        review.arena, review.stage.number, review.seat_of(people.expert).key
    )
    [given] = clerking.extend_deadlines(
        actor=clerk, deadlines=[deadline], later=timedelta(days=7), reason="Ill."
    )

    def now(viewer):
        return next(
            step for step in overview.steps(review.access(viewer)) if step.state == "current"
        )

    assert now(people.expert).due_at == now(people.theorist).due_at == given.after
    assert "overdue" not in now(people.expert).note + now(people.theorist).note
    assert now(people.skeptic).note == "overdue" and now(people.skeptic).due_at < given.after


def test_a_chair_who_is_out_of_the_room_is_not_told_that_it_waits_for_them(people, signed_in):
    grants = Grants(people)
    grants.disclose(people.chair, item=1, steps_aside=True)
    grants.declare().review()
    while grants.arena.procedure.phase(grants.phase).pace != "in_order":
        grants.advance()

    page = words(signed_in(people.chair).get(grants.url()))

    assert "Waiting for You" not in page and "on which you have a conflict" in page


def test_a_conflict_officer_seats_the_replacement_and_the_clerk_is_told(
    people, clerk, conflict_officer, signed_in
):
    trial = Trial(people, jury=4, alternates=1).play_to("verdicts")
    about = {"details": "Paid.", "direct_benefit": True}
    first, second = (
        trial.do(conflicts.report, conflict_officer, person=juror, **about)
        for juror in trial.jurors[:2]
    )
    assert "A recusal has emptied a seat: Juror" in told(clerk)
    client = signed_in(conflict_officer)
    assert words(client.get(trial.url("conflicts/"))).count("Seat a replacement") == 2

    form = {"occupant": trial.alternates[0].pk, "reason": "Next in line."}
    client.post(trial.url(f"do/replace/?on={first.key}"), form)
    path = f"arenas/{trial.arena.pk}/conflicts/{second.key}/replace"
    Api(conflict_officer).post(path, {"actor_ref": people.outsider.ref, "reason": "Free."})
    trial.accept_all()

    owing = {turn.seat.holder for turn in trial.stage.turns.filter(state="open")}
    assert owing == {*trial.jurors[2:], trial.alternates[0], people.outsider}
    again = {"case": first.key, "occupant": Occupant(people.spectator), "reason": "More."}
    with refused("settled"):
        trial.do(seats.replace_recused, conflict_officer, **again)
    with refused("not-found"):
        trial.do(seats.replace_recused, people.theorist, **again)


def test_a_case_that_nobody_can_see_says_who_is_needed(people, conflict_officer, signed_in):
    trial = Trial(people).play_to("verdicts")
    trial.disclose(trial.jurors[0], "We were at school together.")
    assert viewer_tasks(trial.access(people.theorist)).held_up == []

    office = conflict_officer.offices.get()
    offices.relieve(actor=people.administrator, office=office, reason="Gone.")

    needed = "A possible conflict waits for a conflict officer. There is none, so an administrator"
    for person in (trial.jurors[0], people.theorist, people.chair):
        assert needed in words(signed_in(person).get(trial.url())) and needed in told(person)[0]
    assert f"Arena {trial.arena.pk} needs a conflict officer" in told(people.administrator)
    with refused("conflict", "whom an administrator must first appoint"):
        trial.vote(trial.jurors[0], "proven", "proven")


def test_a_recused_chair_with_no_clerk_and_a_report_with_no_moderator_say_who_is_needed(people):
    trial = Trial(people).play_to("exhibits")
    said = trial.exhibit(people.theorist, "A log")
    trial.do(moderation.report, people.theorist, said=said.key, reason="By mistake.")
    trial.disclose(people.chair, steps_aside=True)

    assert (
        viewer_tasks(trial.access(people.skeptic))
        .held_up[0]
        .startswith("The presiding officer’s empty seat waits for a clerk.")
    )
    assert any(
        text.startswith("Your report waits for a moderator") for text in told(people.theorist)
    )
    assert {f"Arena {trial.arena.pk} needs a {who}" for who in ("clerk", "moderator")} <= set(
        told(people.administrator)
    )
