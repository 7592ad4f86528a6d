from math import log

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.knowledge.models import Inquiry
from arena.process.actions import deadlines
from arena.records.checking import check
from arena.records.exporting import export_of
from arena.tools.tabular_panels import pool
from tests.cast import Running, refused, words
from tests.web.test_api import Api

IN, OUT = {"decision": "include", "bias": "low"}, {"decision": "exclude"}


@pytest.fixture
def review(people, clock):
    seats = {
        "methodologist": [people.synthesizer],
        "expert": [people.expert, people.theorist],
        "model_reviewer": [people.skeptic],
    }
    review = Running(people, "causal_evidence_synthesis", seats)
    review.protocol = lambda method, measure="risk_ratio": review.answer(
        people.synthesizer, "protocol", criteria="Trials.", prior=20, method=method, measure=measure
    )
    return review


def test_it_pools_what_is_included_and_its_conclusion_updates_the_hypothesis(
    review, people, clock, signed_in
):
    review.protocol("fixed", "difference")
    table = b"Study,Effect,SE\nA,1,1\nB,3,1\nC,50,1\nD,5,1\nE,90,1\n"
    form = {"search": "All.", "claims": "Plaque removal decreases decline", "_do": "submit"}
    signed_in(people.chair).post(
        review.url("answer/collection/"),
        form | {"_file-studies": SimpleUploadedFile("s.csv", table)},
    )
    review.submit(people.expert, "screening", {1: IN, 2: IN, 3: OUT, 4: IN, 5: IN})
    review.submit(
        people.theorist, "screening", {1: IN, 2: IN, 3: OUT, 4: IN | {"bias": "high"}, 5: OUT}
    )
    asked = words(signed_in(people.synthesizer).get(review.url("answer/reconciliation/")))
    assert (
        "4. D" in asked
        and "They differ: exclude / include, low risk." in asked
        and "1. A" not in asked
    )
    settled = {4: IN | {"bias": "some", "reason": "Unblinded."}, 5: OUT | {"reason": "No control."}}
    review.submit(people.synthesizer, "reconciliation", settled)

    page = words(signed_in(people.spectator).get(review.url()))
    assert "Pooled difference 3 (1.87 to 4.13), from 3 studies" in page
    assert "Q = 8 on 2 degrees of freedom (p = 0.018), I² = 75%" in page
    assert "some concerns 5 (3.04 to 6.96) 33.3% 2 (0.614 to 3.39)" in page
    review.advance()
    conclusion = {
        "conclusion": "It holds.",
        "probability": 80,
        "verdict": "supported",
        "next_action": "archive",
    }
    review.answer(people.synthesizer, "conclusion", scores=review.scores("0.5"), **conclusion)
    clock.forward(days=4)
    deadlines.enforce_deadlines()
    assert (Inquiry.objects.get().probability, Inquiry.objects.get().verdict) == ("80", "supported")
    report = check(export_of(review.arena.pk, people.spectator))
    assert report.findings == [] and {state for _, state in report.results} == {"recomputed"}


def test_a_ratio_is_taken_as_reported_and_doubted_as_an_effect(review, people):
    review.protocol("fixed")

    def checked(table):
        answer = {"answer": {"search": "All.", "studies": table}}
        return Api(people.chair).post(f"turns/{review.arena.pk}.2/validate", answer)

    assert "If they are the ratios" in checked("study,effect,se\nA,0.8,0.1")["warnings"][0]
    assert "not inside" in checked("study,RR,lower,upper\nA,2,0.25,1")["fields"]["studies"]
    assert checked("study,RR,lower,upper\nA,0.5,0.25,1")["warnings"] == []
    fit = pool(b"study,RR,lower,upper\nA,0.5,0.25,1")["fixed"]
    assert [fit["estimate"], *fit["interval"]] == pytest.approx([log(0.5), log(0.25), 0], abs=1e-6)


def test_likelihood_ratios_count_once_for_each_group(review, people):
    review.protocol("likelihood_ratios")
    with refused("invalid", "Row 2: there is no likelihood_ratio"):
        review.answer(people.chair, "collection", search="All.", studies="study,effect,se\nA,1,1")
    table = "study,likelihood_ratio,group\nA,2,Cohort\nB,8,cohort\nC,3,"
    review.answer(people.chair, "collection", search="All.", studies=table)
    for expert in (people.expert, people.theorist):
        review.submit(expert, "screening", dict.fromkeys((1, 2, 3), IN))
    assert review.phase == "model_review"
    assert review.figures("ledger")["result"] == {"best": 75, "low": 60, "high": 85.7143}
    assert review.figures("ledger")["studies"][2]["without"]["best"] == 50
