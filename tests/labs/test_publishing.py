import pytest
from django.contrib.auth.models import AnonymousUser
from django.test import Client

from arena.knowledge.actions import writing
from arena.knowledge.queries.hypotheses import standings
from arena.labs import queries
from arena.labs.actions import publishing
from arena.people.models import User
from arena.process.actions import comments
from arena.process.models import Arena
from arena.reading.invitations import way_back
from arena.reading.waiting import waiting_on
from arena.records.database import findings
from governance.actions.accounts import close_account
from tests.briefs.cast import made_final
from tests.cast import PERSONAS, Review, refused, words
from tests.labs.cast import QUESTION, agree, lab_debate, leave, make_lead, of
from tests.panels.cast import Delphi
from tests.panels.test_personal_links import claim, invite
from tests.web.test_api import Api


@pytest.fixture
def asked(people, lab):
    debate = lab_debate(people, lab).play_to(None)
    debate.do(publishing.ask_to_publish, people.chair, audience="public")
    debate.personas = [getattr(people, role) for role in PERSONAS]
    return debate


def test_the_finding_is_shared_when_the_last_participant_agrees(people, asked, client, signed_in):
    *others, last = asked.personas
    agree(asked, *others)
    assert standings(AnonymousUser()) == [] and client.get(asked.url()).status_code == 404
    assert [duty.address for duty in waiting_on(last)] == [asked.url("publication/")]

    signed_in(last).post(asked.url("publication/"), {"do": "agree"})

    [found] = standings(AnonymousUser())
    assert (found.statement, found.current.probability) == (QUESTION, "60")
    record = words(client.get(asked.url("record/")))
    assert "With the consent of everyone who took part, the lab opened this to anyone." in record
    assert "held in private by Assay Lab" in words(client.get(asked.url()))
    assert findings(asked.arena) == []


def test_those_who_follow_the_question_hear_of_the_finding_only_then_and_once(people, lab):
    wording = writing.Wording(QUESTION, "", "public")
    question = writing.write_down(actor=people.outsider, wording=wording, request_key="a")
    followers = (people.outsider, people.spectator)
    for person in followers:
        writing.follow(actor=person, hypothesis=question.pk)

    def heard():
        told = (p.notices.filter(text__startswith="A new finding") for p in followers)
        return [notices.count() for notices in told]

    debate = lab_debate(people, lab).play_to(None)
    assert heard() == [0, 1] and standings(people.outsider)[0].current is None

    debate.do(publishing.ask_to_publish, people.chair, audience="members")
    agree(debate, *(getattr(people, role) for role in PERSONAS))

    assert heard() == [1, 1] and standings(people.outsider)[0].current.probability == "60"


def test_one_refusal_keeps_it_in_the_lab_and_names_nobody(people, asked, signed_in):
    agree(asked, *asked.personas[:3])

    asked.do(publishing.answer, people.skeptic, agrees=False)

    with refused("moved-on"):
        asked.do(publishing.answer, people.synthesizer, agrees=True)
    record = words(signed_in(people.chair).get(asked.url("record/")))
    assert "Someone who took part refused." in record and "did not agree" not in record
    assert asked.arena.audience == "lab" and waiting_on(people.synthesizer) == []


def test_someone_who_has_left_is_still_asked_and_reads_nothing_else(people, lab, asked, signed_in):
    leave(lab, people.skeptic)
    agree(asked, people.theorist, people.expert, people.synthesizer)
    browser = signed_in(people.skeptic)

    page = words(browser.get(asked.url("publication/")))

    assert "I refuse" in page and "Test Chair" not in page and "Yet to answer" not in page
    assert browser.get(asked.url()).status_code == 404
    assert signed_in(people.outsider).get(asked.url("publication/")).status_code == 404
    browser.post(asked.url("publication/"), {"do": "agree"})
    assert browser.get(asked.url()).status_code == 200


def test_whoever_comments_meanwhile_is_asked_too(people, asked):
    with refused("not-yours"):
        asked.do(publishing.answer, people.spectator, agrees=True)
    asked.do(comments.comment, people.spectator, kind="discussion", text="Our lot was old.")

    agree(asked, *asked.personas)
    assert asked.arena.audience == "lab"

    agree(asked, people.spectator)
    assert asked.arena.audience == "public"


def test_only_a_lead_asks_and_only_once_it_is_final(people, lab):
    debate = lab_debate(people, lab)
    with refused("not-decided"):
        debate.do(publishing.ask_to_publish, people.chair, audience="public")
    debate.play_to(None)

    with refused("not-presiding"):
        debate.do(publishing.ask_to_publish, people.theorist, audience="public")
    with refused("invalid"):
        debate.do(publishing.ask_to_publish, people.chair, audience="invited")


def test_a_request_ends_if_its_lead_leaves(people, lab, asked):
    make_lead(lab, people.chair, people.spectator)

    leave(lab, people.chair)

    assert asked.arena.publication_requests.get().state == "withdrawn"


def test_closing_an_account_is_not_consent(people, asked):
    agree(asked, *asked.personas[:3])

    close_account(actor=people.synthesizer)

    assert (asked.arena.publication_requests.get().state, asked.arena.audience) == (
        "refused",
        "lab",
    )


def test_unnamed_reviewers_are_asked_and_not_listed(people, lab, clock):
    review = Review(people, **of(lab)).play_to("decision")
    review.rule("accept")
    clock.forward(days=4)

    review.do(publishing.ask_to_publish, people.chair, audience="members")

    status = queries.publication_of(review.access(people.spectator))
    assert not {*review.reviewers} & {*status.awaited}
    assert all(queries.publication_of(review.access(p)).may_answer for p in review.reviewers)


def test_a_copy_of_published_work_is_not_the_labs(people, asked):
    agree(asked, *asked.personas)

    made = Api(people.outsider).post("arenas", {"clone_of": asked.arena.pk})

    assert Arena.objects.get(pk=made["id"]).lab is None


def test_a_guest_who_took_part_is_asked_and_answers_through_their_link(people, lab, clock):
    panel = Delphi(people, **of(lab))
    [link] = invite(panel, "guest@far.example")["links"].values()
    claim(link)
    guest = User.objects.get(guest_of=panel.arena.pk)
    for person in (*panel.panel, guest):
        panel.rate(person, 8, 8)
    panel.screen(call="conclude")
    while panel.phase:
        panel.advance()
    made_final(clock)
    panel.do(publishing.ask_to_publish, people.chair, audience="members")
    agree(panel, *panel.panel)
    assert panel.arena.audience == "lab"
    assert guest.notices.get(text__startswith="May the lab publish").address == "guest@far.example"

    mailed = Client()
    assert "Agree to publish it" in words(mailed.post(way_back(guest), follow=True))
    mailed.post(panel.url("publication/"), {"do": "agree"})

    assert panel.arena.audience == "members"
