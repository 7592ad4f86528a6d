"""A hypothesis's page says what all the work on it adds up to."""

import re

import pytest
from django.db import transaction
from django.template.loader import render_to_string

from arena.briefs.queries import brief_of
from arena.evidence import library
from arena.evidence.models import Name, SourceStanding
from arena.evidence.works import work
from arena.knowledge.actions import watch, writing
from arena.process.actions import comments, outcomes, remedies
from arena.process.actions.acting import lock
from tests.arguments.cast import BLIND_TRIAL, SECOND_SOURCE, Argued
from tests.briefs.cast import CLAIM, brief, id_of, made_final, synthesised, written
from tests.cast import SOURCE, Debate, Trial, cite, refused, words
from tests.knowledge.debates import debated
from tests.replaying import step
from tests.web.test_api import Api

TABLE = "study,effect,se,source\nAlpha 2001,1,1,PMID 11\nBeta 2002,3,1,\nGamma 2003,5,1,"


@pytest.fixture
@step
def concluded(people, clock):
    debate = Argued(people)
    debate.say("theorist", "concede", "S1")
    return debate.find_a_crux()


def retract(ref):
    library.want([ref])
    retracted = work(refs=[ref], title="A retracted trial", standing=SourceStanding.RETRACTED)
    library.learn(Name.objects.get(ref=ref), retracted, "PubMed")
    watch.announce_retractions()


def test_it_says_where_it_stands_who_judged_so_and_what_would_settle_it(concluded, people):
    found = Api(people.spectator).get(f"hypotheses/{id_of(concluded)}/brief")

    here, [judgement] = concluded.url(), found["judgements"]
    assert found["headline"] == "60% likely"
    assert (judgement["judge"], judgement["reasoning"], judgement["range"]) == (
        "Test Synthesizer",
        "The case of the synthesizer.",
        "The Theorist stood at 72% and the Skeptic stood at 22%.",
    )
    assert judgement["address"] == f"{here}#c-{concluded.turn('synthesizer').key}"
    assert [(one["words"], one["note"], one["address"]) for one in found["agreed"]] == [
        ("the effect is too small to notice", "conceded by the Theorist", f"{here}points/S1/")
    ]
    assert [(one["note"], one["address"]) for one in found["disputed"]] == [
        ("contested by the Skeptic", f"{here}points/T1/"),
        ("never answered", f"{here}points/T2/"),
    ]
    assert [(one["words"], one["closes"]) for one in found["cruxes"]] == [
        (BLIND_TRIAL, 30),
        ("it holds at every stage", 10),
    ]
    assert [(one["stance"], one["sources"]) for one in found["evidence"]] == [
        ("supports", [SOURCE, SECOND_SOURCE]),
        ("contradicts", []),
    ]


def test_every_link_on_it_leads_somewhere(concluded, people, signed_in):
    client = signed_in(people.synthesizer)
    page = client.get(f"/hypotheses/{id_of(concluded)}/").content.decode().partition("<main")[2]

    links = {one.replace("&amp;", "&") for one in re.findall(r'<a [^>]*href="(/[^"]*)"', page)}

    assert len(links) > 15
    for link in links:
        address, _, place = link.partition("#")
        response = client.get(address)
        assert response.status_code == 200, link
        assert not place or f'id="{place}"' in response.content.decode(), link


def test_a_synthesis_brings_its_studies_and_is_provisional_until_it_is_final(
    people, clock, signed_in
):
    run = synthesised(people, TABLE)
    client, address = signed_in(people.spectator), f"/hypotheses/{id_of(run)}/"

    page = words(client.get(address))
    assert "Provisionally supported, 80% likely" in page and "Nothing has been cited" not in page
    assert "For 3 studies A synthesis of 3 studies Fixed effect provisional" in page
    assert "Pooled difference 3 (1.87 to 4.13), from 3 studies" in page

    made_final(clock)
    assert "rovisional" not in words(client.get(address))


