"""What debates do to a hypothesis, and to the graph."""

import csv

import pytest

from arena.base import periodic_jobs
from arena.knowledge.actions import artifacts, hypotheses
from arena.knowledge.queries import graph
from arena.process.actions import outcomes, remedies
from arena.process.queries.answers import field_context
from arena.setup.actions.proposing import accept_amendment, amend
from arena.spec import Stakes
from arena.spec.tailoring import Changes
from arena.web.forms.answer import AnswerForm
from governance.models import Priority, Proposal
from tests.cast import PERSONAS, Debate, Review, cite, refused, words
from tests.governance.senate import Senate, findings
from tests.knowledge.debates import bearer, check, debated, found_sound, standing
from tests.services import article, settle

CLAIM = {"causal_claims": ["Plaque increases decline"]}
PRIVATE = {"audience": "invited"}


def on(debate, *kinds, **terms):
    hypothesis = debate.arena.inquiry.hypothesis_id
    return {"subjects": [f"{kind}:{hypothesis}" for kind in ("hypothesis", *kinds)], **terms}


def validated(people, reviewer):
    cited = [cite(), cite("pmid:2")]
    found_sound(*(citation["ref"] for citation in cited))
    debate = debated(people, {"citations": cited}, probability="80")
    for citation in cited:
        check(debate, reviewer, "verified", citation["ref"])
    check(debate, reviewer, "reproduced")
    hypotheses.promote(actor=people.outsider, hypothesis=debate.arena.inquiry.hypothesis_id)
    return debate


def test_a_debate_tests_the_hypothesis_it_names_or_repeats_or_else_a_new_one(people, clock):
    first, same = Debate(people), Debate(people, question="plaque removal  slows decline!")
    named = Debate(people, **on(first, question="Put another way"))
    other = Debate(people, question="Something else")

    assert [i.arena for i in standing(people.outsider, first).inquiries] == [
        d.arena for d in (first, same, named)
    ]
    assert standing(people.outsider, other).tier.label == "proposed"
    with refused("invalid", "no hypothesis"):
        Debate(people, proposer=people.outsider, **on(Debate(people, question="Hush", **PRIVATE)))


def test_a_final_synthesis_updates_it_and_voiding_takes_that_back(people, clock, signed_in):
    first = debated(people, probability="30", uncertainties=["Old doubt"])
    second = debated(
        people,
        CLAIM,
        terms={"stakes": Stakes(reputation=True)},
        probability="80",
        experiments=["A new trial"],
    )
    assert standing(people.outsider, first).current.probability == "30"
    assert graph.edges(people.outsider) == []

    clock.forward(hours=73)
    periodic_jobs.run_once()

    found = standing(people.outsider, first)
    assert [finding.probability for finding in found.findings] == ["30", "80"]
    page = words(signed_in(people.outsider).get(found.address))
    assert "80% likely to be true" in page and "A new trial" in page and "30% likely" in page
    assert "Randomised trial 1 – –" in page and len(graph.edges(people.outsider)) == 1
    second.do(outcomes.void, people.chair, reason="A mistake.")
    assert standing(people.outsider, first).current.probability == "30"
    assert graph.edges(people.outsider) == []


def test_validate_makes_a_task_challenge_drafts_an_arena_and_archive_shelves(
    people, clock, signed_in
):
    task = debated(people).arena.actions.get()
    challenged = debated(people, next_action="challenge", uncertainties=["The dose"])
    client, draft = signed_in(people.chair), challenged.arena.actions.get().draft_at

    assert (task.kind, task.owner) == ("task", people.chair) and task.title.startswith("Validate")
    form = client.get(draft).context["form"]
    assert form["about-hypothesis"].value() == challenged.arena.inquiry.hypothesis_id
    assert "- The dose" in form["background"].value()
    shelved = debated(people, next_action="archive")
    assert standing(people.chair, shelved).status == "shelved"
    assert standing(people.chair, Debate(people)).status == "open"


