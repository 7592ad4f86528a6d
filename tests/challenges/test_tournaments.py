import json

import pytest

from arena.base import periodic_jobs
from arena.challenges import scoring, stored
from arena.challenges.models import Scoring
from arena.process.actions import answering, outcomes, remedies
from arena.process.actions.seating import Occupant
from arena.spec import Stakes
from tests.cast import refused, words
from tests.challenges.cast import Pairwise, Tournament, table
from tests.challenges.hanging import spin
from tests.governance.senate import Senate, file_appeal, findings, hear
from tests.journeys.tampering import tampering
from tests.surfaces import arena_paths
from tests.web.test_api import Api


@pytest.fixture
def tournament(people, clock):
    return Tournament(people, settings={"daily": 2}, stakes=Stakes(payout_tokens=10))


def test_the_hidden_split_decides_with_intervals_and_real_ties(tournament, people, signed_in):
    overfit, steady, equal = tournament.entrants
    tournament.predict(overfit, wrong=range(8, 17))
    tournament.predict(steady, wrong=[0, 1, 2, 3, 8, 9, 10])
    tournament.predict(steady, wrong=[0, 1, 8])
    tournament.predict(equal, wrong=[0, 19])

    board = Api(people.outsider).get(f"challenges/{tournament.arena.pk}/leaderboard")["entrants"]
    assert [(e["entrant"][-1], e["score"], e["too_close"]) for e in board] == [
        ("1", 1, False),
        ("3", 0.875, True),
        ("2", 0.75, True),
    ]
    tournament.advance()
    ranked = tournament.figures("ranking")["ranked"]
    assert [(r["rank"], round(r["score"] * 12), r["too_close"]) for r in ranked] == [
        (1, 11, False),
        (1, 11, False),
        (3, 3, False),
    ]
    assert all(r["low"] < r["score"] <= r["high"] for r in ranked)
    assert "2 entrants tie, with Accuracy 0.91667" in words(
        signed_in(overfit).get(tournament.url())
    )
    assert sorted(tournament.arena.payouts.get().shares) == [[steady.pk, 5000], [equal.pk, 5000]]
    assert findings() == []


def test_a_faulty_file_has_its_ids_named_and_costs_no_quota(tournament, clock):
    entrant = tournament.entrants[0]
    ids = ["r0", "r0", "stray", *(f"r{n}" for n in range(3, 20))]

    named = "Missing ids: “r1” and “r2”. Duplicate ids: “r0”. Unknown ids: “stray”. This cost no"
    for text, saying in (
        (table("prediction", [0] * 20, ids), named),
        ("import os", "No row names"),
    ):
        with refused("invalid", saying):
            tournament.send(entrant, text)
    tournament.predict(entrant)
    with refused("invalid", "uploaded last"):
        tournament.predict(entrant)
    tournament.predict(entrant, wrong=[1])
    with refused("invalid", "used today’s 2 uploads"):
        tournament.predict(entrant, wrong=[2])
    clock.forward(hours=15)
    assert tournament.predict(entrant).values["predictions"]["number"] == 3


