"""A hypothesis that is written down, a synthesis on it, and its brief."""

from arena.briefs.queries import brief_of
from arena.knowledge.actions import writing
from arena.process.actions import deadlines
from arena.process.queries.answers import field_context
from tests.cast import Running
from tests.replaying import step

CLAIM = "Plaque removal slows decline"


@step
def written(person, statement=CLAIM, audience="members"):
    return writing.write_down(actor=person, wording=writing.Wording(statement, "", audience)).pk


def id_of(debate):
    return debate.arena.inquiry.hypothesis_id


def brief(viewer, debate):
    return brief_of(viewer, id_of(debate))


@step
def synthesised(people, table, claims=(), **conclusion):
    """Its outcome is provisional for three days."""
    seats = {
        "methodologist": [people.synthesizer],
        "expert": [people.expert, people.theorist],
        "model_reviewer": [people.skeptic],
    }
    run = Running(people, "causal_evidence_synthesis", seats)
    method = {"method": "fixed", "measure": "difference"}
    run.answer(people.synthesizer, "protocol", criteria="Trials.", prior=20, **method)
    run.answer(people.chair, "collection", search="All.", studies=table, claims=list(claims))
    included = {n: {"decision": "include"} for n in range(1, len(table.splitlines()))}
    for expert in seats["expert"]:
        run.submit(expert, "screening", included)
    while run.phase != "conclusion":
        run.advance()
    usual = {"conclusion": "The trials agree.", "probability": 80, "verdict": "supported"}
    given = usual | {"next_action": "archive", "scores": run.scores("0.5")} | conclusion
    if claims:
        access = run.access(people.synthesizer)
        offered = field_context(access, access.state.phase).claims
        given["causal_claims"] = {claim.id: "confirmed" for claim in offered if claim.marked}
    run.answer(people.synthesizer, "conclusion", **given)
    return run


def made_final(clock):
    clock.forward(days=4)
    deadlines.enforce_deadlines()