def test_only_a_verdict_falsifies_and_only_a_later_one_reverses_it(people, clock, signed_in):
    assert standing(people.chair, debated(people, probability="2")).status == "open"
    against = {"citations": [cite("pmid:7", stance="contradicts", title="The decisive trial")]}
    debate = debated(people, skeptic=against, verdict="falsified", probability="3")
    debated(people, probability="90")

    found = standing(people.chair, debate)
    trail = words(signed_in(people.chair).get(found.address)).partition("that falsified it")[2]
    assert found.status == "falsified" and "Against The decisive trial" in trail
    with refused("falsified"):
        hypotheses.promote(actor=people.chair, hypothesis=found.id)
    assert standing(people.chair, debated(people, verdict="supported")).status == "open"


def test_the_tier_rises_through_gates_that_say_what_is_missing(people, reviewer, clock):
    found_sound(cite()["ref"], "pmid:2")
    debate = debated(people, {"citations": [cite(), cite("pmid:2")]}, probability="80")
    found = standing(people.outsider, debate)
    assert found.tier.label == "debated"
    with refused("gate", "Verified sources in support: it has 0, and needs 2."):
        hypotheses.promote(actor=people.outsider, hypothesis=found.id)
    for ref in (cite()["ref"], "pmid:2"):
        check(debate, reviewer, "verified", ref)
    content = artifacts.Content("A rerun", "Of the trial.", "members")
    analysis = artifacts.create(actor=people.expert, kind="analysis", content=content).pk
    artifacts.link(
        actor=people.expert, artifact=analysis, relation="supports", to=f"hypothesis:{found.id}"
    )
    with refused("gate", "Successful replications: it has 0"):
        hypotheses.promote(actor=people.outsider, hypothesis=found.id)
    artifacts.report_replication(
        actor=reviewer, artifact=analysis, version=1, verdict="reproduced", report="Same."
    )

    assert hypotheses.promote(actor=people.outsider, hypothesis=found.id).label == "validated"
    assert [run.result for run in debate.arena.gate_runs.all()] == [
        "passed",
        "failed",
        "failed",
        "passed",
    ]
    assert standing(people.outsider, debated(people)).tier.label == "validated"


def test_retracted_support_keeps_it_from_rising(people, services, clock):
    pmid = cite()["ref"][5:]
    services.articles[pmid] = article(pmid, retracted=True)
    Debate(people).play_to("skeptic")
    settle(clock)

    debate = debated(people)

    assert standing(people.chair, debate).tier.label == "proposed"
    assert debate.arena.gate_runs.get().missing == [
        "Retracted sources cited in support: it has 1, and may have 0."
    ]


@pytest.mark.parametrize(
    ("verdict", "tier"), [("supported", "validated"), ("unresolved", "debated")]
)
def test_anyone_can_contest_a_promotion(people, reviewer, clock, verdict, tier):
    debate = validated(people, reviewer)
    terms = on(debate, "promotion")
    opened = Debate(people, proposer=people.outsider, accept=False, **terms)
    assert standing(people.chair, opened).is_contested

    debated(people, terms=terms, verdict=verdict)

    assert standing(people.chair, debate).tier.label == tier


def test_the_senate_demotes_it_and_the_old_debate_cannot_undo_that(people, reviewer, clock):
    senate, found = Senate(people), standing(people.chair, debate := validated(people, reviewer))

    senate.carry("tier", {"hypothesis": found.id, "tier": "proposed"})

    assert standing(people.chair, debate).tier.label == "proposed"
    with refused("demoted"):
        hypotheses.promote(actor=people.chair, hypothesis=found.id)
    assert findings() == []


def test_an_unresolved_debate_waits_in_the_backlog_for_a_sponsor(people, clock, signed_in):
    senate = Senate(people)
    debated(people, terms={"question": "A settled matter"}, probability="90")
    debated(people, terms={"question": "A private matter", **PRIVATE}, probability="unable")
    arena = debated(people, probability="50").arena
    client, address = signed_in(senate.members[0]), f"/senate/backlog/{arena.pk}/"

    page = words(client.get("/senate/backlog/"))
    assert arena.question in page and "matter" not in page
    assert "Only a senator" in words(signed_in(people.outsider).post(address, follow=True))
    client.post(address)
    clock.forward(hours=49)
    periodic_jobs.run_once()
    senate.vote(Proposal.objects.get(), *["yes"] * 5)

    assert Priority.objects.get().text == arena.question
    assert arena.question not in words(client.get("/senate/backlog/"))


