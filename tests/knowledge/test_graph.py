"""Merged names in the causal graph, and the strength of its edges."""

import csv
from dataclasses import replace

import pytest

from arena.arguments import actions as replying
from arena.evidence.citations import Citation, LibraryEntry
from arena.evidence.works import Publication
from arena.knowledge import pathways
from arena.knowledge.actions import names as actions
from arena.knowledge.queries import graph, names
from arena.knowledge.queries.strength import EdgeStrength
from arena.process.actions import remedies
from arena.process.queries.answers import field_context
from tests.cast import Debate, cite, refused, words
from tests.knowledge.test_hypotheses import debated
from tests.web.test_api import Api

RAISES = {"causal_claims": ["Abeta increases decline (PMID 5)"], "citations": [cite("pmid:5")]}
DOES_NOT = {"causal_claims": ["Amyloid does not affect decline"]}
TRIAL, COHORT = "randomised_trial", "cohort"


def merge(person, name="Abeta", kept="Amyloid"):
    return actions.merge(actor=person, name=name, kept=kept, reason="One peptide.")


def drawn(viewer, **query):
    return [(edge.cause_node, edge.contested) for edge in graph.edges(viewer, **query)]


def study(number, design=TRIAL, stance="supports", verdicts=(), **known):
    work = replace(Publication(refs=(f"pmid:{number}",)), **known)
    return Citation(f"pmid:{number}", stance, design, entry=LibraryEntry(work), verdicts=verdicts)


@pytest.mark.parametrize(
    ("line", "strength"),
    [
        ([], "none"),
        ([study(1), study(2, "replication")], "strong"),
        ([study(1)], "moderate"),
        ([study(1), study(2, "meta_analysis"), study(3, "systematic_review")], "moderate"),
        ([study(1, COHORT), study(2, "genetic")], "moderate"),
        ([study(1, COHORT), study(2, "animal"), study(3, "review")], "weak"),
        ([study(1), study(2, refs=("pmid:1", "pmid:2"))], "moderate"),
        ([study(n, trials=("NCT03887455",)) for n in (1, 2)], "moderate"),
        ([study(1), study(2, standing="retracted")], "moderate"),
        ([study(1, standing="expression_of_concern"), study(2, verdicts=("disputed",))], "weak"),
        ([study(1, stance="context")], "none"),
        ([study(n, stance="null_result") for n in (1, 2)], "weak"),
        ([study(1), study(2), study(3, stance="null_result")], "moderate"),
        ([study(1), study(2, stance="contradicts")], "moderate"),
        ([study(n, stance="contradicts") for n in (1, 2)], "strong"),
    ],
)
def test_strength_goes_by_design_stance_and_standing_with_each_study_once(line, strength):
    assert EdgeStrength.of(line, allows_no_effect=False).name == strength


def test_null_results_bear_out_a_claim_of_no_effect():
    line = [study(n, stance="null_result") for n in (1, 2)]

    assert EdgeStrength.of(line, allows_no_effect=True).working == "randomised trial ×2"


def test_an_edge_is_drawn_by_its_own_line_whatever_its_hypothesis_comes_to(
    people, clock, signed_in
):
    lines = ["A increases B (PMID 5, PMID 6)", "B causes C (PMID 7)", "C causes D"]
    cited = [cite("pmid:5"), cite("pmid:6"), cite("pmid:7", design="in_vitro")]
    debate = debated(people, {"causal_claims": lines, "citations": cited}, probability="3")

    page = signed_in(people.outsider).get("/hypotheses/graph/")
    assert f"on “{debate.arena.question}”" in words(page)

    edges = Api(people.outsider).get("graph")["items"]
    assert [edge["strength"] for edge in edges] == ["strong", "weak", "none"]
    assert 'data-strength="strong" aria-label="A increases B, strong evidence' in page.text
    assert "B causes C Weak evidence : in vitro study." in words(page)


def test_a_reply_that_cites_the_same_paper_does_not_hide_its_design(people, clock):
    debate = Debate(people).play_to("theorist")
    debate.argue("theorist", argument="==It rises==.", **RAISES)
    objection = {"to": replying.ReplyTarget("T1"), "move": "undercut", "text": "PMID:5 was small."}
    debate.do(replying.reply, people.skeptic, **objection)
    access = debate.play_to("synthesizer").access(people.synthesizer)
    [claim] = field_context(access, access.state.phase).claims
    debate.argue("synthesizer", causal_claims={claim.id: "confirmed"})
    debate.play_to(None)

    assert [edge.strength.working for edge in graph.edges(people.chair)] == ["randomised trial"]


