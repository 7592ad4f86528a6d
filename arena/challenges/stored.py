"""Scores uploaded files, by their digests, in a process that is ended if it takes too long."""

from functools import lru_cache

from arena.base import isolated, tables
from arena.base.refusals import Refusal
from arena.challenges import scoring
from arena.evidence import files

LONGEST_SECONDS = 60


@lru_cache(maxsize=4)
def key(digest: str, metric: str, seed: str) -> scoring.Key:
    return isolated.run(scoring.read_key, content(digest), metric, seed, seconds=LONGEST_SECONDS)


@lru_cache(maxsize=64)
def score(answers: str, predictions: str, metric: str, seed: str) -> scoring.PredictionScores:
    given = (key(answers, metric, seed), content(predictions), metric, seed)
    try:
        return isolated.run(scoring.score, *given, seconds=LONGEST_SECONDS)
    except (isolated.LimitExceeded, isolated.Busy) as error:
        raise Refusal(error.code, f"{error.message} It is unscored, and ranks nowhere.") from None


def check_predictions(answers: str, predictions: str, metric: str, seed: str) -> None:
    if mismatch := score(answers, predictions, metric, seed).mismatch:
        raise Refusal("bad-labels", mismatch)


@lru_cache(maxsize=16)
def could_be_answers(digest: str) -> bool:
    return isolated.run(scoring.holds_only_answered_rows, content(digest), seconds=LONGEST_SECONDS)


@lru_cache(maxsize=16)
def leaking_column(answers: str, public: str, metric: str, seed: str) -> str:
    given = (key(answers, metric, seed), content(public), metric)
    return isolated.run(scoring.leaking_column, *given, seconds=LONGEST_SECONDS)


def content(digest: str) -> bytes:
    with files.fetch(digest) as file:
        return bytes(file.read(tables.MOST_BYTES + 1))