def test_they_are_searched_ranked_and_compared(people, clock, signed_in):
    for question, probability in (("Tau spreads", "20"), ("Tau kills", "90"), ("Diet helps", "70")):
        debated(people, terms={"question": question}, probability=probability)
    client, headers = signed_in(people.outsider), bearer(people.outsider)

    found = client.get("/api/v1/hypotheses?q=TAU&order=probability", headers=headers).json()[
        "items"
    ]

    assert [each["statement"] for each in found] == ["Tau kills", "Tau spreads"]
    page = words(client.get("/hypotheses/compare/", {"h": [each["id"] for each in found]}))
    assert "Probability 90% 20%" in page and "Novelty 0.50 0.50" in page


def test_claims_are_marked_suggested_and_confirmed(debate, people):
    debate.play_to("theorist")
    with refused("invalid", "is not a cause, a verb and an effect"):
        debate.argue("theorist", causal_claims=["Plaque, somehow"])
    said = debate.argue("theorist", argument="Tau drives synapse loss.", **CLAIM)
    access = debate.play_to("synthesizer").access(people.synthesizer)
    marked, suggested = field_context(access, access.state.phase).claims
    assert (marked.marked, suggested.marked) == (True, False)

    synthesis = debate.argue("synthesizer", causal_claims={suggested.id: "contested"})
    debate.play_to(None)

    [edge] = graph.edges(people.outsider)
    assert (edge.cause, edge.relation, edge.effect, edge.contested) == (
        "Tau",
        "causes",
        "synapse loss",
        True,
    )
    # The Theorist never marked it, and gave it no source.
    assert (edge.turn, edge.evidence) == (synthesis.key, [])
    remedies.withhold(debate.arena, said, "Rude.", by=people.administrator)
    assert graph.edges(people.outsider) == []


def test_opposed_edges_stand_out_lead_to_their_arguments_and_export(people, clock, signed_in):
    opposed = {"causal_claims": ["plaque does not affect Decline", "=SUM(A1) causes harm"]}
    debate, client = debated(people, CLAIM, opposed), signed_in(people.outsider)
    address = standing(people.outsider, debate).address

    page = client.get(address).content.decode()
    rows = list(
        csv.DictReader(client.get(f"{address}graph.csv").content.decode("utf-8-sig").splitlines())
    )

    turn = debate.arena.contributions.get(stage__phase="theorist").key
    assert f'<a href="{debate.url()}#c-{turn}" class="edge contested"' in page
    assert [(row["cause"], row["contested"]) for row in rows] == [
        ("Plaque", "yes"),
        ("plaque", "yes"),
        ("'=SUM(A1)", "no"),
    ]


@pytest.mark.slow
def test_nothing_of_a_private_arena_changes_what_an_outsider_sees(
    people, reviewer, clock, signed_in
):
    public = debated(people, CLAIM, terms={"audience": "public"}, probability="70")
    found, headers = standing(people.outsider, public), bearer(people.outsider)
    paths = [
        *(
            "/hypotheses/",
            found.address,
            "/hypotheses/graph/",
            "/hypotheses/graph.csv",
            "/evidence/",
        ),
        *(
            "/search/?q=Plaque",
            "/senate/backlog/",
            "/senate/gates/",
            f"/api/v1/hypotheses/{found.id}",
            "/api/v1/graph",
            "/api/v1/evidence",
        ),
    ]

    def seen(person):
        client = signed_in(person)
        return [words(client.get(path, headers=bearer(person))) for path in paths]

    before, insiders = seen(people.outsider), seen(people.chair)
    secret = {"causal_claims": ["Plaque decreases decline"], "citations": [cite(), cite("pmid:9")]}
    debated(people, secret, terms=on(public, question="Hush", **PRIVATE), verdict="falsified")
    hidden = debated(people, terms={"question": "Unsure", **PRIVATE}, probability="50")

    assert seen(people.outsider) == before
    assert all(old != new for old, new in zip(insiders, seen(people.chair), strict=True))
    address = standing(people.chair, hidden).address
    assert signed_in(people.outsider).get(address, headers=headers).status_code == 404


