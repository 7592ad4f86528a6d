import pytest

from arena.evidence.claims import marked, suggested, term


@pytest.mark.parametrize(
    ("line", "claim"),
    [
        ("Smoking increases cancer risk (PMID 14772469).", ("Smoking", "increases", "cancer risk")),
        ("Increased tau lowers the synapse count", ("Increased tau", "decreases", "synapse count")),
        ("Vitamin D does not prevent cancer", ("Vitamin D", "no_decrease", "cancer")),
        ("A -> inhibits -> B", ("A", "decreases", "B")),
        ("A → B", ("A", "causes", "B")),
        ("Smoking will not increase risk", ("Smoking", "no_increase", "risk")),
        ("Smoking can’t increase risk", ("Smoking", "no_increase", "risk")),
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
        ("Aggregated amyloid drives tau spread", ("pmid:5",)),
        ("tau causes synapse loss", ("pmid:5",)),
    ]


def test_signs_tell_things_apart_and_spelling_does_not():
    assert term("Anti-amyloid  drugs.") == term("anti amyloid drugs")
    assert len({*map(term, ["CD4+ cells", "CD4- cells", "CD4 cells", "A < B", "A > B"])}) == 5


@pytest.mark.parametrize(
    ("line", "cause", "relation", "hedged"),
    [
        ("Drug A does not increase mortality", "Drug A", "no_increase", False),
        ("Drug A failed to reduce mortality", "Drug A", "no_decrease", False),
        ("Drug A can’t cause bleeding", "Drug A", "no_cause", False),
        ("Drug A has no effect on mortality", "Drug A", "no_effect", False),
        ("Allele B may increase bleeding", "Allele B", "increases", True),
        ("Allele B might not increase bleeding", "Allele B", "no_increase", True),
        ("Allele B probably lowers clearance", "Allele B", "decreases", True),
        ("Allele B appears to raise bleeding", "Allele B", "increases", True),
        ("Aβ*56 impairs memory", "Aβ*56", "decreases", False),
        ("HLA-B*57:01 causes hypersensitivity", "HLA-B*57:01", "causes", False),
        ("Lp(a) increases in-hospital mortality", "Lp(a)", "increases", False),
        ("Fibril assembly slightly increases toxicity", "Fibril assembly", "increases", False),
        ("Suppositories reduce thought disorder", "Suppositories", "decreases", False),
        ("NO increases blood flow", "NO", "increases", False),
        ("A allele increases risk", "A allele", "increases", False),
    ],
)
def test_a_claim_is_kept_as_it_was_typed(line, cause, relation, hedged):
    for claim in (marked(line), *suggested(f"{line}."), *suggested(f"- **{line}**")):
        assert (str(claim), claim.cause, claim.relation) == (line, cause, relation)
        assert claim.is_hedged == hedged
    assert len(list(suggested(line))) == 1


@pytest.mark.parametrize(
    "line",
    [
        "It is false that C causes D",
        "Nobody has shown that C prevents D",
        "It beggars belief that C causes D",
        "One trial found C causes D",
        "I doubt C causes D",
        "The Theorist claims C causes D",
        "According to the Theorist, C causes D",
        "C causes D, they say",
        "C supposedly causes D",
        "C is unlikely to cause D",
        "C has not been shown to cause D",
        "No drug prevents D",
        "C causes no harm",
        "Perhaps C causes D",
        "“C causes D” is a slogan",
        "C causes D?",
        "D is caused by C",
        "Risk increases with age",
        "C <-> D",
    ],
)
def test_what_is_denied_reported_or_back_to_front_is_nobodys_claim(line):
    assert (marked(line), list(suggested(line))) == (None, [])


def test_nothing_is_suggested_from_a_quotation_or_from_what_is_then_taken_back():
    assert list(suggested("> C causes D.\n\nC prevents E. That is false.")) == []


def test_a_name_in_quotation_marks_may_hold_any_word():
    assert marked("Training reduces “do not resuscitate” orders").effect.startswith("“do not")
