"""The home page leads with the questions that a member follows, or with the best debate."""

from django.contrib.auth.models import AnonymousUser

from arena.briefs.queries import home
from arena.knowledge.actions import writing
from arena.process.actions import outcomes
from tests.arguments.cast import Argued
from tests.briefs.cast import CLAIM, id_of, made_final, written
from tests.cast import Debate, words
from tests.governance.senate import Senate
from tests.knowledge.debates import debated

STRANGER = AnonymousUser()


def best():
    found = home.best_debate(STRANGER)
    return found and found.arena.question


def test_a_stranger_is_shown_the_finding_and_crux_of_the_best_debate(people, clock, client):
    Argued(people, question="Argued over", audience="public").find_a_crux()
    clock.forward(hours=1)
    debated(people, terms={"question": "Later, and plain", "audience": "public"})
    made_final(clock)

    shown = words(client.get("/")).partition("Open to everyone")[0]

    assert "Argued over 60% likely. The case of the synthesizer. The crux" in shown
    assert home.best_debate(STRANGER).crux.said.words in shown
    assert "Later, and plain" not in shown


def test_what_is_not_public_or_not_decided_is_never_the_best_debate(people, clock, client):
    for audience in ("members", "invited"):
        Argued(people, question="Kept in", audience=audience).find_a_crux()
    Debate(people, question="Under way", audience="public").play_to("skeptic")
    made_final(clock)

    page = words(client.get("/"))

    assert best() is None and "Kept in" not in page
    assert "Makes the strongest honest case" in page and "Under way" in page


def test_a_debate_that_is_declared_void_gives_up_its_place(people, clock):
    debate = debated(people, terms={"question": "Flawed", "audience": "public"})
    made_final(clock)
    before = best()

    debate.do(outcomes.void, people.administrator, reason="It was rigged.")

    assert (before, best()) == ("Flawed", None)


def test_a_member_sees_what_changed_in_the_questions_that_they_follow(people, clock, signed_in):
    client = signed_in(people.outsider)
    debate = debated(people, terms={"question": CLAIM})
    made_final(clock)
    assert "Questions that you follow None yet" in words(client.get("/"))

    writing.follow(actor=people.outsider, hypothesis=id_of(debate))

    page = words(client.get("/"))
    assert f"Questions that you follow {CLAIM} 60% likely" in page
    assert "A debate found: 60% likely" in page


def test_a_private_finding_on_a_followed_question_does_not_show(people, clock, signed_in):
    question = written(people.chair)
    for person in (people.outsider, people.skeptic):
        writing.follow(actor=person, hypothesis=question)
    debated(people, terms={"question": CLAIM, "audience": "invited"})
    made_final(clock)

    outside, inside = (words(signed_in(one).get("/")) for one in (people.outsider, people.skeptic))

    assert f"{CLAIM} Not yet judged" in outside and "60%" not in outside
    assert "A debate found: 60% likely" in inside


def test_the_questions_that_moved_last_come_first(people, clock, signed_in):
    for statement in (CLAIM, *(f"Claim {letter}" for letter in "ABCD")):
        writing.follow(actor=people.outsider, hypothesis=written(people.chair, statement))
        clock.forward(hours=1)
    debated(people, terms={"question": CLAIM})

    found = home.followed_by(people.outsider)

    shown = [brief.question.statement for brief in found.briefs]
    assert shown == [CLAIM, "Claim D", "Claim C", "Claim B"]
    assert "All 5" in words(signed_in(people.outsider).get("/"))


def test_procedure_is_listed_only_for_those_who_have_a_part_in_it(people, clock, client, signed_in):
    senate = Senate(people)
    senate.open(title="Change the quorum", public=True)
    Debate(people, question="Science", audience="public")

    for visitor in (client, signed_in(people.spectator)):
        page = words(visitor.get("/"))
        assert "Science" in page and "Change the quorum" not in page
    assert "Change the quorum Your turn: Vote" in words(signed_in(senate.members[0]).get("/"))
