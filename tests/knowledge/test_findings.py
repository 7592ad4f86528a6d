"""Whose findings change a hypothesis, which sources count, and which edges are solid."""

import pytest
from django.urls import reverse

from arena.evidence.models import Name
from arena.knowledge.actions.hypotheses import weigh_old_findings
from arena.knowledge.models import Inquiry, Step
from arena.knowledge.queries import graph
from arena.knowledge.queries.evidence import evidence
from arena.people.actions import create_agent
from arena.process.actions import comments
from arena.process.actions.seating import Occupant
from arena.process.queries.answers import field_context
from arena.spec.terms import LinkedSubject
from tests.cast import PERSONAS, SOURCE, Debate, account, cite, refused, words
from tests.journeys.tampering import tampering
from tests.knowledge.debates import bearer, debated, found_sound, standing
from tests.markets.cast import Market
from tests.replaying import step

FALSIFIED = {"verdict": "falsified", "probability": "3"}
SOURCED = {"causal_claims": ["Plaque increases decline (PMID 36449413)"]}
TITLE = "A trial of plaque removal in early disease"


@pytest.fixture
@step
def supported(people, clock):
    found_sound(SOURCE)
    return debated(people, SOURCED, verdict="supported", probability="72", uncertainties=["Dose"])


def alone(people, supported):
    """The outsider takes the two seats that one person may, and the other two are skipped."""
    seats = {"theorist": Occupant(), "skeptic": Occupant()}
    seats |= dict.fromkeys(["expert", "synthesizer"], people.outsider)
    contest = f"promotion:{supported.arena.inquiry.hypothesis_id}"
    debate = Debate(people, seats=seats, subjects=[contest])
    while debate.phase != "expert":
        debate.advance()
    against = {"citations": [cite("pmid:7", stance="contradicts")]}
    debate.argue("expert", causal_claims=["Plaque decreases decline"], **against)
    access = debate.play_to("synthesizer").access(people.outsider)
    confirmed = {c.id: "confirmed" for c in field_context(access, access.state.phase).claims}
    debate.argue("synthesizer", causal_claims=confirmed, **against, **FALSIFIED)
    return debate.play_to(None)


def counts(people, debate):
    return evidence(standing(people.outsider, debate).weighed).by_design


def test_one_person_alone_gives_only_their_own_view(people, supported, signed_in):
    client, found = signed_in(people.spectator), standing(people.spectator, supported)

    def seen():
        whole = client.get(f"/api/v1/hypotheses/{found.id}", headers=bearer(people.spectator))
        kept = {k: v for k, v in whole.json().items() if k not in ("arenas", "own_views")}
        return kept, graph.edges(people.spectator)

    before = seen()
    debate = alone(people, supported)

    assert seen() == before and before[0]["tier"] == "debated"
    assert "Test Outsider’s own view : 3% likely, falsified" in words(client.get(found.address))
    assert "does not change the hypothesis: one side or both" in words(client.get(debate.url()))
    assert "own view, which changes nothing: 3% likely" in people.theorist.notices.latest("pk").text
    link = {"hypothesis": LinkedSubject(ref=f"hypothesis:{found.id}")}
    assert Market(people, links=link).row.opening == 7200


@pytest.mark.parametrize("owner", ["skeptic", "synthesizer"])
def test_an_owner_and_their_agent_are_not_independent(people, clock, owner):
    agent = create_agent(actor=getattr(people, owner), name="Test Agent")

    debate = debated(people, terms={"seats": {"theorist": agent}}, **FALSIFIED)

    found = standing(people.outsider, debate)
    assert (found.status, found.current) == ("open", None)
    assert [view.footing for view in found.own_views] == ["same_person"]


def test_a_later_finding_keeps_the_earlier_and_tells_those_who_may_see_it(
    people, supported, signed_in
):
    seats = {role: account(f"Test Other {role}") for role in PERSONAS}
    told = people.theorist.notices.filter(text__contains="a claim that you debated")
    debated(people, terms={"seats": seats, "audience": "invited"}, **FALSIFIED)
    assert not told.exists()

    debated(people, terms={"seats": seats}, **FALSIFIED)

    found = standing(people.theorist, supported)
    page = words(signed_in(people.theorist).get(found.address))
    assert told.get().text.endswith("has a new finding: 3% likely, falsified")
    inbox = words(signed_in(people.theorist).get(reverse("inbox")))
    assert f"In “{found.statement}”, a claim that you debated has a new finding" in inbox
    assert "findings differ" in page and "2 syntheses disagree, from 3% to 72% likely" in page
    assert "Supported, 72% likely Judged by Test Synthesizer" in page
    assert "Dose the debate left open by its judge" in page
    assert [(e.doubts, e.is_solid) for e in graph.edges(people.theorist)] == [
        (["hypothesis falsified"], True)
    ]