def test_scoring_that_fails_ranks_nowhere_and_costs_no_quota(tournament, monkeypatch):
    monkeypatch.setattr(Scoring.objects, "create", lambda **_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        tournament.predict(tournament.entrants[0])
    assert not tournament.arena.contributions.filter(stage__phase="predictions").exists()


def test_answers_and_hidden_scores_are_sealed_even_from_their_entrant(
    tournament, people, signed_in
):
    entrant = tournament.entrants[0]
    tournament.predict(entrant, wrong=[0, 8, 9])
    answers = tournament.url(f"files/{tournament.key.key}/answers/")
    api = f"/api/v1/challenges/{tournament.arena.pk}/leaderboard"

    def surfaces():
        paths = [
            p for p in arena_paths(tournament.arena) if p.endswith(("/refresh/", ".json", ".md"))
        ]
        clients = [signed_in(person) for person in (entrant, people.chair)]
        return [words(client.get(path)) for client in clients for path in (*paths, api)]

    page = words(signed_in(entrant).get(tournament.url()))
    assert "Your uploads file.csv counts 0.875" in page and "0.8333" not in page
    before = surfaces()
    with tampering():
        Scoring.objects.update(hidden=[0.1] * 1001)
        assert surfaces() == before
    assert signed_in(entrant).get(answers).status_code == 404
    tournament.advance()
    assert b"r19,1,hidden" in signed_in(entrant).get(answers).getvalue()


def test_checking_a_file_without_submitting_it_gives_no_score(tournament):
    entrant, phase = tournament.entrants[0], tournament.arena.procedure.phase("predictions")
    given = {None: {"predictions": tournament.file(entrant, table("prediction", [1] * 20))}}
    checked = answering.validate(tournament.access(entrant), phase, given)
    assert checked[None]["predictions"].keys() == {"digest", "name", "size", "number"}


def test_the_curator_cannot_enter_and_the_blank_file_has_every_id(tournament, people, signed_in):
    with refused("apart"):
        tournament.predict(people.chair)
    blank = signed_in(people.outsider).get(f"/challenges/{tournament.arena.pk}/blank.csv")
    assert blank.content.decode("utf-8-sig").split() == ["id,prediction"] + [
        f"r{n}," for n in range(20)
    ]
    assert signed_in(None).get(f"/challenges/{tournament.arena.pk}/blank.csv").status_code == 404


@pytest.mark.parametrize(
    ("metric", "answers", "saying"),
    [
        ("accuracy", [1] * 9, "9 answers, and takes 10"),
        ("auroc", [1] * 12, "Every public answer is the same"),
        ("brier", [2] * 12, "Row 2: the answer “2” is not 0 or 1"),
        ("rmse", ["NaN"] * 12, "is not a number"),
    ],
)
def test_answers_that_cannot_be_scored_are_refused(metric, answers, saying):
    with pytest.raises(Exception, match=saying):
        scoring.read_key(table("answer", answers).encode(), metric, "seed")


def test_labels_match_however_a_spreadsheet_wrote_them():
    key = scoring.read_key(table("answer", [1, 0, "Cat"] * 10).encode(), "accuracy", "seed")
    sent = table("prediction", ["1.0", "FALSE", "cat", "1E+00", "0", "CAT"] * 5).encode()

    assert (len(key.public), len(key.hidden)) == (9, 21)
    assert scoring.score(key, sent, "accuracy", "seed").hidden.value == 1


def test_swiss_rounds_have_byes_both_orders_and_no_rematch(people, clock):
    tournament = Pairwise(people)
    rounds = [tournament.judge_a_round() for _ in range(3)]

    assert all(sorted(p[::-1] for p in one) == sorted(other) for one, other in rounds)
    met = [frozenset(pair.split("-")) for one, _ in rounds for pair in one]
    assert len(met) == len(set(met)) == 6
    figures = tournament.figures("ratings")
    assert sorted(one["byes"] for one in figures["rated"]) == [0, 0, 1, 1, 1]
    assert (tournament.outcome.decision, figures["has_prior"]) == ("Winner: Entry A", True)
    assert findings() == []


def test_judges_see_no_names_or_standings_and_entrants_are_named_at_last(people, clock, signed_in):
    tournament = Pairwise(people, entrants=4, audience="public")
    tournament.judge_a_round()

    def page(person):
        return words(signed_in(person).get(tournament.url()))

    for person in (people.theorist, None):
        assert "Method 0" in page(person)
        assert "Test Entrant" not in page(person) and "Won–lost" not in page(person)
    own = page(tournament.entrants[0])
    assert "Won–lost" in own and "Test Entrant 2" not in own
    turn = Api(people.theorist).get("turns")["items"][0]
    assert turn["answer_schema"]["properties"]["pairs"]["required"] == tournament.pairs(
        people.theorist
    )
    assert "Test Entrant" not in json.dumps(turn)
    tournament.judge_a_round()
    assert "Why Compared in pairs, Entry A won 4 and lost 0. That rates it" in page(None)
    assert "weak prior" in page(None) and "Test Entrant" not in page(None)
    clock.forward(hours=73)
    periodic_jobs.run_once()
    assert "Test Entrant 2" in page(None)


def test_fewer_than_four_entries_give_no_decision(people, clock):
    assert Pairwise(people, entrants=3).outcome.decision == "No decision"


def test_once_the_answers_are_out_nobody_uploads_again(tournament, people):
    Senate(people)
    winner, loser, _ = tournament.entrants
    upload = tournament.predict(winner)
    tournament.predict(loser, wrong=[8, 9])
    tournament.advance()
    tournament.do(outcomes.dispute, loser, reason="They copied the answers.")

    with refused("no-judging"):
        extra = {"hold": tournament.arena.holds.get().key, "occupant": Occupant(people.outsider)}
        tournament.do(outcomes.call_extra_judge, people.chair, **extra)
    remedies.withhold(tournament.arena, upload, "They did.", by=people.administrator)
    hear(file_appeal(tournament, loser), "remand", "remand", "remand")
    assert (tournament.phase, tournament.arena.status) == (None, "decided")
    assert (tournament.arena.payouts.first().shares, findings()) == ([[loser.pk, 10_000]], [])


def test_probabilities_are_not_taken_for_labels(tournament):
    with refused("invalid", "Row 2: the prediction “0.93” is a fraction"):
        tournament.send(tournament.entrants[0], table("prediction", [0.93] * 20))


def test_an_old_tournament_shows_the_ratings_of_its_time(people, clock, signed_in, monkeypatch):
    old = Pairwise(people, entrants=4)
    old.judge_a_round(), old.judge_a_round()
    ratings, client = old.figures("ratings"), signed_in(people.outsider)
    page = words(client.get(old.url("report/")))
    assert "Winner: Entry A" in page

    monkeypatch.setattr("tests.challenges.cast.crowd", lambda *_: old.entrants[::-1])
    rematch = Pairwise(people)
    rematch.judge_a_round(), rematch.judge_a_round()

    assert rematch.outcome.decision == "Winner: Entry A"
    assert (old.figures("ratings"), words(client.get(old.url("report/")))) == (ratings, page)


def test_a_scoring_that_hangs_times_out_ranks_nowhere_and_costs_no_quota(
    tournament, people, monkeypatch
):
    entrant, board = tournament.entrants[0], f"challenges/{tournament.arena.pk}/leaderboard"
    with monkeypatch.context() as patched:
        patched.setattr(stored.scoring, "score", spin)
        patched.setattr(stored, "LONGEST_SECONDS", 0.5)
        patched.setattr(stored.isolated, "SLACK", 100)
        with refused("invalid", "It is unscored, and ranks nowhere. This cost no quota."):
            tournament.predict(entrant)
    assert Api(people.outsider).get(board)["entrants"] == []
    tournament.predict(entrant, wrong=[0])
    assert tournament.predict(entrant).values["predictions"]["number"] == 2
