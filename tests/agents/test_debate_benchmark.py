"""A debate is scored beside a direct question, and no question that was finished is left out."""

import json
import signal
from io import StringIO

import pytest
from django.core.management import call_command

from arena.agents import playing
from arena.base.data_folder import DataFolder
from benchmarks.debates import measuring, scoring
from benchmarks.debates.measuring import Attempted
from tests.agents import personas
from tests.agents.cast import NULL, TRIAL, agent
from tests.cast import PERSONAS
from tests.servers import crux

ROWS = [
    (776, "Does plaque removal slow decline?", NULL, "No"),
    (7, "Is it so?", "So.", "maybe"),
    (777, "Do antibodies clear plaque?", TRIAL, "yes"),
]


@pytest.fixture
def file(tmp_path):
    keys, path = ("pmid", "question", "evidence", "label"), tmp_path / "questions.jsonl"
    path.write_text("\n\n".join(json.dumps(dict(zip(keys, row, strict=True))) for row in ROWS))
    return path


@pytest.fixture
def model(people, clock, providers, monkeypatch):
    """The tests' database stands in for the command's own."""
    for role in PERSONAS:
        agent(people, name=f"Test {role}", persona=role)
    monkeypatch.setattr(playing, "scratch_site", lambda options: people.administrator)
    providers.otherwise = personas.play
    return providers


def test_it_scores_a_debate_beside_a_direct_question_even_if_it_is_stopped(
    model, file, monkeypatch
):
    out, debated = StringIO(), measuring.debated

    def until_the_second(person, one):
        if one.answer:
            signal.raise_signal(signal.SIGTERM)
        return debated(person, one)

    monkeypatch.setattr(measuring, "debated", until_the_second)
    with pytest.raises(SystemExit, match="143"):
        call_command("debate_benchmark", file, stdout=out, stderr=StringIO())

    figures = json.loads(out.getvalue())
    assert (figures["questions"], figures["unfinished"]) == (1, 1)
    for way in ("direct", "debate"):  # It says 35%, and the answer is no.
        assert (figures[way]["accuracy"], figures[way]["brier"]) == (1, round(0.35**2, 3))
    assert (figures["debate"]["share_found"], figures["debate"]["cited_its_paper"]) == (1, 1)
    assert figures["debate"]["tokens"] > 10 * figures["direct"]["tokens"]


def test_insufficient_evidence_is_an_abstention_and_is_never_right(model, file):
    def play(path, body):
        reply = personas.play(path, body)
        for key, given in {"probability": "unable", "cruxes": []}.items():
            if key in reply.get("answer", ()):
                reply["answer"][key] = given
        return reply

    model.otherwise, out = play, StringIO()
    call_command("debate_benchmark", file, first=1, stdout=out, stderr=StringIO())

    figures = json.loads(out.getvalue())
    said = {"direct": "35%", "debate": "insufficient evidence"}
    assert figures["each"] == [{"ref": "pmid:776", "answer": "no", **said}]
    assert [figures["debate"][name] for name in ("abstained", "accuracy", "brier")] == [1, 0, 0.25]


def test_whatever_gave_no_probability_counts_as_wrong_and_as_a_half():
    given = [(90, ""), (50, ""), (None, ""), (None, "It stopped.")]
    debates = [Attempted(True, chance, 1, 1, 1, problem) for chance, problem in given]
    direct = Attempted(True, 100, 1, 1, 1)

    figures = scoring.figures([scoring.BothWays("pmid:1", direct, one) for one in debates])

    wanted = {"answered": 2, "abstained": 1, "failed": 1, "accuracy": 0.25, "brier": 0.19}
    assert {name: figures["debate"][name] for name in wanted} == wanted
    assert figures["debate_less_direct"] == {"brier": 0.19, "brier_error": 0.06}
    assert scoring.figures([]) == {"questions": 0}


@pytest.mark.parametrize(
    ("right", "of", "interval"), [(81, 263, [0.255, 0.366]), (0, 20, [0, 0.161])]
)
def test_the_interval_is_wilsons(right, of, interval):
    assert scoring.wilson_interval(right, of) == interval


@pytest.mark.slow
def test_the_command_leaves_an_installation_alone(file, tmp_path):
    """It comes to the provider only once it has found that its data folder has no database."""
    DataFolder(tmp_path).database.touch()

    done = crux("debate-benchmark", file, data=tmp_path)

    assert (done.returncode, "No provider is set" in done.stderr) == (2, True)
