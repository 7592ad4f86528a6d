import pytest

from arena.knowledge.access import known_in
from arena.labs.actions import members
from arena.notices.queries import inbox
from arena.people.actions import create_agent
from arena.people.sessions import stored_key
from arena.process.access import scopes
from arena.process.actions.seating import Occupant
from arena.process.models import Arena
from arena.reading.waiting import waiting_on
from arena.records.database import findings
from arena.setup.actions import proposing, seats
from arena.spec.tailoring import Changes
from arena.web.live.updates import ArenaReading, SocketLogin
from tests.cast import SOURCE, Debate, Review, Trial, account, officer, refused, words
from tests.labs.cast import QUESTION, join, lab_debate, leave, make_lead, of


@pytest.mark.postgres
def test_the_lists_and_the_policy_agree_on_a_labs_work(people, lab, clerk):
    left_clerk, recused = officer(people, "clerk", holder=account("Test Left")), people.spectator
    join(lab, people.chair, left_clerk)
    agent = create_agent(actor=people.expert, name="Helper")
    finished = lab_debate(people, lab, seats={"expert": agent}).play_to(None)
    trial = Trial(people, **of(lab))
    trial.do(seats.add_seat, people.chair, role="juror", occupant=Occupant(recused))
    trial.accept(trial.seat_of(recused), "A co-author.", steps_aside=True)
    make_lead(lab, people.chair, people.synthesizer)
    for person in (left_clerk, people.expert, people.chair):
        leave(lab, person)

    everyone = [*vars(people).values(), clerk, left_clerk, agent, *trial.jurors]
    stayed = {people.theorist, people.skeptic, people.synthesizer, clerk}
    for run, due in ((finished, stayed | {recused}), (trial, stayed | {*trial.jurors})):
        assert {p for p in everyone if run.access(p).visibility.sees_arena} == due
        for person in everyone:
            access, here = run.access(person), {"pk": run.arena.pk}
            assert [
                scopes.visible_arenas(person).filter(**here).exists(),
                scopes.clerked_by(person).filter(**here).exists(),
                scopes.run_by(person).filter(**here).exists(),
            ] == [
                access.visibility.sees_arena,
                access.member.clerks,
                access.member.is_officer,
            ], person


def test_the_start_screen_offers_only_ones_own_labs(people, lab, signed_in):
    blank = signed_in(people.skeptic).get(f"/arenas/new/debate/?audience=lab:{lab.pk}")
    shown = {field.name: field.value() for field in blank.context["form"]}
    form = {name: value for name, value in shown.items() if value is not None}
    form["question"] = QUESTION
    outsider = signed_in(people.outsider)
    assert "Assay Lab" not in words(outsider.get(f"/arenas/new/debate/?audience=lab:{lab.pk}"))
    assert outsider.post("/arenas/new/debate/", form).status_code == 422

    page = signed_in(people.skeptic).post("/arenas/new/debate/", form, follow=True)

    assert "Lab: Assay Lab" in words(page)
    assert (Arena.objects.get().audience, Arena.objects.get().lab) == ("lab", lab)


@pytest.mark.parametrize("audience", ["invited", "members", "public"])
def test_no_amendment_takes_work_out_of_a_lab(people, lab, audience):
    debate = lab_debate(people, lab)

    with refused("lab", "only when the lab publishes it"):
        about = {"changes": Changes(audience=audience), "reason": "So.", "version": 1}
        debate.do(proposing.amend, people.chair, **about)


def test_leaving_closes_the_page_the_lists_the_inbox_and_the_socket(people, lab, signed_in):
    debate, leaver = lab_debate(people, lab).play_to("skeptic"), people.skeptic
    browser = signed_in(leaver)
    socket = SocketLogin(leaver.pk, stored_key(browser.session.session_key), leaver.password)
    pages = [debate.url(), debate.url("export.json"), "/", "/arenas/", "/hypotheses/", "/inbox/"]
    pages.append("/search/?q=thawing")

    def reaches():
        heard = ArenaReading(debate.arena.pk, {socket}).extents([socket])[socket] is not None
        return [heard, *(QUESTION in words(browser.get(page)) for page in pages)]

    assert all(reaches())

    browser.post(f"/labs/{lab.pk}/members/{leaver.pk}/remove/")

    assert not any(reaches())
    assert not inbox(leaver).filter(arena=debate.arena) and waiting_on(leaver) == []
    assert (debate.seat("skeptic").state, debate.turn_states("skeptic")) == ("open", ["open"])
    with refused("left-lab"):
        again = {"role": "skeptic", "occupant": Occupant(leaver)}
        debate.do(seats.add_seat, people.chair, **again)
    assert findings(debate.arena) == []


def test_a_proposer_who_is_removed_loses_it_and_a_lead_is_offered_the_chair(people, lab):
    debate = lab_debate(people, lab, proposer=people.spectator, opened=False)

    members.remove(actor=people.chair, lab=lab.pk, person=people.spectator.pk)

    assert not debate.access(people.spectator).visibility.sees_arena
    debate.accept_all()
    assert debate.access(people.chair).member.presides


def test_an_unnamed_reviewers_seat_does_not_empty_when_they_leave(people, lab):
    review = Review(people, **of(lab)).play_to("reviews")
    before = review.kinds()

    leave(lab, people.skeptic)

    assert review.kinds() == before and review.seat_of(people.skeptic).is_accepted
    assert not review.access(people.skeptic).visibility.sees_arena
    assert waiting_on(people.skeptic) == []


def test_what_a_lab_cites_is_not_known_in_other_arenas(people, lab):
    own, other = lab_debate(people, lab).play_to("skeptic"), Debate(people)

    assert known_in(own.arena.pk).filter(names__ref=SOURCE).exists()
    assert not known_in(other.arena.pk).exists()
