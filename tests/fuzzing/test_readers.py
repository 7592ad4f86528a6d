"""Whatever a reader is given, it reads it or refuses it in words."""

import json
from random import Random

import pytest
from hypothesis import given, note
from hypothesis import strategies as st

from arena.base.refusals import Refusal
from arena.records import format
from arena.records.checking import check
from arena.records.exporting import whole_record
from arena.spec.fields import FieldError
from arena.tools.tabular import TABULAR
from tests.fuzzing.readers import READERS, of_json
from tests.fuzzing.trying import SEED, bounded, seeded

# Hypothesis takes longer over an example than most readers do, so each example is several tries.
TRIES = 10
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def fuzz(name, reader, examples):
    for sample in reader.samples:
        reader.read(reader.give(sample))

    @seeded(name)
    @bounded(examples)
    @given(st.integers(0, 2**64))
    def reads_or_refuses(dice):
        random = Random(f"{SEED} {name} {dice}")
        for _ in range(TRIES):
            spoilt = reader.spoil(random, random.choice(reader.samples))
            try:
                reader.read(spoilt)
            except (Refusal, FieldError) as refusal:
                assert str(refusal).encode(errors="replace").strip()
            except Exception:
                note(repr(spoilt))
                raise

    reads_or_refuses()


@pytest.mark.parametrize("name", READERS)
def test_a_spoilt_sample_is_read_or_refused(name):
    fuzz(name, READERS[name], examples=5)


def test_every_rule_that_tallies_a_file_is_among_them():
    assert TABULAR.keys() <= READERS.keys()


def test_a_spoilt_record_is_checked_or_refused(panel):
    for rater in panel.raters:
        panel.rate(rater, 1, 2, 3)
    record = json.loads(whole_record(panel.arena).as_text())

    assert record["results"]
    fuzz("record", of_json(lambda content: check(format.parse(content)), record), examples=3)