def test_a_study_that_is_cited_and_pooled_twice_counts_once(people, clock):
    synthesised(people, TABLE)
    clock.forward(days=1)
    synthesised(people, "study,effect,se\nbeta 2002,3,1\nDelta 2004,2,1")
    made_final(clock)
    citations = [cite("pmid:11"), cite("pmid:12", label="Gamma 2003"), cite(SOURCE)]

    found = brief(people.chair, debated(people, {"citations": citations}))

    side = found.sides[0]
    assert side.count == 5
    assert "consistent with no effect" in render_to_string("briefs/in_short.html", {"brief": found})
    assert max(side.pools, key=lambda pool: len(pool.studies)).one_by_one == (
        "Of their own intervals, 2 are wholly above 0 and 1 is consistent with no effect."
    )
    assert [one.citation.ref for one in side.cited] == [SOURCE]


def test_a_retraction_takes_a_study_out_of_the_count_and_says_what_is_left(
    people, clock, signed_in
):
    run = synthesised(people, TABLE)
    made_final(clock)
    writing.follow(actor=people.spectator, hypothesis=id_of(run))

    retract("pmid:11")

    page = words(signed_in(people.spectator).get(f"/hypotheses/{id_of(run)}/"))
    assert "For 2 studies" in page
    assert "It pooled Alpha 2001 , which is retracted" in page
    assert "Without that one, the result is 4 (2.61 to 5.39)" in page
    assert brief(people.spectator, run).main_changes[0].words == "A source was marked as retracted"
    assert people.spectator.notices.get(kind="followed").text == (
        f"A source that it relied on has been retracted. You follow “{CLAIM}”"
    )


def test_an_edge_that_a_synthesis_confirms_rests_on_what_it_pooled(people, clock):
    run = synthesised(people, TABLE, claims=["Plaque increases decline"])
    made_final(clock)

    [edge] = brief(people.spectator, run).claims
    assert (edge.strength.name, edge.strength.working) == ("moderate", "its synthesis of 3 studies")
    assert edge.is_solid and edge.doubts == []
    retract("pmid:11")
    [edge] = brief(people.spectator, run).claims
    assert edge.strength.name == "weak" and "no longer stands" in edge.strength.working


def test_a_retracted_paper_that_was_cited_for_neither_side_is_named(people, clock):
    debate = debated(people, {"citations": [cite(), cite("pmid:11", stance="context")]})
    assert brief(people.chair, debate).uncounted == []
    retract("pmid:11")

    assert [one.ref for one in brief(people.chair, debate).uncounted] == ["pmid:11"]


def test_a_point_on_a_retracted_source_or_in_a_corrected_turn_says_so(
    concluded, people, clock, signed_in
):
    clock.forward(hours=1)
    turn = concluded.turn("theorist").key
    concluded.do(comments.correct, people.theorist, contribution=turn, text="It was 27%.")
    retract(SECOND_SOURCE)

    found = brief(people.spectator, concluded)

    assert [line.doubts for line in found.disputed] == [
        ("cites a retracted source", "its turn was corrected"),
        ("its turn was corrected",),
    ]
    assert [one.citation.ref for one in found.sides[0].cited] == [SOURCE]
    [anchor] = [c.address.partition("#")[2] for c in found.changes if "corrected" in c.words]
    assert f'id="{anchor}"' in signed_in(people.spectator).get(concluded.url()).content.decode()
    assert ("The Theorist corrected a turn", "It was 27%.") in [
        (change.words, change.why) for change in found.changes
    ]


def test_syntheses_that_disagree_stand_side_by_side_and_those_that_agree_fold_away(people, clock):
    for probability in ("85", "30", "25"):
        clock.forward(days=1)
        debate = debated(people, probability=probability, argument=f"It is {probability}. So.")

    found = brief(people.spectator, debate)

    assert found.headline == "3 syntheses disagree, from 25% to 85% likely"
    assert [one.probability for one in found.side_by_side] == [25, 85]
    assert [one.probability for one in found.earlier] == [30]
    assert [(change.words, change.why) for change in found.main_changes] == [
        ("A debate found: 25% likely, down from 30%", "It is 25."),
        ("A debate found: 30% likely, down from 85%", "It is 30."),
        ("A debate found: 85% likely", "It is 85."),
    ]


