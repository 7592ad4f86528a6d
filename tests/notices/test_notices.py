"""The inbox, email through a real SMTP server, and the calendar."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from icalendar import Calendar

from arena.base import periodic_jobs
from arena.notices import actions
from arena.notices.models import Notice
from arena.officers.actions.clerking import Deadline, extend_deadlines
from arena.process.actions import chairing
from arena.setup.actions import proposing
from arena.setup.actions.invitations import invite_to_arena
from arena.setup.queries.roster_files import RosterRow
from arena.spec.tailoring import Changes
from tests.cast import Debate, Review, Trial, refused, words
from tests.servers import free_port


@pytest.fixture
def later(clock):
    def wait(**length):
        clock.forward(**length or {"minutes": 2})
        periodic_jobs.run_once()

    return wait


def texts(person):
    return list(person.notices.order_by("pk").values_list("text", flat=True))


def test_each_step_reaches_the_inbox_of_those_it_concerns(people, clock, signed_in):
    trial = Trial(people).decide()

    assert texts(trial.jurors[0]) == [
        "You are invited as Juror",
        "Your turn: Verdicts",
        "The outcome is in",
    ]
    assert texts(people.outsider) == [] and {n.mail for n in Notice.objects.all()} == {"off"}
    client, notice = signed_in(trial.jurors[0]), trial.jurors[0].notices.first()
    assert "Inbox 3" in words(client.get("/inbox/"))
    assert client.post("/inbox/", {"open": notice.pk}).url == trial.url()
    assert "Inbox 2" in words(client.get("/"))
    assert signed_in(people.outsider).post("/inbox/", {"open": notice.pk}).status_code == 404


def test_a_refused_action_queues_nothing(people, clock, clerk):
    first, second = Trial(people), Trial(people)
    wanted = [Deadline(t.arena, n, t.seat("opponent").key) for t, n in ((first, 1), (second, 9))]

    with refused("moved-on"):
        extend_deadlines(actor=clerk, deadlines=wanted, later=timedelta(days=1), reason="So.")

    assert not Notice.objects.filter(kind="deadline").exists()


def test_five_edits_in_a_minute_are_one_notice(people, clock):
    trial = Trial(people)
    for edit in range(5):
        changes, version = Changes(background=f"Edit {edit}"), trial.arena.latest_version
        trial.do(proposing.amend, people.chair, changes=changes, reason="Typo.", version=version)
        clock.forward(seconds=10)

    assert people.skeptic.notices.filter(kind="rules").count() == 1


def test_only_those_who_still_owe_are_told_once_that_a_deadline_is_near(people, later):
    review = Review(people).play_to("reviews")
    review.review(people.skeptic)

    later(days=12)
    assert not Notice.objects.filter(kind="deadline").exists()
    later(hours=25)
    later(hours=1)

    assert [notice.person for notice in Notice.objects.filter(kind="deadline")] == [people.expert]


def test_what_comes_together_is_one_email_with_the_deadline_in_the_reader_s_zone(
    people, mailbox, later
):
    people.theorist.time_zone = "Asia/Kolkata"
    people.theorist.save()
    trial = Trial(people, question="Plaque & <b>decline</b>\r\nBcc: spy@evil.example")
    later(seconds=10)
    assert mailbox.messages == []

    later()
    later()

    [email] = mailbox.to(people.theorist.email)
    assert email["Subject"].startswith(
        "[Crux] 2 notices. You are invited as Proponent: Plaque & <b>"
    )
    body = email.get_content()
    assert "Your turn: Openings" in body and "It closes Thu 6 Mar 2031, 14:30 IST." in body
    assert f"http://testserver{trial.url()}#task-openings" in body and email["Bcc"] is None


def test_a_turn_that_is_already_answered_sends_no_email(people, mailbox, later):
    Debate(people).convince(people.theorist, 50)
    later()

    assert "Your turn" not in mailbox.to(people.theorist.email)[0].get_content()
    assert "Your turn" in mailbox.to(people.skeptic.email)[0].get_content()


def test_a_failed_email_is_tried_again_and_sent_once(people, mailbox, later, settings):
    Debate(people)
    settings.EMAIL_PORT = free_port()
    later()
    settings.EMAIL_PORT, mailbox.refusal = mailbox.port, "451 Try later"
    later()
    assert {n.attempts for n in people.skeptic.notices.all()} == {2} and mailbox.messages == []

    mailbox.refusal = None
    later()
    assert mailbox.messages == []
    later(minutes=5)
    later(hours=1)
    assert len(mailbox.to(people.skeptic.email)) == 1


def test_a_clerk_sees_what_failed_without_the_link_and_can_send_it_again(
    people, clerk, mailbox, later, signed_in
):
    trial, client = Trial(people), signed_in(clerk)
    later()
    entries = [RosterRow(1, "guest@lab.example")]
    [invited] = trial.do(invite_to_arena, clerk, entries=entries, role="juror", reason="One more.")
    mailbox.refusal = f"550 We dislike {invited.link.path}"
    later()

    log = words(client.get("/admin/notices/"))
    assert "guest@lab.example" in log and "Failed, after 1 try" in log and "Sent" in log
    assert invited.link.secret not in log
    assert "guest@" not in words(client.get("/admin/notices/", {"q": invited.link.secret}))

    mailbox.refusal = None
    client.post("/admin/notices/retry/")
    later()
    link = re.search(
        r"http://testserver(/join/\S+)", mailbox.to("guest@lab.example")[0].get_content()
    )
    assert "Your seat: Juror" in words(Client().get(link[1]))
    assert not Notice.objects.exclude(personal_path="").exists()


def test_one_click_unsubscribes_and_opening_the_link_does_not(people, mailbox, later):
    debate = Debate(people)
    later()
    [email] = mailbox.to(people.theorist.email)
    address, scanner = email["List-Unsubscribe"].strip("<> "), Client(enforce_csrf_checks=True)
    assert email["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"

    scanner.get(address)
    assert actions.preferences_of(people.theorist.email).muted == []
    scanner.post(address, {"List-Unsubscribe": "One-Click"})
    debate.play_to("theorist")
    later()

    assert len(mailbox.to(people.theorist.email)) == 1
    assert texts(people.theorist)[-1] == "Your turn: Theorist"


def test_preferences_choose_the_kinds_that_are_emailed(people, mailbox, later, signed_in):
    signed_in(people.skeptic).post("/accounts/notices/", {"kinds": ["turn"]})
    Debate(people)
    later()

    body = mailbox.to(people.skeptic.email)[0].get_content()
    assert "Your turn" in body and "invited" not in body


def test_a_recusal_takes_away_what_was_queued_and_what_was_in_the_inbox(
    people, mailbox, later, signed_in
):
    trial = Trial(people)
    trial.disclose(trial.jurors[0], steps_aside=True)
    later()

    assert mailbox.to(trial.jurors[0].email) == [] and mailbox.to(trial.jurors[1].email)
    assert trial.arena.question not in words(signed_in(trial.jurors[0]).get("/inbox/"))


def test_the_calendar_follows_a_person_s_own_deadlines(people, clock, signed_in):
    trial, client = Trial(people), signed_in(people.theorist)
    address = client.get("/accounts/notices/").context["address"]

    def entries():
        events = Calendar.from_ical(Client().get(address).content).walk("VEVENT")
        return {event["uid"]: (event["summary"], event["dtend"].dt) for event in events}

    [(uid, entry)] = entries().items()
    assert entry == ("Closes: Your turn: Openings", trial.stage.due_at)
    trial.chair(chairing.add_time, minutes=60)
    assert entries() == {uid: (entry[0], entry[1] + timedelta(hours=1))}
    trial.answer(people.theorist, "openings", statement="Done.")
    assert entries() == {}
    client.post("/accounts/notices/", {"renew": ""})
    assert Client().get(address).status_code == 404


@pytest.mark.parametrize(
    ("reply", "mail", "hint"),
    [
        ("554 5.7.1 <me@lab.example>: Relay access denied", "queued", "CRUX_SMTP_URL"),
        ("550 relay not permitted", "queued", "CRUX_SMTP_URL"),
        ("530 5.7.0 Authentication required", "queued", "CRUX_SMTP_URL"),
        ("553 5.1.8 Sender address rejected: Domain not found", "queued", "CRUX_EMAIL_FROM"),
        ("552 5.2.2 Mailbox full", "queued", "Mailbox full"),
        ("550 5.1.1 User unknown in relay recipient table", "failed", "User unknown"),
        ("550 <author@lab.example>: No such user", "failed", "No such user"),
    ],
)
def test_only_a_fault_in_the_address_ends_the_tries(debate, mailbox, later, reply, mail, hint):
    actions.write_to([("guest@lab.example", "/letter/abc/")], debate.arena, "Your letter")
    mailbox.refusal = reply
    later()

    notice = Notice.objects.get(address="guest@lab.example")
    assert notice.mail == mail and hint in notice.error


def test_a_queued_link_outlasts_an_upgrade_and_waits_for_a_lost_key(
    debate, mailbox, later, settings
):
    for address in ("old@lab.example", "new@lab.example"):
        actions.write_to([(address, "/letter/abc/")], debate.arena, "Your letter")
    Notice.objects.filter(address="old@lab.example").update(personal_path="/letter/abc/")
    settings.SECRET_KEY = "another key"
    later()

    assert "/letter/abc/" in mailbox.to("old@lab.example")[0].get_content()
    failed = Notice.objects.get(address="new@lab.example")
    assert failed.mail == "failed" and "key has changed" in failed.error and failed.personal_path