def test_merged_names_conflict_in_the_drawing_the_table_and_the_api_until_undone(
    people, clock, signed_in
):
    debated(people, RAISES, DOES_NOT)
    browser, program = signed_in(people.expert), Api(people.outsider)
    assert drawn(people.outsider) == [("Abeta", False), ("Amyloid", False)]

    browser.post("/hypotheses/graph/merge/", {"name": "Abeta", "kept": "Amyloid", "reason": "So."})

    table = browser.get("/hypotheses/graph.csv?q=amyloid").content.decode("utf-8-sig")
    rows = [
        (r["cause"], r["cause_node"], r["contested"]) for r in csv.DictReader(table.split("\n"))
    ]
    assert rows == [("Abeta", "Amyloid", "yes"), ("Amyloid", "Amyloid", "yes")]
    assert [edge["contested"] for edge in program.get("graph")["items"]] == [True, True]
    [pathway] = pathways.pathways(graph.edges(people.outsider))
    assert {box.name for box in pathway.boxes} == {"Amyloid", "decline"}

    [made] = program.get("graph/merges")["items"]
    program.post(f"graph/merges/{made['id']}/undo", {"reason": "No."}, expect=403)
    signed_in(people.skeptic).post(
        f"/hypotheses/graph/merges/{made['id']}/undo/", {"reason": "No."}
    )

    assert drawn(people.outsider) == [("Abeta", False), ("Amyloid", False)]
    page = words(browser.get("/hypotheses/graph/"))
    assert "“Abeta” was drawn as “Amyloid” undone Test Expert" in page
    assert "Undone by Test Skeptic" in page


def test_merged_names_agree_across_hypotheses_and_pool_their_studies(people, clock):
    first = debated(people, RAISES)
    again = {"causal_claims": ["Plaque increases decline (PMID 6)"], "citations": [cite("pmid:6")]}
    debated(people, again, DOES_NOT, terms={"question": "Another question"})

    merge(people.chair, "Abeta", "Plaque")
    [pathway] = pathways.pathways(graph.edges(people.outsider))
    assert [arrow.strength.name for arrow in pathway.arrows] == ["strong", "none"]

    merge(people.chair, "Plaque", "Amyloid")
    own = drawn(people.outsider, hypothesis=first.arena.inquiry.hypothesis_id)
    assert own == [("Amyloid", True)]


def test_a_merge_from_a_private_debate_does_not_exist_outside_it(people, clock, signed_in):
    debated(people, RAISES, DOES_NOT, terms={"audience": "invited", "question": "In private"})
    made = merge(people.chair)
    debated(people, RAISES, DOES_NOT)

    assert drawn(people.outsider) == [("Abeta", False), ("Amyloid", False)]
    assert drawn(people.chair) == [("Amyloid", True)] * 4
    assert "One peptide" not in words(signed_in(people.outsider).get("/hypotheses/graph/"))
    with refused("not-found"):
        actions.undo(actor=people.outsider, merge=made.pk, reason="No.")


def test_a_merge_goes_with_a_claim_that_is_withheld(people, clock):
    debate = debated(people, RAISES, DOES_NOT)
    merge(people.chair)

    said = debate.arena.contributions.get(stage__phase="skeptic")
    remedies.withhold(debate.arena, said, "Rude.", by=people.administrator)

    assert (names.merges(people.outsider), drawn(people.outsider)) == ([], [("Abeta", False)])


def test_what_cannot_be_merged_and_by_whom(people, clock):
    debated(people, RAISES, DOES_NOT)

    with refused("not-yours"):
        merge(people.outsider)
    with refused("invalid", "No claim that you can see"):
        merge(people.chair, kept="Tau")
    with refused("invalid", "one acts on the other"):
        merge(people.chair, kept="Decline")
    merge(people.chair)
    with refused("invalid", "already one thing"):
        merge(people.chair, "amyloid", "abeta")


def test_a_private_edge_between_two_merged_names_is_no_loop(people, clock, signed_in):
    debated(people, RAISES, DOES_NOT)
    merge(people.chair)
    private = {"audience": "invited", "question": "In private"}
    debated(people, {"causal_claims": ["Abeta causes amyloid"]}, terms=private)

    assert drawn(people.chair)[-1] == ("Abeta", False)
    assert signed_in(people.chair).get("/hypotheses/graph/").status_code == 200
