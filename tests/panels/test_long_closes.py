"""A large panel's tallies and assignment hold no lock, and its letters are counted as they go."""

import pytest
from django.db import connection
from django.utils import timezone

from arena.base import periodic_jobs
from arena.catalogue.rules import consensus, funding, panel
from arena.methods import allocation
from arena.notices.letter_progress import LETTER
from arena.people.actions import issue_token
from arena.process import facts
from arena.process.actions.deadlines import enforce_deadlines
from arena.process.queries import answers
from arena.reading import reports
from arena.reading.indexing import spectators_text
from benchmarks.speed.grants import GrantPanel
from tests.cast import words
from tests.panels.cast import Delphi, Grants

COMMITS = pytest.mark.django_db(transaction=True)
SCORES = [[9, 8, 7], [3, 3, 3], [6, 6, 9]]


class Computations:
    """Whether each was done under the lock. What is to happen `meanwhile` happens once."""

    def __init__(self):
        self.locked, self.meanwhile = [], []

    def watching(self, function):
        def watched(*arguments):
            self.locked.append(connection.in_atomic_block)
            while self.meanwhile:
                self.meanwhile.pop()()
            return function(*arguments)

        return watched


@pytest.fixture
def computations(monkeypatch):
    """Every tally counts as a long one."""
    seen = Computations()
    monkeypatch.setattr(answers, "LONG_TALLY", 0)
    monkeypatch.setattr(allocation, "balanced", seen.watching(allocation.balanced))
    for rule in (consensus.Delphi, funding.Funding, panel.PanelRule):
        monkeypatch.setattr(rule, "compute", seen.watching(rule.compute))
    return seen


def ranks(arena):
    rows = arena.results.filter(key="scores").last().figures["rows"]
    return [(row["item"], row["mean"]) for row in rows]


@COMMITS
def test_a_panel_computes_nothing_under_the_lock_and_leaves_the_same_record(
    settings, computations, monkeypatch
):
    settings.SENDS_EMAIL = True
    unlocked = GrantPanel(SCORES, 3)
    unlocked.play_to(None)
    assert computations.locked == [False] * 7
    monkeypatch.setattr(answers, "LONG_TALLY", 10**6)
    locked = GrantPanel(SCORES, 3)
    locked.play_to(None)

    def left_by(arena):
        letters = arena.notices.filter(text=LETTER).values_list("address", flat=True)
        return list(arena.events.values_list("sequence", "kind")), ranks(arena), sorted(letters)

    assert left_by(unlocked.arena) == left_by(locked.arena)
    assert left_by(unlocked.arena)[2] == [f"lead@lab-{n}.example" for n in (1, 2, 3)]


@COMMITS
def test_the_last_secret_answer_keeps_its_pseudonym_so_its_tally_is_used(people, computations):
    delphi = Delphi(people)
    made = [delphi.rate(person, 8, 2) for person in delphi.panel]

    assert delphi.phase == "screening" and computations.locked == [False]
    assert list(delphi.arena.contributions.order_by("pk")) == made


@COMMITS
def test_an_answer_that_comes_while_the_chairs_close_is_tallied_is_counted(people, computations):
    delphi = Delphi(people, groups=("",) * 4)
    for person in delphi.panel[:2]:
        delphi.rate(person, 8, 2)
    computations.meanwhile.append(lambda: delphi.rate(delphi.panel[2], 8, 2))
    delphi.advance()

    assert computations.locked == [False, True]
    assert delphi.figures("consensus")["responses"][0]["answered"] == 3
    assert delphi.kinds().count(facts.TurnSkipped.kind) == 1


@COMMITS
def test_a_last_answer_just_in_time_is_not_made_late_by_its_tally(people, clock, computations):
    delphi = Delphi(people)
    for person in delphi.panel[:2]:
        delphi.rate(person, 8, 2)
    delphi.arena.refresh_from_db()
    clock.forward(seconds=(delphi.arena.due_at - timezone.now()).total_seconds() - 1)
    computations.meanwhile.append(lambda: clock.forward(seconds=5))

    assert not delphi.rate(delphi.panel[2], 8, 2).late
    assert delphi.figures("consensus")["responses"][0]["answered"] == 3


