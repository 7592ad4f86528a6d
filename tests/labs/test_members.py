import pytest
from django.contrib.auth.models import AnonymousUser

from arena.knowledge.actions import artifacts, writing
from arena.labs import queries
from arena.labs.actions import members
from arena.notices.queries import inbox
from arena.people.access import labs_of
from arena.people.actions import create_agent
from arena.reading.waiting import waiting_on
from governance.actions.accounts import close_account
from governance.queries.personal_data import personal_data
from tests.cast import refused, words
from tests.decisions.cast import commit, planned, report, written
from tests.labs.cast import QUESTION, join, lab_debate, leave, make_lead
from tests.web.test_api import Api


def test_an_invitation_shows_nothing_until_it_is_accepted(people, lab, signed_in):
    debate, newcomer = lab_debate(people, lab), signed_in(people.outsider)
    pages = (lab.get_absolute_url(), debate.url())

    signed_in(people.chair).post(f"/labs/{lab.pk}/invite/", {"person": people.outsider.pk})

    assert [newcomer.get(page).status_code for page in pages] == [404, 404]
    assert [duty.question for duty in waiting_on(people.outsider)] == ["Assay Lab"]
    assert "Test Chair invites you to Assay Lab" in words(newcomer.get("/labs/"))

    newcomer.post(f"/labs/{lab.pk}/join/")

    assert all(QUESTION in words(newcomer.get(page)) for page in pages)
    assert waiting_on(people.outsider) == []
    assert [row["lab"] for row in personal_data(people.outsider)["labs"]] == [lab.pk]


def test_its_page_lists_its_questions_and_data_which_stay_when_their_owner_leaves(
    people, lab, signed_in
):
    owner, audience = people.theorist, f"lab:{lab.pk}"
    wording = writing.Wording("The new lot reads low", "", audience)
    writing.write_down(actor=owner, wording=wording, request_key="a")
    content = artifacts.Content("Plate 7", "Readings.", audience)
    data = artifacts.create(actor=owner, kind="dataset", content=content)
    lab_debate(people, lab).play_to(None)

    leave(lab, owner)

    page = words(signed_in(people.spectator).get(lab.get_absolute_url()))
    assert "The new lot reads low proposed No finding yet" in page and "Plate 7 Dataset" in page
    assert "60% likely, as judged by Test Synthesizer" in page
    assert signed_in(owner).get(data.get_absolute_url()).status_code == 404


@pytest.mark.parametrize("ended_by", ["declining", "the lead"])
def test_an_invitation_that_has_ended_lets_nobody_in(people, lab, ended_by):
    members.invite(actor=people.chair, lab=lab.pk, person=people.outsider)
    if ended_by == "declining":
        members.answer_invitation(actor=people.outsider, lab=lab.pk, joins=False)
    else:
        members.remove(actor=people.chair, lab=lab.pk, person=people.outsider.pk)

    with refused("not-found"):
        members.answer_invitation(actor=people.outsider, lab=lab.pk, joins=True)
    assert not labs_of(people.outsider) and not labs_of(AnonymousUser())


def test_only_a_lead_runs_the_lab_and_an_administrator_does_not_know_of_it(people, lab):
    for actor, code in ((people.theorist, "not-presiding"), (people.administrator, "not-found")):
        about = {"actor": actor, "lab": lab.pk}
        with refused(code):
            members.invite(**about, person=people.outsider)
        with refused(code):
            members.remove(**about, person=people.skeptic.pk)
        with refused(code):
            members.set_lead(**about, person=actor.pk, is_lead=True)
        with refused(code):
            members.describe(**about, name="Mine")


def test_an_agent_is_no_member_through_its_owner_or_by_invitation(people, lab):
    agent = create_agent(actor=people.theorist, name="Helper")

    with refused("invalid", "An agent is given seats"):
        members.invite(actor=people.chair, lab=lab.pk, person=agent)
    assert not lab_debate(people, lab).access(agent).visibility.sees_arena


def test_a_lab_with_members_always_has_a_lead(people, lab):
    with refused("last-lead"):
        members.remove(actor=people.chair, lab=lab.pk, person=people.chair.pk)
    with refused("last-lead"):
        members.set_lead(actor=people.chair, lab=lab.pk, person=people.chair.pk, is_lead=False)

    make_lead(lab, people.chair, people.expert)
    leave(lab, people.chair)
    close_account(actor=people.expert)

    assert [(one.person, one.is_lead) for one in queries.roster(lab)] == [
        (people.theorist, True),
        (people.skeptic, False),
        (people.spectator, False),
        (people.synthesizer, False),
    ]


def test_someone_who_comes_back_sees_it_all_again(people, lab):
    debate = lab_debate(people, lab)
    leave(lab, people.spectator)
    members.invite(actor=people.chair, lab=lab.pk, person=people.spectator)
    members.answer_invitation(actor=people.spectator, lab=lab.pk, joins=False)
    assert not debate.access(people.spectator).visibility.sees_arena

    join(lab, people.chair, people.spectator)

    assert debate.access(people.spectator).visibility.sees_arena


def test_a_lab_is_founded_and_given_work_through_the_api(people, clock):
    lead, other = Api(people.chair), Api(people.theorist)
    lab = lead.post("labs", {"name": "Assay Lab"})["id"]
    lead.post(f"labs/{lab}/members", {"actor_ref": people.theorist.ref})
    asked = {"mechanism_kind": "debate", "question": QUESTION, "lab": lab}
    assert other.post("arenas", asked, expect=422)["fields"] == {
        "lab": "That is no lab of which you are a member."
    }

    other.post(f"labs/{lab}/invitation", {"agrees": True})
    arena = other.post("arenas", asked)["id"]

    shown = lead.get(f"labs/{lab}")
    assert (shown["arenas"], len(shown["hypotheses"])) == ([arena], 1)
    assert [one["name"] for one in shown["members"]] == ["Test Chair", "Test Theorist"]
    Api(people.outsider).get(f"labs/{lab}", expect=404)


def test_notices_of_the_labs_work_leave_with_the_leaver(people, lab):
    own, leaver = f"lab:{lab.pk}", people.spectator
    secret = written(people.expert, "Zzsecret binds", own)
    shared = written(people.expert, QUESTION, "public")
    for question in (secret, shared):
        writing.follow(actor=leaver, hypothesis=question)
    trial = planned(people.expert, shared, "Zzsecret assay", own)
    commit(leaver, trial, 80, 20)
    report(people.expert, trial)
    report(people.expert, planned(people.expert, secret))
    lab_debate(people, lab).play_to(None)
    report(people.expert, planned(people.expert, shared, "An open trial", "public"), "It fell.")

    def heard():
        return " ".join(inbox(leaver).values_list("text", flat=True))

    assert all(news in heard() for news in ("Zzsecret binds", "Zzsecret assay", "A new finding"))
    leave(lab, leaver)

    assert "Zzsecret" not in heard() and "finding" not in heard()
    assert heard().count("An experiment came out positive") == 1
