import pytest

from arena.evidence.claims import marked, suggested, term


@pytest.mark.parametrize(
    ("line", "claim"),
    [
        ("Smoking increases cancer risk (PMID 14772469).", ("Smoking", "increases", "cancer risk")),
        ("Increased tau lowers the synapse count", ("Increased tau", "decreases", "synapse count")),
        ("Vitamin D does not prevent cancer", ("Vitamin D", "no_effect", "cancer")),
        ("A -> inhibits -> B", ("A", "decreases", "B")),
        ("A → B", ("A", "causes", "B")),
        ("Smoking will not increase risk", ("Smoking", "no_effect", "risk")),
        ("Smoking can’t increase risk", ("Smoking", "no_effect", "risk")),
        ("The drug rarely causes bleeding", None),
        ("Plaque and tau", None),
        ("Tau causes tau", None),
    ],
)
def test_a_marked_claim(line, claim):
    found = marked(line)

    assert (found and (found.cause, found.relation, found.effect)) == claim


def test_only_plain_statements_are_suggested():
    prose = (
        "Aggregated amyloid drives tau spread PMID:5, and tau causes synapse loss in mice. "
        "Does plaque cause decline? If plaque causes decline, so be it. This reduces risk. "
        "The increases in tau are small. No drug prevents it."
    )

    assert [(str(claim), claim.refs) for claim in suggested(prose)] == [
        ("Aggregated amyloid causes tau spread", ("pmid:5",)),
        ("tau causes synapse loss", ("pmid:5",)),
    ]


def test_signs_tell_things_apart_and_spelling_does_not():
    assert term("Anti-amyloid  drugs.") == term("anti amyloid drugs")
    assert len({*map(term, ["CD4+ cells", "CD4- cells", "CD4 cells", "A < B", "A > B"])}) == 5
