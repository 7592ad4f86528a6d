"""Scores uploaded files, by their digests, in a process that is ended if it takes too long."""

from functools import lru_cache

from arena.base import isolated, tables
from arena.base.refusals import Refusal
from arena.challenges import scoring
from arena.evidence import files

LONGEST_SECONDS = 60


@lru_cache(maxsize=4)
def key(digest: str, metric: str, seed: str) -> scoring.Key:
    return isolated.run(scoring.read_key, _content(digest), metric, seed, seconds=LONGEST_SECONDS)


@lru_cache(maxsize=64)
def score(answers: str, predictions: str, metric: str, seed: str) -> scoring.Scored:
    given = (key(answers, metric, seed), _content(predictions), metric, seed)
    try:
        return isolated.run(scoring.score, *given, seconds=LONGEST_SECONDS)
    except (isolated.Overran, isolated.Busy) as error:
        raise Refusal(error.code, f"{error.message} It is unscored, and ranks nowhere.") from None


def _content(digest: str) -> bytes:
    with files.fetch(digest) as file:
        return bytes(file.read(tables.MOST_BYTES + 1))
