"""The course of a debate, from the first poll to the outcome."""

import pytest

from arena.process.actions import comments
from arena.records.database import findings
from arena.spec import RubricSet
from arena.spec.fields.base import Dimension
from tests.cast import PERSONAS, Debate, cite, refused, words

SCORES = ["0.75", "0.7", "0.2", "0.85", "0.55", "0.9", "0.35", "unable", "0.6", "0.65"]


def scores(debate, values):
    return dict(zip((d.label for d in debate.arena.procedure.rubric), values, strict=True))


def figures(debate, key):
    return debate.arena.results.get(key=key).figures


def test_phases_run_in_order_to_a_final_outcome(debate):
    debate.play_to(None)
    order = ["first_convictions", *PERSONAS[:3], "nominations", "crux_ratings", "synthesizer"]
    order += ["another_cycle", "final_convictions"]
    assert [stage.phase for stage in debate.arena.stages.all()] == order
    outcome = debate.arena.outcomes.get()
    assert (outcome.state, outcome.decision) == ("final", "60% likely · Validate")
    assert (debate.arena.status, debate.arena.due_at, findings(debate.arena)) == (
        "decided",
        None,
        [],
    )


def test_the_default_dimensions_and_weights(debate):
    assert [(d.label.lower(), d.weight) for d in debate.arena.procedure.rubric] == [
        ("mechanistic plausibility", 15),
        ("evidence strength", 15),
        ("novelty", 12),
        ("feasibility", 12),
        ("impact", 12),
        ("druggability", 10),
        ("safety", 8),
        ("competitive landscape", 6),
        ("data availability", 5),
        ("reproducibility", 5),
    ]


def test_the_composite_equals_the_arithmetic_beside_it(debate, signed_in, people):
    debate.play_to("synthesizer").argue("synthesizer", scores=scores(debate, SCORES))
    page = words(signed_in(people.spectator).get(debate.play_to(None).url()))
    assert "60% likely to be true 0.63 composite" in page
    assert "add to 59.00. Divided by the 94 points of weight that were scored: 0.63." in page
    assert "Competitive landscape insufficient evidence – 6" in page


def test_evidence_may_be_insufficient_for_everything(debate, signed_in, people):
    unable = scores(debate, ["unable"] * 10)
    debate.play_to("synthesizer").argue("synthesizer", probability="unable", scores=unable)
    debate.play_to(None)
    assert debate.arena.outcomes.get().decision == "Insufficient evidence · Validate"
    assert "there is no composite" in words(signed_in(people.chair).get(debate.url()))


def test_a_score_of_zero_counts(people, clock):
    dimensions = (Dimension(label="A", weight=3), Dimension(label="B", weight=1))
    debate = Debate(people, rubric=RubricSet(label="Own", dimensions=dimensions))
    debate.play_to("synthesizer").argue("synthesizer", probability=0, scores={"A": 0, "B": "1"})
    assert figures(debate.play_to(None), "assessment")["composite"] == "0.25"
    assert debate.arena.outcomes.get().decision == "0% likely · Validate"


def test_the_chart_pairs_each_persons_last_answers(debate, people):
    voters = [people.theorist, people.skeptic, people.expert, people.synthesizer, people.spectator]
    debate.convince(people.theorist, 1)
    for person, conviction in zip(voters, [90, 10, 50, 40, 0], strict=True):
        debate.convince(person, conviction)
    debate.play_to("final_convictions")
    for person, conviction in zip(
        [*voters[1:], people.outsider], [30, 55, 60, 20, 99], strict=True
    ):
        debate.convince(person, conviction)
    debate.advance()
    shift = figures(debate, "shift")
    assert shift["pairs"] == [[0, 20], [10, 30], [40, 60], [50, 55]]
    assert (shift["both"], shift["only_one"]) == (4, 2)


def test_two_people_are_too_few_to_chart(debate, people):
    for phase in ("first_convictions", "final_convictions"):
        debate.play_to(phase)
        debate.convince(people.theorist, 71)
        debate.convince(people.skeptic, 13)
        debate.advance()
    assert figures(debate, "shift")["pairs"] == []


def test_a_changed_conviction_counts_once_and_the_first_stays_on_file(debate, people):
    first, second = debate.convince(people.expert, 10), debate.convince(people.expert, 20)
    assert second.replaces == first
    assert debate.convince(people.expert, 20) == second
    assert debate.arena.contributions.count() == 2