def test_a_paper_counts_once_however_it_is_labelled_or_identified(people, clock):
    first = debated(people, {"citations": [cite(), cite("pmid:2", title=TITLE)]})
    again = [cite(stance="null_result"), cite("doi:10.1000/2", title=TITLE, design="cohort")]
    debated(people, skeptic={"citations": again})

    assert counts(people, first) == [
        ("randomised trial", [0, 0, 0, 1]),
        ("design not agreed", [1, 0, 0, 0]),
    ]


def test_a_source_that_was_not_found_counts_for_no_design(people, clock, signed_in):
    debate = debated(people, SOURCED)
    Name.objects.update(state=Name.State.ABSENT)

    page = words(signed_in(people.outsider).get(standing(people.outsider, debate).address))
    assert counts(people, debate) == [] and "Not counted PMID 36449413 not found" in page
    assert graph.edges(people.outsider)[0].doubts == ["no source"]


def test_a_correction_takes_a_study_out_of_the_count_but_not_the_other_sides(
    people, clock, signed_in
):
    null = cite("pmid:7", stance="null_result")
    debate = Debate(people).play_to("skeptic")
    said = debate.argue("skeptic", citations=[null, cite()])
    about = {"contribution": said.key, "text": "It cleared no plaque."}
    with refused("invalid", "does not cite"):
        debate.do(comments.correct, people.skeptic, not_a_test="pmid:8", **about)
    assert counts(people, debate) == [("randomised trial", [1, 0, 1, 0])]

    client = signed_in(people.skeptic)
    for ref in ("pmid:7", SOURCE):
        client.post(debate.url(f"correct/{said.key}/"), {**about, "not_a_test": ref})
    debate.argue("expert", citations=[null])

    assert counts(people, debate) == [("randomised trial", [1, 0, 0, 0])]
    assert "does not test the claim" in words(client.get(debate.url("evidence/")))


def test_only_a_plain_claim_with_its_own_source_is_solid(people, clock):
    lines = ["A increases B (PMID 5)", "A does not reduce B (PMID 5)", "C may cause D (PMID 5)"]
    debated(people, {"causal_claims": [*lines, "E causes F"], "citations": [cite("pmid:5")]})

    assert [(e.verb, len(e.evidence), e.is_solid) for e in graph.edges(people.outsider)] == [
        ("increases", 1, True),
        ("does not reduce", 1, True),
        ("may cause", 1, False),
        ("causes", 0, False),
    ]


def test_what_an_earlier_release_stored_is_weighed_again(people, supported):
    typed = {"causal_claims": ["A does not increase B"], "argument": "It is false that C causes D."}
    old, solo = debated(people, typed, terms={"question": "Another"}), alone(people, supported)
    said, synthesis = (old.arena.contributions.get(role=r, stage__phase=r) for r in PERSONAS[::3])
    common = {"refs": [SOURCE], "turn": said.key, "contested": False}
    stored = [
        {"cause": "A", "relation": "no_effect", "effect": "B", **common},
        {"cause": "C", "relation": "causes", "effect": "D", **common},
    ]
    hypothesis = solo.arena.inquiry.hypothesis
    Step.objects.create(hypothesis=hypothesis, number=9, arena=solo.arena, kind="one_lower", tier=0)
    Inquiry.objects.update(footing="")
    with tampering():
        values = synthesis.values | {"causal_claims": stored}
        type(synthesis)._base_manager.filter(pk=synthesis.pk).update(values=values)

        weigh_old_findings()

        found = standing(people.outsider, supported)
        assert (found.status, found.tier.label, len(found.own_views)) == ("open", "debated", 1)
        [edge] = graph.edges(people.outsider, old.arena.inquiry.hypothesis_id)
        assert (edge.verb, edge.evidence) == ("does not increase", [])