@COMMITS
def test_the_clock_tallies_with_no_lock_too(people, clock, computations):
    grants = Grants(people).declare().review().play_to("final_scores")
    computations.locked.clear()
    clock.forward(hours=73)
    enforce_deadlines()

    assert grants.phase == "funding" and computations.locked == [False, False]


@COMMITS
def test_a_close_with_an_idempotency_key_holds_no_lock_and_is_done_once(
    people, computations, client
):
    grants, chair = Grants(people).declare().review().play_to("final_scores"), people.chair
    token = issue_token(actor=chair, account=chair, label="Test", scopes=["manage"])
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": "once"}
    address, body = f"/api/v1/arenas/{grants.arena.pk}/advance", {"stage": grants.stage.number}
    computations.locked.clear()

    replies = [client.post(address, body, "application/json", headers=headers) for _ in range(2)]

    assert [reply.json() for reply in replies] == [{"awaiting_consent": []}] * 2
    assert grants.phase == "funding" and computations.locked == [False, False]


@pytest.fixture
def released(db, clock, mailbox):
    grants = GrantPanel(SCORES, 3)
    grants.play_to(None)
    return grants


def test_whoever_released_the_letters_sees_them_go(released, mailbox, signed_in):
    chair, page = signed_in(released.chair), released.arena.get_absolute_url()
    polled = {"HX-Request": "true", "HX-Trigger": "letter-progress"}
    for address in (page, f"{page}letters/sent/"):
        assert "0 of 3 letters sent by email" in words(chair.get(address))
    waiting = chair.get(f"{page}letters/sent/", headers=polled).text
    assert "every 2s" in waiting and "#announcer" not in waiting

    periodic_jobs.run_once()

    done = chair.get(f"{page}letters/sent/", headers=polled)
    assert "3 of 3 letters sent by email" in words(done)
    assert len(mailbox.to("lead@lab-2.example")) == 1
    assert "every 2s" not in done.text and "#announcer" in done.text and "@" not in done.text


def test_letters_that_fail_are_not_counted_as_sent(released, mailbox, clock, signed_in):
    def shown():
        periodic_jobs.run_once()
        return words(signed_in(released.chair).get(released.arena.get_absolute_url()))

    mailbox.refusal = "451 4.3.0 Try later"
    assert "0 of 3 letters sent by email 3 could not be sent yet" in shown()
    mailbox.refusal = "550 5.1.1 User unknown"
    clock.forward(minutes=2)
    assert "0 of 3 letters sent by email 3 will not arrive" in shown()


def test_a_reviewer_is_not_told_how_many_letters_went(released, signed_in):
    reviewer, page = signed_in(released.reviewers[0]), released.arena.get_absolute_url()

    assert "letters sent" not in words(reviewer.get(page))
    assert reviewer.get(f"{page}letters/sent/").status_code == 403


def test_a_deputy_with_a_conflict_is_not_told_how_many_letters_went(people, mailbox, signed_in):
    grants = Grants(people)
    grants.submit(people.chair, "intake", {1: {"email": "lead@lab-1.example"}})
    grants.declare({grants.deputy: {1: "conflict"}}).review().play_to("release")
    grants.answer(people.chair, "release", call="release")

    assert "0 of 1 letter sent" in words(signed_in(people.chair).get(grants.url("letters/sent/")))
    assert "There is no count" in words(signed_in(grants.deputy).get(grants.url("letters/sent/")))


def test_a_spectators_search_text_is_the_same_without_reading_a_private_panel(db, monkeypatch):
    grants = GrantPanel(SCORES, 3)
    grants.play_to(None)
    grants.arena.refresh_from_db()
    unread = spectators_text(grants.arena)
    monkeypatch.setattr(reports, "_may_read_words", lambda _: True)

    assert unread == spectators_text(grants.arena) and "Application 2" in unread