def test_an_open_audience_keeps_the_poll_open_but_a_private_one_can_be_all_in(people, clock):
    for audience, phase in (("members", "first_convictions"), ("invited", "theorist")):
        debate = Debate(people, audience=audience)
        for role in PERSONAS:
            debate.convince(getattr(people, role), 50)
        assert debate.phase == "first_convictions"
        debate.convince(people.chair, 50)
        assert debate.phase == phase


@pytest.mark.parametrize("caller", ["synthesizer", "chair"])
def test_the_synthesizer_or_the_chair_may_call_another_cycle(debate, people, caller):
    debate.play_to("another_cycle")
    with refused("out-of-turn", "Only the Synthesizer or Chair"):
        debate.answer(people.theorist, "another_cycle", call="again")
    debate.answer(getattr(people, caller), "another_cycle", call="again")
    assert (debate.phase, debate.stage.round) == ("theorist", 2)


def test_there_are_three_cycles_at_most_and_the_last_synthesis_counts(debate):
    for _ in range(2):
        debate.play_to("another_cycle").call("again")
    debate.play_to("synthesizer").argue("synthesizer", probability="12.5", next_action="archive")
    assert debate.phase == "final_convictions"
    assert debate.play_to(None).arena.outcomes.get().decision == "12.5% likely · Archive"


def test_an_earlier_synthesis_stands_if_the_last_is_missed(debate, people, signed_in):
    debate.play_to("another_cycle").call("again")
    debate.play_to("synthesizer").advance()
    page = words(signed_in(people.chair).get(debate.play_to(None).url()))
    assert debate.arena.outcomes.get().decision == "60% likely · Validate"
    assert "From cycle 1" in page


def test_the_synthesizer_cites_only_frozen_evidence_which_freezes_anew(debate, people):
    new = "doi:10.5555/new"
    debate.play_to("skeptic")
    comments.comment(
        kind="question", actor=people.spectator, arena=debate.arena, text=f"What about {new}?"
    )
    debate.play_to("synthesizer")
    for answer in ({"citations": [cite(new)]}, {"argument": f"See {new}."}):
        with refused("invalid", f"only the frozen evidence, and not {new}"):
            debate.argue("synthesizer", **answer)
    debate.play_to("another_cycle").call("again")
    debate.play_to("skeptic").argue("skeptic", citations=[cite(new)])
    debate.play_to("synthesizer").argue("synthesizer", citations=[cite(new)])
    snapshots = debate.arena.snapshots.order_by("pk")
    assert [(len(s.contributions), len(s.sources)) for s in snapshots] == [(3, 1), (8, 2)]


def test_with_nothing_frozen_the_synthesizer_need_not_cite(debate):
    while debate.phase != "synthesizer":
        debate.advance()
    assert "citations" not in debate.argue("synthesizer", citations=[]).values


def test_the_evidence_panel_shows_each_source_once_with_every_reading(debate, people, signed_in):
    debate.play_to("theorist").argue("theorist")
    debate.argue(
        "skeptic", citations=[cite("PMID 36449413", stance="null_result", title="A trial")]
    )
    page = words(signed_in(people.spectator).get(debate.url()))
    assert "A trial supports null result randomised trial cited by Theorist, Skeptic" in page


def test_only_its_author_corrects_an_argument_and_the_original_stays(debate, people, signed_in):
    argument = debate.play_to("theorist").argue("theorist", argument="It was 40%.")
    path = debate.url(f"correct/{argument.key}/")
    assert signed_in(people.chair).post(path, {"text": "Forged"}).status_code == 403
    for _ in range(2):
        signed_in(people.theorist).post(path, {"text": "It was 14%."})
    page = words(signed_in(people.spectator).get(debate.url()))
    assert "It was 40%." in page and page.count("It was 14%.") == 1 and "Forged" not in page


def test_questions_are_rate_limited_and_keep_their_text(debate, people, clock, signed_in):
    client = signed_in(people.spectator)
    for number in (1, 2, 2, 3):
        client.post(debate.url("ask/"), {"text": f"Question {number}?"})
    limited = words(client.post(debate.url("ask/"), {"text": "Question 4?"}))
    assert "3 questions in 5 minutes" in limited and "Question 4?" in limited
    clock.forward(minutes=5)
    client.post(debate.url("ask/"), {"text": "Question 4?"})
    assert [c.text for c in debate.arena.comments.all()] == [f"Question {n}?" for n in (1, 2, 3, 4)]
