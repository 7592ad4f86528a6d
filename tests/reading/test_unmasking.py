"""What an officer or a chair is told of someone's seat never says whose an anonymous answer is."""

import json

import pytest

from arena.officers.actions import clerking
from arena.officers.queries.completion import grid
from arena.process.actions import conflicts
from arena.process.actions.seating import Occupant
from arena.reading.cases import cases
from arena.reading.invitations import places
from arena.records.checking import check
from arena.records.database import findings
from arena.records.exporting import export_of
from arena.setup.actions import seats
from tests.cast import Review, Trial, account, officer, refused, words
from tests.markets.cast import Market
from tests.panels.test_council import Council
from tests.web.test_api import Api


def all_that_is_shown(running, client, viewer):
    pk, api = running.arena.pk, Api(viewer)
    pages = [running.url(rest) for rest in ("", "seats/", "record/", "conflicts/", "export.md")]
    pages += ["/admin/", running.admin(), running.admin("history/"), "/admin/notices/"]
    shown = [words(client.get(page)) for page in pages]
    shown += [json.dumps(api.get(path)) for path in ("docket", f"arenas/{pk}/completion")]
    return " ".join(shown)


def mentions(text, people):
    return [text.count(person.name) for person in people]


@pytest.mark.parametrize("audience", ["invited", "public"])
def test_a_late_recusal_does_not_tell_the_clerk_whose_review_it_was(
    people, clerk, signed_in, clock, audience
):
    reviewers = [people.skeptic, people.expert, people.synthesizer]
    review = Review(people, seats={"reviewer": reviewers}, audience=audience)
    review.reviewers = reviewers
    review.play_to("reviews")
    client, old = signed_in(clerk), review.seat_of(people.expert).key
    assert people.skeptic.name in words(client.get(review.admin()))

    review.play_to("updated_reviews").disclose(people.skeptic, steps_aside=True)

    shown = all_that_is_shown(review, client, clerk)
    assert "not counted" in shown and "The editor manages these seats" in shown
    assert "recused" not in shown and len(set(mentions(shown, reviewers))) == 1
    assert "recused" not in [e.get("@kind") for e in export_of(review.arena.pk, clerk).events]
    assert "Test Skeptic was recused" in words(signed_in(people.chair).get(review.url("record/")))
    with refused("nothing-owed"):
        review.do(clerking.remind, clerk, only=[old], reason="So.")
    with refused("blind", "only the editor"):
        review.do(seats.add_seat, clerk, role="reviewer", occupant=Occupant(people.skeptic))
    review.do(seats.add_seat, clerk, role="audience", occupant=Occupant(people.skeptic))
    assert len(review.do(clerking.remind, clerk, reason="So.")) == 2
    assert [row["who"] for row in Api(clerk).get("docket")["items"]] == [""]


def test_a_recusal_from_one_charge_does_not_tell_the_clerk_whose_verdicts_lack_it(
    people, clerk, signed_in, clock
):
    trial = Trial(people, jury=4, blinding="anonymous_jury").play_to("verdicts")
    trial.disclose(trial.jurors[0], item=2, steps_aside=True)

    shown = all_that_is_shown(trial, signed_in(clerk), clerk)
    assert "recused" not in shown and len(set(mentions(shown, trial.jurors))) == 1


def test_the_officer_who_recused_a_reviewer_is_not_shown_which_review_left_the_count(
    people, conflict_officer, signed_in, clock
):
    review = Review(people, audience="invited").play_to("decision")
    client = signed_in(conflict_officer)
    assert "Sound." in words(client.get(review.url()))

    about = {"person": people.skeptic, "details": "Paid.", "direct_benefit": True}
    review.do(conflicts.report, conflict_officer, **about)

    page, record = words(client.get(review.url())), export_of(review.arena.pk, conflict_officer)
    assert "You know who was recused" in page
    assert "Sound." not in page and "not counted" not in page
    assert "set-aside" not in [event.get("@kind") for event in record.events]
    assert not any(row.get("figures") for row in record.results)
    assert check(record).findings == findings(review.arena) == []
    assert "not counted" in words(signed_in(people.theorist).get(review.url()))


