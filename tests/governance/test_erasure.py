"""Erased words are gone from every table, page and cache, and no more guards are lifted for it."""

import gc
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.base import periodic_jobs
from arena.base.digests import random_key
from arena.knowledge.models import Inquiry
from arena.process.actions import comments
from governance.actions import moderation
from governance.models import Sanction
from tests.cast import Debate, Trial, refused, words
from tests.governance.senate import findings
from tests.governance.test_moderation import everything, whole_database

pytestmark = pytest.mark.usefixtures("clock")
ADDRESS = "12 Alder Lane"


@pytest.fixture
def erase(moderator, clerk):
    def both_agree(running, said, *names, reason="It gives a home address."):
        asked = running.do(
            moderation.ask_to_erase, moderator, said=said.key, names=names, reason=reason
        )
        moderation.answer_erasure(actor=clerk, erasure=asked, agree=True)

    return both_agree


def test_reasons_that_repeat_the_words_go_with_them(people, moderator, erase, signed_in):
    debate = Debate(people).play_to("theorist")
    said = debate.argue("theorist", argument=f"The patient lives at {ADDRESS}, in fact.")
    report = debate.do(moderation.report, people.skeptic, said=said.key, reason=f"See {ADDRESS}!")
    moderation.decide(actor=moderator, report=report, action="withholding", reason=ADDRESS)
    moderation.lift(actor=moderator, sanction=Sanction.objects.get(), reason=ADDRESS.upper())
    with refused("invalid", f"This repeats “{ADDRESS}”"):
        erase(debate, said, "argument", reason=f"Gives {ADDRESS}.")

    erase(debate, said, "argument")

    assert "alder" not in whole_database().lower() and findings() == []
    assert "It gives a home address." in everything(signed_in(people.chair), debate)


def test_a_report_that_comes_afterwards_can_be_erased_by_itself(people, erase):
    debate = Debate(people)
    said = debate.do(comments.comment, people.spectator, kind="question", text="Is it so?")
    debate.do(moderation.report, people.skeptic, said=said.key, reason=f"They live at {ADDRESS}.")

    erase(debate, said, "@reasons")

    assert ADDRESS not in whole_database() and findings() == []
    assert debate.arena.comments.get().text == "Is it so?"


def test_erased_scores_leave_only_their_composite(people, erase, signed_in, clock):
    debate = Debate(people).play_to("synthesizer")
    first = debate.arena.procedure.rubric[0].label
    said = debate.argue("synthesizer", scores=debate.scores("0.61") | {first: "0.37"})
    debate.play_to(None)
    clock.forward(days=4)
    periodic_jobs.run_once()
    decision, composite = debate.outcome.decision, debate.figures("assessment")["composite"]
    assert "0.37" in str(Inquiry.objects.get().scores)

    erase(debate, said, "scores")

    page = everything(signed_in(people.chair), debate)
    assert not re.search(r"\b0\.37\b", page + whole_database())
    assert composite in page and debate.outcome.decision == decision and findings() == []


def test_an_erased_vote_leaves_the_count_and_not_the_card(people, erase):
    trial = Trial(people, items=["Data were invented"]).play_to("verdicts")
    [said], *_ = [trial.vote(juror, "proven") for juror in trial.jurors]

    erase(trial, said, "verdict", "scores", "confidence")

    [item] = trial.figures("verdicts")["items"]
    [card] = [card for card in item["cards"] if card["judge"] == said.voice]
    assert (card["vote"], card["total"], card["confidence"]) == (None, None, None)
    assert item["count"].startswith("3 proven") and findings() == []


def test_withholding_takes_the_evidence_of_a_scorecard_and_leaves_its_scores(
    people, moderator, signed_in
):
    rubric = Debate(people).arena.procedure.rubrics[0]
    first, *others = rubric.dimensions
    asking = rubric.model_copy(
        update={"dimensions": (first.model_copy(update={"evidence": "A passage."}), *others)}
    )
    debate = Debate(people, rubric=asking, question="Tau spreads").play_to("synthesizer")
    scores = debate.scores("0.5") | {first.label: {"score": "0.37", "evidence": ADDRESS}}
    said = debate.argue("synthesizer", scores=scores)
    client = signed_in(people.spectator)
    assert ADDRESS in everything(client, debate.play_to(None))

    report = debate.do(moderation.report, people.skeptic, said=said.key, reason="Private.")
    moderation.decide(actor=moderator, report=report, action="withholding", reason="Private.")

    assert ADDRESS not in everything(client, debate) and "0.37" in words(client.get(debate.url()))
    assert findings() == []


def strings_held_by_caches():
    """Whatever can be reached from a cache, without going through a module or a class."""
    gc.unfreeze()  # What was frozen at the start is not listed, and most caches are that old.
    seen, waiting = set(), [one for one in gc.get_objects() if hasattr(type(one), "cache_clear")]
    gc.freeze()
    while waiting:
        if id(one := waiting.pop()) not in seen:
            seen.add(id(one))
            if isinstance(one, str):
                yield one
            else:
                parts = gc.get_referents(one)
                waiting += [p for p in parts if not (callable(p) or type(p) is type(gc))]


def test_a_process_that_did_not_erase_them_lets_go_of_the_words(people, erase, signed_in):
    first, second = random_key(), random_key()
    debate = Debate(people).play_to("theorist")
    said = debate.argue("theorist", argument=f"It is {first}{second}, so $x^2$.")
    everything(signed_in(people.skeptic), debate)
    assert any(first + second in held for held in strings_held_by_caches())

    erase(debate, said, "argument")  # Nothing commits, so this process is told only by its sweep.
    periodic_jobs.run_once()

    assert not any(first + second in held for held in strings_held_by_caches())


def test_only_the_guard_against_changing_that_one_table_is_lifted(people, erase):
    debate = Debate(people)
    said = debate.do(comments.comment, people.spectator, kind="question", text=ADDRESS)

    with CaptureQueriesContext(connection) as queries:
        erase(debate, said, "text")

    dropped = re.findall(r"DROP TRIGGER IF EXISTS (\w+)", str(queries.captured_queries))
    assert dropped == ["process_comment_no_update"] and findings() == []