def test_a_debate_under_way_shows_as_such_and_a_private_one_not_at_all(people, clock, client):
    public = written(people.chair, audience="public")
    Argued(people, audience="public").say("skeptic", "undercut", "T1")
    debated(people, terms={"audience": "invited"}, argument="zzsecret", uncertainties=["zzsecret"])

    seen, inside = brief_of(people.outsider, public), brief_of(people.theorist, public)

    assert (seen.headline, len(seen.work)) == ("Being debated, and not yet judged", 1)
    assert {line.doubts for line in seen.disputed} == {("under way",)}
    assert (inside.headline, len(inside.work)) == ("60% likely", 2)
    assert "zzsecret" not in client.get(f"/hypotheses/{public}/").content.decode()


def test_withheld_reasoning_and_a_void_outcome_leave_the_brief(people, clock, signed_in):
    debate = debated(people, argument="zzrude.", uncertainties=["zzrude"], experiments=["zzrude"])
    client, address = signed_in(people.spectator), f"/hypotheses/{id_of(debate)}/"
    assert "zzrude" in words(client.get(address))

    with transaction.atomic():
        turn = debate.arena.contributions.get(stage__phase="synthesizer")
        remedies.withhold(lock(debate.arena.pk), turn, "Rude.", by=people.administrator)
    page = words(client.get(address))
    assert "zzrude" not in page.lower() and "60% likely" in page

    debate.do(outcomes.void, people.chair, reason="A mistake.")
    found = brief(people.spectator, debate)
    assert (found.headline, found.work) == ("Not yet judged", [])
    assert "A debate’s outcome of this date is now void" in [one.words for one in found.changes]


def test_work_of_any_mechanism_is_listed_whether_linked_at_the_start_or_later(people, clock):
    question = written(people.outsider)
    Trial(people, question="Was the pivotal trial rigged?", subjects=[f"hypothesis:{question}"])
    later = Trial(people, question="Were the scans misread?", audience="invited")
    with refused("not-presiding"):
        later.do(writing.link_arena, people.theorist, hypothesis=question)

    later.do(writing.link_arena, people.chair, hypothesis=question)

    def listed(viewer):
        return {(one.work.kind, one.work.title) for one in brief_of(viewer, question).work}

    assert listed(people.outsider) == {("trial", "Was the pivotal trial rigged?")}
    assert len(listed(people.theorist)) == 2
    later.do(writing.unlink_arena, people.chair, hypothesis=question)
    assert listed(people.theorist) == listed(people.outsider)


def test_an_arena_cannot_be_put_on_the_brief_of_a_hypothesis_that_its_proposer_cannot_see(
    people, clock, signed_in
):
    secret = written(people.outsider, "zzsecret causes tangles", "private")

    trial = Trial(people, subjects=[f"hypothesis:{secret}"])

    assert brief_of(people.outsider, secret).work == []
    assert "zzsecret" not in words(signed_in(people.chair).get(trial.url()))


def test_starting_anything_suggests_its_question(people, clock, signed_in):
    question = written(people.outsider, "Vitamin D supplements prevent cancer")
    written(people.outsider, "Vitamin D supplements cure cancer in secret", "private")
    Debate(people, question="Sleep loss harms memory")
    client = signed_in(people.chair)

    def suggested(asked):
        found = Api(people.chair).get(f"hypotheses/suggestions?question={asked}")
        return [one["id"] for one in found["items"]]

    assert suggested("A protocol for testing vitamin D against cancers") == [question]
    assert suggested("Which of the grants should be funded?") == suggested("") == []
    for slug, field in (
        ("peer_review", "about-hypothesis"),
        ("challenge_prize", "links.hypothesis"),
    ):
        assert f"/hypotheses/suggest/?field={field}" in client.get(f"/arenas/new/{slug}/").text
