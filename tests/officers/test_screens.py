"""The organiser's card, the docket's ticks and the conflict officer's page."""

import re

import pytest
from django.urls import reverse

from arena.base import periodic_jobs
from arena.notices.models import Notice
from arena.process.actions import conflicts
from tests.cast import Debate, Review, Trial, words
from tests.markets.cast import Market

pytestmark = pytest.mark.usefixtures("clock")


def reminded():
    return {notice.person for notice in Notice.objects.filter(text__startswith="A reminder")}


def test_an_organiser_sees_who_is_behind_and_nudges_one_or_all(people, signed_in):
    trial = Trial(people, jury=4).play_to("verdicts")
    done, slow, *rest = trial.jurors
    trial.vote(done, "proven", "proven")
    chair = signed_in(people.chair)

    page = words(chair.get(trial.url()))
    assert "1 of 4 has answered" in page and "Nudge all 3" in page and "Nudged" not in page
    assert f"Nudge {slow.name}" in page and f"Nudge {done.name}" not in page

    page = words(chair.post(trial.url("nudge/"), {"seat": trial.seat_of(slow).key}, follow=True))
    assert "1 person was nudged." in page and page.count("Nudged") == 1
    assert reminded() == {slow}
    chair.post(trial.url("nudge/"))
    assert reminded() == {slow, *rest}


def test_nobody_else_can_nudge(people, signed_in):
    trial = Trial(people).play_to("verdicts")

    page = words(signed_in(people.theorist).post(trial.url("nudge/"), follow=True))

    assert "Nudge" not in page and reminded() == set()


def test_a_clerk_reminds_ticked_rows_of_several_proceedings_after_a_preview(
    people, clerk, signed_in
):
    trial, review = Trial(people).play_to("verdicts"), Review(people).play_to("reviews")
    over = Trial(people).decide()
    rows = [f"{trial.arena.pk}-1-{trial.seat_of(trial.jurors[0]).key}", f"{review.arena.pk}-0-"]
    address = "/admin/remind/?" + "&".join(f"row={row}" for row in [*rows, f"{over.arena.pk}-0-"])
    client = signed_in(clerk)

    page = words(client.get(address))
    assert "A reminder to 1 person." in page and "A reminder to 2 people." in page
    assert "left out This trial is over." in page.partition("1 would be left out")[2]
    assert client.post(address, {"reason": ""}).status_code == 422 and reminded() == set()

    assert "Done for 2 of 3." in words(client.post(address, {"reason": "Due."}, follow=True))
    assert reminded() == {trial.jurors[0], *review.reviewers}
    assert signed_in(people.outsider).get(address).status_code == 403


def test_a_date_that_cannot_move_does_not_stop_the_rest_from_being_extended(
    people, clerk, signed_in
):
    market, review = Market(people), Review(people).play_to("reviews")
    client = signed_in(clerk)

    page = client.get("/admin/").text
    ticked = "&".join(f"row={row}" for row in re.findall(r'name="row" value="([^"]+)"', page))
    asked = {"by": "1440", "zone": "UTC", "reason": "A holiday.", "confirm": ""}
    done = words(client.post(f"/admin/extend/?{ticked}", asked, follow=True))

    assert market.arena.question in page and review.arena.question in page
    assert "2 deadlines extended." in done


def test_a_clerk_archives_what_is_finished_and_nothing_else(people, clerk, signed_in, clock):
    finished, running = Trial(people).decide(), Debate(people)
    clock.forward(days=30)
    periodic_jobs.run_once()
    address = f"/admin/archive/?row={finished.arena.pk}-0-&row={running.arena.pk}-0-"

    assert f'value="{finished.arena.pk}-0-"' in signed_in(clerk).get("/admin/").text
    signed_in(clerk).post(address, {"reason": "Done with."})

    assert finished.arena.archived_at and not running.arena.archived_at


def test_a_case_its_evidence_and_its_remedies_share_a_page(
    people, conflict_officer, clerk, signed_in
):
    earlier, review = Review(people), Review(people).play_to("reviews")
    for one, details in ((earlier, "An old grant."), (review, "Supervised the author.")):
        one.do(conflicts.report, conflict_officer, person=people.skeptic, details=details)
    officer, address = signed_in(conflict_officer), review.admin("cases/")

    page = officer.get(address)
    said = words(page)
    assert "Supervised the author." in said and "An old grant." not in said
    assert "Reviewer: 1 would be left, and it takes 2. Someone would have to be found." in said
    assert earlier.admin("cases/") in page.text
    assert [name for name, _, _ in page.context["remedies"]] == ["propose", "clear"]
    assert "There is no case here for you." in words(signed_in(clerk).get(address))

    key = page.context["file"].case.key
    remedy = {"remedy": "recuse", "reason": "Too close."}
    proposed = officer.post(review.admin(f"do/propose/?on={key}"), remedy, follow=True)
    assert "Your proposal is on file." in words(proposed)
    ruling = signed_in(people.chair).get(address)
    assert [name for name, _, _ in ruling.context["remedies"]] == ["rule"]
    assert "Too close." in words(ruling) and "Supervised" not in words(ruling)
    assert earlier.admin("cases/") not in ruling.text


def test_a_notice_gives_the_question_only_while_its_reader_may_see_it(people, signed_in):
    trial = Trial(people, question="Was the assay rigged?", audience="invited")
    for person in (people.theorist, people.outsider):
        text = f"You were paid, from arena {trial.arena.pk}"
        Notice.objects.create(
            person=person, kind="outcome", text=text, path="/", at=trial.arena.proposed_at
        )

    seated, outside = (
        words(signed_in(p).get(reverse("inbox"))) for p in (people.theorist, people.outsider)
    )

    assert "You were paid, from “Was the assay rigged?”" in seated
    assert f"You were paid, from proceedings {trial.arena.pk}" in outside and "assay" not in outside
