"""The file of questions with known answers that the debate benchmark reads."""

import json

import pytest

from benchmarks.debates import questions
from tests.cast import refused

ROW = {"PMID": "776", "question": "Is it so?", "evidence": "It is.", "label": " No"}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_line_ending_gives_the_same_questions(ending):
    found = questions.read(f"{json.dumps(ROW)}{ending * 2}{json.dumps(ROW)}".encode())

    assert found == [questions.KnownQuestion("pmid:776", "Is it so?", ("It is.",), False)] * 2


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ([ROW], "Line 1 is not one whole JSON object"),
        (ROW | {"PMID": "café"}, "needs “pmid”"),
        (ROW | {"question": None}, "needs “question”"),
        (ROW | {"label": "perhaps"}, "yes, no or maybe"),
    ],
)
def test_a_faulty_line_is_refused_with_its_cause(line, saying):
    with refused("invalid", saying):
        questions.read(json.dumps(line).encode())
