"""A meta-analysis of the BCG trials. The counts are those of Colditz et al., JAMA 1994."""

from datetime import timedelta

from arena.base import clock
from arena.demo.panels.playing import Play

TRIALS = """study,events,total,control_events,control_total
Aronson 1948,4,123,11,139
Ferguson and Simes 1949,6,306,29,303
Rosenthal 1960,3,231,11,220
Hart and Sutherland 1977,62,13598,248,12867
Frimodt-Møller 1973,33,5069,47,5808
Stein and Aronson 1953,180,1541,372,1451
Vandiviere 1973,8,2545,10,629
Madras trial 1980,505,88391,499,88391
Coetzee and Berjak 1968,29,7499,45,7277
Rosenthal 1961,17,1716,65,1665
Comstock 1974,186,50634,141,27338
Comstock and Webster 1969,5,2498,3,2341
Comstock 1976,27,16913,29,17854
"""


def play() -> None:
    """Long enough ago to be final, under the longer time to appeal that the Senate has set."""
    with clock.set_to(clock.now() - timedelta(days=3)):
        review = _played()
    review.catch_up()


def _played() -> Play:
    cast = {
        "methodologist": ["synthesizer"],
        "expert": ["expert", "reviewer"],
        "model_reviewer": ["skeptic"],
    }
    review = Play(
        "causal_evidence_synthesis",
        cast,
        question="BCG vaccination lowers the risk of tuberculosis",
        notice="Model-written illustration. The trials and their counts are real, but no "
        "person made these judgements.",
    )
    review.answer(
        "synthesizer",
        criteria="Prospective trials of BCG against no vaccine, which counted cases "
        "of tuberculosis.",
        prior=60,
        method="reml",
        measure="risk_ratio",
    )
    review.answer(
        "chair",
        search="The thirteen trials that Colditz and colleagues pooled in JAMA in 1994.",
        studies=TRIALS,
        claims=["BCG vaccination decreases tuberculosis"],
    )
    included = {n: {"decision": "include"} for n in range(1, 14)}
    review.answer("expert", included)
    review.answer(
        "reviewer", included | {11: {"decision": "exclude", "reason": "Was it randomised?"}}
    )
    review.answer(
        "synthesizer",
        {11: {"decision": "include", "reason": "The protocol asks only that it be prospective."}},
    )
    review.answer(
        "skeptic",
        review="The trials differ far more than chance allows, so the mean says little about "
        "any one place.",
        finding="caveats",
    )
    context = review.context("synthesizer")
    review.answer(
        "synthesizer",
        conclusion="On average the vaccine about halves the risk, and no single trial drives that.",
        probability=95,
        scores=dict(
            zip(
                (d.label for d in context.rubric),
                ("0.6", "0.3", "0.9", "0.8", "0.7"),
                strict=True,
            )
        ),
        verdict="supported",
        next_action="challenge",
        causal_claims={claim.id: "confirmed" for claim in context.claims if claim.marked},
        limits=["The largest trial found no effect"],
    )
    return review