def test_an_administrator_cannot_find_a_blind_reviewer_by_offering_an_office(people):
    review = Review(people)
    officer(people, "clerk", review.arena, holder=people.skeptic)

    assert not review.access(people.skeptic).member.clerks
    assert "cannot act" in people.skeptic.notices.first().text
    with refused("invalid", "takes part"):
        officer(people, "clerk", review.arena, holder=people.theorist)


@pytest.mark.parametrize("elsewhere", [{"blinding": "double_blind"}, {"audience": "invited"}])
def test_co_authors_of_a_blind_or_private_paper_are_told_and_no_officer_is(
    people, conflict_officer, elsewhere
):
    others = [account("Test First"), account("Test Second")]
    Review(people, {"author": [people.theorist, people.skeptic], "reviewer": others}, **elsewhere)

    review = Review(people, question="Tau spreads between neurons")

    assert cases(review.access(conflict_officer)) == [] and "case-moved" not in review.kinds()
    assert people.skeptic.notices.filter(text__contains="You share work here").count() == 1
    blind = Review(people, question="Sleep clears waste", blinding="double_blind")
    assert not blind.arena.notices.filter(text__contains="You share work here")


def test_a_suggestion_does_not_name_a_blind_author(people, conflict_officer):
    for person in (people.theorist, people.skeptic):
        person.affiliations = ["Test Institute"]
        person.save()

    review = Review(people, blinding="double_blind")

    [case] = cases(review.access(conflict_officer))
    assert case.details == ["Shares Test Institute with a blind Author."]


def test_a_council_does_not_show_everyone_whose_ballot_was_set_aside(people, signed_in, clock):
    council = Council(people, members=4)
    council.judge(*[[1, 2, 3, 4]] * 4)

    council.disclose(council.members[0], steps_aside=True)

    client = signed_in(people.spectator)
    shown = " ".join(words(client.get(council.url(rest))) for rest in ("", "seats/", "record/"))
    assert "not counted" in shown and "recused" not in shown
    assert len(set(mentions(shown, council.members))) == 1


def test_nothing_that_a_maker_or_an_officer_can_do_shows_who_trades(
    people, conflict_officer, signed_in, clock
):
    market = Market(people)
    trader, idle = market.traders
    market.bid(trader, shares=5)

    def seen(person):
        for role in ("forecaster", "audience"):
            market.do(seats.add_seat, people.chair, role=role, occupant=Occupant(person))
        office = officer(people, "clerk", market.arena, holder=person).offices.get()
        case = market.do(conflicts.report, conflict_officer, person=person, details="So.")
        [shown] = cases(market.access(conflict_officer), [case.key])
        return office.kind, shown.roles

    assert seen(trader) == seen(idle)
    page = words(signed_in(people.chair).get(market.admin()))
    assert len(set(mentions(page, market.traders))) == 1
    with refused("seated"):
        market.accept(market.arena.seats.get(holder=trader, role="forecaster", state="invited"))


def test_an_invited_forecaster_looks_the_same_whether_or_not_they_trade(people, clock):
    market = Market(people)
    for person in market.traders:
        market.do(seats.add_seat, people.chair, role="forecaster", occupant=Occupant(person))
    market.accept_all().bid(market.traders[0], shares=5)

    chair = market.access(people.chair)
    lines = [line for line in grid(chair).lines if line.role == "Forecaster"]
    shown = [place for place in places(chair) if place.line.role == "Forecaster"]
    assert len(lines) == len(shown) == 2
    assert lines[0].cells == lines[1].cells and lines[0].acts == lines[1].acts
    assert shown[0].why_not_swap == shown[1].why_not_swap