def test_an_artifact_has_versions_links_and_an_audience(people, reviewer, clock, signed_in):
    owner, other = signed_in(people.expert), signed_in(people.outsider)
    form = {
        "kind": "method",
        "title": "An assay",
        "text": "First.",
        "audience": "members",
        "request_key": "k",
    }
    address = owner.post("/artifacts/new/", form).url
    assert owner.post("/artifacts/new/", form).url == address
    mine = artifacts.Content("A secret target", "Hush.", "private")
    target = artifacts.create(actor=people.expert, kind="target", content=mine)
    debate = Debate(people, subjects=[f"artifact:{address.split('/')[2]}"])

    owner.post(f"{address}link/", {"relation": "addresses", "to": f"artifact:{target.pk}"})
    owner.post(f"{address}revise/", {**form, "text": "Second.", "version": 1})

    assert "now at version 2" in words(owner.post(f"{address}revise/", {**form, "version": 1}))
    assert "Only its owner" in words(other.post(f"{address}revise/", {**form, "version": 2}))
    assert "This addresses Target: A secret target" in words(owner.get(address))
    assert "Second." in words(other.get(address)) and "secret" not in words(other.get(address))
    assert "First." in words(other.get(address, {"version": 1}))
    assert "About: An assay (version 1)" in words(other.get(debate.url()))
    assert signed_in(None).get(address).status_code == 404
    with refused("invalid", "unmask"):
        Review(people, blinding="double_blind", subjects=[f"artifact:{target.pk}"])


def test_an_amended_claim_leaves_the_hypothesis_that_it_only_repeated(people, clock):
    early, done = Debate(people), debated(people)

    changes = Changes(question="Homeopathy cures it")
    early.do(amend, people.chair, changes=changes, reason="Better.", version=1)
    for role in PERSONAS:
        early.do(accept_amendment, getattr(people, role), version=2)

    assert standing(people.chair, done).statement == done.arena.question
    assert (standing(people.chair, early).statement, standing(people.chair, early).findings) == (
        "Homeopathy cures it",
        [],
    )


def test_a_contest_drops_the_tier_that_each_viewer_knew(people, clock):
    found_sound(cite()["ref"])
    private = debated(people, terms=PRIVATE)

    debated(people, terms=on(private, "promotion", **PRIVATE), verdict="unresolved")

    assert [tier.label for _, tier in standing(people.chair, private).changes] == [
        "debated",
        "proposed",
    ]


@pytest.mark.parametrize("erased", [False, True])
def test_a_synthesis_keeps_no_copy_of_a_turn_that_has_gone(people, clock, signed_in, erased):
    debate = Debate(people).play_to("theorist")
    rude = {
        "citations": [cite("pmid:5", title="Rude title")],
        "causal_claims": ["Rude cause raises tau"],
    }
    said = debate.argue("theorist", **rude)
    access = debate.play_to("synthesizer").access(people.synthesizer)
    form = AnswerForm(access, access.state.phase, {"argument": "PMID 5"})
    confirmed = {form.context.claims[0].id: "confirmed"}
    synthesis = debate.argue(
        "synthesizer", citations=form.answers()[None]["citations"], causal_claims=confirmed
    )
    debate.play_to(None)
    client = signed_in(people.outsider)
    within = ["", "evidence/", "export.json", "export.bib", f"said/{synthesis.key}/report/"]
    paths = ["/evidence/", standing(people.chair, debate).address, *map(debate.url, within)]
    assert all(b"Rude" in client.get(path).content for path in paths)

    if erased:
        by = {"by": people.administrator, "seconder": people.chair}
        remedies.erase(debate.arena, said, list(rude), "Abuse.", **by)
    else:
        remedies.withhold(debate.arena, said, "Abuse.", by=people.administrator)

    assert [path for path in paths if b"Rude" in client.get(path).content] == []
    assert findings() == []


def test_a_number_too_large_is_not_found(db, client):
    for path in (
        "/hypotheses/{}/",
        "/hypotheses/{}/graph.csv",
        "/api/v1/hypotheses/{}",
        "/artifacts/{}/",
    ):
        assert client.get(path.format(10**25)).status_code == 404
    assert client.get(f"/api/v1/graph?hypothesis={10**25}").json()["count"] == 0
