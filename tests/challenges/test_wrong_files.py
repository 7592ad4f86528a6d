"""What is said to be at stake, and files that would spoil a tournament in silence."""

import pytest

from arena.challenges import audit, scoring
from arena.challenges.models import Scoring
from arena.spec import Stakes
from governance.queries.matters import matter
from tests.cast import Running, refused, words
from tests.challenges.cast import Bounty, Tournament, table
from tests.journeys.tampering import tampering

ANSWERS = table("answer", Tournament.ANSWERS)


def test_what_is_at_stake_includes_the_pledges(people, clock, signed_in):
    bounty, client = Bounty(people, stakes=Stakes(payout_tokens=50)), signed_in(people.chair)
    agreed = "50 tokens from the treasury, plus whatever its funders pledge"
    assert f"At stake: {agreed}" in words(client.get(bounty.url()))

    bounty.award()

    total = f"{bounty.arena.payouts.get().amount // 1000:,} tokens"
    page = words(client.get(bounty.url()))
    assert total != "50 tokens" and agreed in words(client.get(bounty.url("rules/")))
    assert f"At stake: a payout of {total}" in page and f"{total} at stake" in page
    assert matter(people.chair, bounty.arena).endswith(f"At stake: a payout of {total}.")


def test_the_hidden_answers_cannot_be_the_public_dataset(people, clock):
    contest = Running(people, "benchmark_tournament", {})

    def give(phase, text, **more):
        digest = Tournament.file(contest, people.chair, text)
        contest.answer(people.chair, phase, **{phase: digest}, **more)

    with refused("invalid", "looks like the hidden answers"):
        give("dataset", ANSWERS, task="Guess.")
    give("dataset", table("sick", [bool(n) for n in Tournament.ANSWERS]), task="Guess.")
    with refused("invalid", "gives these answers away, in its column “sick”"):
        give("answers", ANSWERS)
    give("answers", table("answer", [n % 3 for n in range(20)]))
    assert contest.phase == "predictions"


@pytest.mark.parametrize(
    ("answers", "predictions", "stray"),
    [
        (["1", "0"] * 10, ["positive", "negative"] * 10, "“positive” and “negative”"),
        (["1", "0"] * 10, ["yes", "-1", *["0"] * 18], "“-1”"),
        (["cat", "dog"] * 10, ["cats", "dog"] * 10, "“cats”"),
        (["cat", "dog"] * 10, ["bird", *["Dog"] * 19], None),
        ([f"word {n}" for n in range(20)], ["another"] * 20, None),
    ],
)
def test_labels_that_match_no_class_are_named(answers, predictions, stray):
    key = scoring.read_key(table("answer", answers).encode(), "accuracy", "seed")

    said = scoring.score(
        key, table("prediction", predictions).encode(), "accuracy", "seed"
    ).mismatch

    assert said.startswith(f"Some labels match no answer: {stray}.") if stray else not said


def test_wrong_labels_are_refused_and_verify_scores_each_file_again(people, clock):
    tournament = Tournament(people)
    with refused("invalid", "The answers are 0 and 1. This cost no quota."):
        tournament.send(tournament.entrants[0], table("prediction", ["positive"] * 20))
    tournament.predict(tournament.entrants[0], wrong=[8, 9])
    tournament.advance()
    assert audit.findings() == []

    with tampering():
        Scoring.objects.update(hidden=[1, *Scoring.objects.get().hidden[1:]])
        upload, ranking = audit.findings()
    assert "does not earn the scores" in upload and "counts other scores" in ranking
