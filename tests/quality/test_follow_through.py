import pytest

from arena.experiments.actions import planning, results
from arena.experiments.queries.origins import ExperimentOrigin
from arena.knowledge.actions import artifacts
from arena.process.actions import comments
from tests.cast import Debate, account
from tests.quality.test_quality import Assessment, finished


@pytest.fixture
def review(people, clock):
    return Assessment.of(finished(people)).mark_all()


def link(review, owner, kind, audience="members"):
    content = artifacts.Content(f"A {kind}", "Text.", audience)
    made = artifacts.create(actor=owner, kind=kind, content=content)
    to = f"hypothesis:{review.debate.arena.inquiry.hypothesis_id}"
    artifacts.link(actor=owner, artifact=made.pk, relation="supports", to=to)


def kinds(review):
    return [one.kind for one in review.quality.sequels]


def test_the_debates_own_correction_and_its_speakers_artifacts_earn_nothing(review, people):
    said = review.debate.arena.contributions.get(stage__phase="expert")

    review.debate.do(comments.correct, people.expert, contribution=said.key, text="I meant 2019.")
    link(review, people.expert, "dataset")
    link(review, people.chair, "claim")

    assert (kinds(review), review.parts["Follow-through"]) == ([], "0")


def test_kinds_of_thing_count_if_all_can_see_them_and_they_come_within_30_days(review, clock):
    reader = account("Test Reader")
    link(review, reader, "claim", "private")
    link(review, reader, "protocol")
    assert review.parts["Follow-through"] == "0"

    link(review, reader, "dataset")
    link(review, reader, "analysis")
    assert review.parts["Follow-through"] == "50" and review.quality.provisional_until

    clock.forward(days=31)
    link(review, reader, "claim")
    assert kinds(review) == ["An evidence link"] * 2 and not review.quality.provisional_until


def test_an_arena_counts_once_it_has_ended_and_an_experiment_once_it_has_a_result(
    review, people, clock
):
    Debate(people, audience="invited").play_to(None)
    again = Debate(people)
    origin = ExperimentOrigin(hypothesis=review.debate.arena.inquiry.hypothesis_id)
    plan = planning.Plan("A trial", "Blinded.", "Decline is slower.", "members")
    experiment = planning.propose(actor=people.expert, origin=origin, plan=plan)
    assert kinds(review) == []

    again.play_to(None)
    clock.forward(days=90)
    result = results.ReportedResult("negative", "No gap.", data_at="https://data.example/1")
    results.report(actor=people.expert, experiment=experiment.pk, result=result)

    assert kinds(review) == ["Another debate or trial", "An experiment"]
    assert review.quality.working == "(50 + 20 + 100) ÷ 3 × 100% = 57"


def test_an_empty_debate_gets_nothing_for_not_being_moderated(people, clock):
    review = Assessment.of(finished(people, moves=(0, 0, 0, 0)))

    review.mark_all(**{role: {"strengths": []} for role in vars(people)})

    assert (review.parts["Surviving moderation"], review.quality.score) == ("100", "0")
