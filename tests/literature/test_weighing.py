"""What a point rests on, and the Expert's appraisal of it."""

from dataclasses import replace

import pytest

from arena.evidence.citations import Citation, LibraryEntry
from arena.evidence.support import Support, support_of
from arena.evidence.works import Publication
from arena.spec import row_name
from tests.arguments.cast import SECOND_SOURCE, Argued
from tests.cast import SOURCE, cite, refused, words
from tests.literature.cast import CLOSED, OPEN, work

TRIALS = "randomised trial ×2"


def source(ref, design="randomised_trial", **known):
    return Citation(ref, "supports", design, entry=LibraryEntry(Publication(refs=(ref,), **known)))


@pytest.mark.parametrize(
    ("cited", "summary", "cautions"),
    [
        ([], "", []),
        ([source("pmid:1"), source("pmid:2")], TRIALS, []),
        ([source("pmid:1"), source("pmid:1")], "randomised trial", ["one study"]),
        ([source("pmid:1", "meta_analysis")], "meta-analysis", []),
        (
            [source("pmid:1"), source("pmid:2", standing="retracted")],
            "randomised trial",
            ["one study"],
        ),
        ([source("pmid:2", standing="retracted")], "nothing that stands", []),
        (
            [source("doi:10.1101/2020.1"), source("pmid:2", preprint=True)],
            TRIALS,
            ["only preprints"],
        ),
        ([source("arxiv:2001.00001"), source("doi:10.1101/gad.1")], TRIALS, []),
        (
            [
                source("pmid:1", "in_vitro"),
                replace(
                    source("pmid:2"),
                    entry=LibraryEntry(Publication(refs=("pmid:2",), design="animal")),
                ),
            ],
            "in vitro study and randomised trial",
            ["only animal or cell work"],
        ),
        (
            [source("pmid:1", trials=("NCT00000042",)), source("nct:NCT00000042")],
            TRIALS,
            ["one cohort cited twice (NCT00000042)"],
        ),
    ],
)
def test_what_a_point_rests_on(cited, summary, cautions):
    assert support_of(cited) == Support(summary, tuple(cautions))


def test_two_papers_of_one_trial_are_named_beside_the_point(debate, clock, client):
    argument = "==It works== PMID:70000201 PMID:70000203. ==It is safe== PMID:70000203."
    debate.argue("theorist", argument=argument, citations=[cite(OPEN), cite(CLOSED)])
    work(clock)

    page, beside = words(client.get(debate.url())), words(client.get(debate.url("points/T1/")))

    assert f"It works unanswered {TRIALS} · one cohort cited twice (NCT00000042)" in page
    assert "It is safe unanswered randomised trial · one study" in page
    assert f"It rests on: {TRIALS} one cohort cited twice (NCT00000042)" in beside


def test_the_expert_appraises_each_source_in_one_table(people, clock, signed_in):
    debate, expert = Argued(people), signed_in(people.expert)
    first, second = (row_name("appraisals", ref) for ref in (SOURCE, SECOND_SOURCE))
    form = {"argument": "Both are sound PMID:36449413.", "_do": "submit"}
    form |= {f"{row_name('citations', SOURCE)}-{k}": v for k, v in cite().items()}
    form |= {f"{first}-bias": "high", f"{first}-precision": "precise", f"{first}-note": "<b>Open"}

    offered = expert.get(debate.url("answer/expert/")).text
    page = expert.post(debate.url("answer/expert/"), form, follow=True)
    beside = words(signed_in(people.spectator).get(debate.url("points/T2/")))

    assert offered.count("-bias") == 2 and f"{second}-bias" in offered
    assert debate.turn("expert").values["appraisals"] == [
        {"ref": SOURCE, "bias": "high", "precision": "precise", "note": "<b>Open"}
    ]
    assert "randomised trial high risk of bias precise <b>Open" in words(page)
    assert "Domain Expert: high risk of bias, precise. <b>Open" in beside


@pytest.mark.parametrize(
    ("given", "saying"),
    [
        ([{"ref": "pmid:5", "bias": "low"}], "has not been cited here"),
        ([{"ref": SOURCE, "bias": "awful"}], "choose low, some or high"),
        ([{"ref": SOURCE, "grade": "A"}], "has no “grade”"),
        ([{"ref": SOURCE, "bias": "low"}, {"ref": "PMID 36449413"}], "one source twice"),
        ([{"ref": SOURCE, "note": "a" * 301}], "300"),
    ],
)
def test_a_faulty_appraisal_is_refused_with_the_cause(given, saying, people, clock):
    debate = Argued(people)

    with refused("invalid", saying):
        debate.argue("expert", appraisals=given)
