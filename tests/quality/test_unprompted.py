from arena.labs.actions import publishing
from arena.process.actions import comments
from benchmarks.quality import actions
from benchmarks.quality.models import Review, WantedReview
from benchmarks.quality.queries import scores
from tests.cast import PERSONAS, account
from tests.labs import cast as labs
from tests.quality.test_quality import Assessment, finished


def work(clock, **wait):
    clock.forward(**wait)
    actions.call_wanted_reviews()


def test_assessors_are_asked_once_when_a_public_debate_ends(people, clock):
    debate = finished(people, audience="public")
    finished(people, audience="members")

    work(clock, minutes=5)
    work(clock, days=1)

    [review] = Review.objects.all()
    assert review.debate == debate.arena and not WantedReview.objects.exists()
    assert people.outsider.notices.filter(arena=review.arena, text="Your turn: Marks").exists()


def test_one_that_was_asked_for_meanwhile_is_not_assessed_twice(people, clock):
    Assessment.of(finished(people, audience="public"))

    work(clock, minutes=5)

    assert Review.objects.count() == 1


def test_with_too_few_people_it_waits_until_there_are_more(people, clock):
    debate = finished(people, audience="public")
    for person in (people.outsider, people.spectator):
        debate.do(comments.comment, person, kind="discussion", text="Well argued.")
    work(clock, minutes=5)
    assert scores.quality(debate.access(people.chair)).is_wanted and not Review.objects.exists()

    account("Test Newcomer")
    work(clock, days=1)

    assert scores.quality(debate.access(people.chair)).state == "being assessed"


def test_a_labs_own_assessment_stays_in_the_lab_when_the_debate_is_published(people, clock):
    lab = labs.usual_lab(people)
    labs.join(lab, people.chair, people.administrator)
    debate = finished(people, **labs.of(lab))
    own = Assessment.of(debate).mark_all()
    assert (own.arena.lab, set(own.assessors)) == (lab, {people.spectator, people.administrator})

    debate.do(publishing.ask_to_publish, people.chair, audience="public")
    labs.agree(debate, *(getattr(people, role) for role in PERSONAS))

    assert own.quality.state == "unrated" and not scores.record_of(people.outsider, people.expert)
    work(clock, minutes=5)
    assert Review.objects.last().arena.audience == "public"
