"""A file that is called valid can be played."""

from random import Random

import pytest

from arena.process.access import Access
from arena.reading.reports import as_markdown
from arena.records.database import findings
from arena.setup.actions.mechanisms import install
from arena.tools.rehearsal import Rehearsal
from tests.cast import refused
from tests.fuzzing.mechanism_files import SMALL, WORDS, as_toml, grown
from tests.fuzzing.trying import SEED, TIMES

MOST_ANSWERS = 300


def plays(data):
    rehearsal = Rehearsal(install(as_toml(data)))
    for answers, _ in enumerate(rehearsal.steps()):
        assert answers < MOST_ANSWERS
    assert rehearsal.procedure.label in as_markdown(Access(rehearsal.chair, rehearsal.arena))
    return rehearsal.arena.status == "decided" and findings(rehearsal.arena) == []


def with_second(**keys):
    first, second, last = SMALL["phases"]
    return SMALL | {"phases": [first, second | keys, last]}


@pytest.mark.parametrize("seed", range(25 * TIMES))
def test_a_random_file_that_is_valid_plays_to_an_outcome_that_verifies(db, seed):
    data = grown(SMALL, Random(f"{SEED} {seed}"), changes=9)
    assert data != SMALL and plays(data), as_toml(data)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (with_second(who=["audience"], over="each_item", pace="in_order"), "cannot have a `pace`"),
        (SMALL | {"draw": {"role": "rater", "size": 3}}, "rater has at most 2 seats"),
    ],
)
def test_what_nobody_could_play_is_not_valid(db, data, reason):
    with refused("faulty-mechanism") as refusal:
        install(as_toml(data))
    assert reason in refusal.value.message


@pytest.mark.parametrize(
    "field",
    [{"type": "exhibits"}, {"type": "confirmations"}, {"type": "citations", "frozen_only": True}],
)
def test_a_required_choice_among_nothing_stops_nobody(db, field):
    assert plays(with_second(freeze=True, fields=[WORDS, field | {"key": "x", "required": True}]))


def test_a_phase_that_only_time_can_close_is_played(db):
    assert plays(with_second(optional=True) | {"convened": True})


def test_a_pledge_is_a_stake_even_in_a_casual_mechanism(db):
    pledge = {"key": "stake", "type": "pledge", "required": True}
    assert plays(with_second(who=["audience"], fields=[pledge]) | {"casual": True})
