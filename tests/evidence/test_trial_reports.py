"""Covers papers/PMC*.xml and papers/expected.json of the outside reference data.

With `-s` it prints the figures that docs/performance.md gives.
"""

import json
import re
import unicodedata

import pytest

from arena.evidence.papers import reading
from arena.evidence.papers.checking import QuotationChecker
from arena.evidence.papers.suggesting import PassageFinder

pytestmark = pytest.mark.slow

ALTERATIONS = [
    (r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 7) % 10) + "7"),
    (r"(?<=\d)\.(?=\d)", ""),
    (r"(?<= )(?=\d+\.\d)", "−"),
    (r"(?<=[ (])[−-](?=\d)", ""),
    ("<", ">"),
    (r"(?<= )(?:not|no) ", ""),
    (r"(?<= )(?:not|no) ", "… "),
    (r"\b(was|were) (?!not)", r"\1 not "),
]


@pytest.fixture
def reports(reference_data):
    folder = reference_data / "papers"
    expected = json.loads((folder / "expected.json").read_text())
    return [
        (reading.read((folder / f"{name}.xml").read_bytes()), expected[name])
        for name in sorted(expected)
    ]


def bare(text):
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def is_hit(passage, evidence):
    text = bare(passage.text)
    return any(one[at : at + 40] in text for one in evidence for at in range(len(one) - 39))


def test_every_true_quotation_is_found_and_no_altered_one(reports):
    wrong, true, altered = [], 0, 0
    for paper, expected in reports:
        check = QuotationChecker(paper).check
        for quote in expected["quotes"]:
            changed = {re.sub(*how, quote, count=1) for how in ALTERATIONS} - {quote}
            wrong += [quote] if check(quote).status != "found" else []
            wrong += [one for one in changed if check(one).status != "not_found"]
            true, altered = true + 1, altered + len(changed)

    print(f"{true} true and {altered} altered quotations")
    assert altered > true > 0 and wrong == []


def test_the_doctors_evidence_is_in_the_top_three_for_four_questions_in_five(reports):
    halves = [[], []]
    for index, (paper, expected) in enumerate(reports):
        finder = PassageFinder(paper)
        for question in expected["questions"]:
            evidence = list(map(bare, question["evidence"]))
            halves[index % 2].append([is_hit(p, evidence) for p in finder.about(question["about"])])

    for half in halves:
        print(len(half), {top: sum(any(hits[:top]) for hits in half) for top in (1, 3, 5)})
    hits = [any(hits[:3]) for half in halves for hits in half]
    assert sum(hits) / len(hits) >= 0.8
