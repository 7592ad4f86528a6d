import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.evidence.identifiers import Identifier, find, find_in_entry
from arena.evidence.prose import render_cited


def refs(text, finder=find):
    return [identifier.ref for identifier in finder(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PMID:123, pmid 456 and PMID: 123.", ["pmid:123", "pmid:456"]),
        ("PMID: 123, 4567890; 36449413", ["pmid:123", "pmid:4567890", "pmid:36449413"]),
        ("PMID 36449413, 2023", ["pmid:36449413"]),
        ("https://pubmed.ncbi.nlm.nih.gov/123/", ["pmid:123"]),
        ("www.ncbi.nlm.nih.gov/pubmed/123", ["pmid:123"]),
        ("(see DOI: 10.5555/AB(1)-2).", ["doi:10.5555/ab(1)-2"]),
        ("**10.5555/a**, “10.5555/b”—and", ["doi:10.5555/a", "doi:10.5555/b"]),
        ("10.5555/a;10.5555/b,PMID:7", ["doi:10.5555/a", "doi:10.5555/b", "pmid:7"]),
        ("[10.5555/a](https://doi.org/10.5555/a)", ["doi:10.5555/a"]),
        ("<https://doi.org/10.5555%2Fa%23>", ["doi:10.5555/a#"]),
        ("https://example.org/doi/10.5555/a/full?utm=1#top", ["doi:10.5555/a"]),
        ("https://example.org/article?id=10.5555/a&type=pdf", ["doi:10.5555/a"]),
        (
            "https://www.biorxiv.org/content/10.1101/2020.01.02.3v2.full",
            ["doi:10.1101/2020.01.02.3"],
        ),
        ("In gse1297 and phs000424", ["dataset:GSE1297", "dataset:phs000424"]),
        ("https://www.ncbi.nlm.nih.gov/geo/query/acc.cgi?acc=GSE1297", ["dataset:GSE1297"]),
        ("(dataset: https://example.org/Data).", ["dataset:https://example.org/Data"]),
        ("In 2023, 10.5 of 12345678 and 110.5555/a, PMID:0, 10.5555/.", []),
        ("dataset:javascript:alert(1)", []),
    ],
)
def test_identifiers_are_found_in_prose(text, expected):
    assert refs(text) == expected


def test_a_bare_number_is_a_pmid_only_where_identifiers_are_asked_for():
    assert refs("36449413, 37459141", find_in_entry) == ["pmid:36449413", "pmid:37459141"]
    assert refs("Smith 2020", find_in_entry) == []


def test_a_doi_is_escaped_in_its_address():
    assert Identifier("doi", "10.5555/a<1>#").url == "https://doi.org/10.5555/a%3C1%3E%23"


def test_awkward_dois_are_recognised_and_linked(reference_data):
    for case in json.loads((reference_data / "references/awkward_dois.json").read_text()):
        expected = Identifier("doi", case["doi"])
        assert find(case["input"]) == find(f"As shown ({case['input']}), it holds.") == [expected]
        assert find(expected.ref) == find(expected.url) == [expected]
        if not case["input"].startswith("["):
            assert f'href="{expected.url}"' in render_cited(case["input"])


@settings(derandomize=True)
@given(st.text("ab1()<>/.;#%_-:?& ", max_size=20), st.sampled_from(["", "https://doi.org/"]))
def test_a_ref_is_recognised_as_itself(suffix, resolver):
    for identifier in find(f"{resolver}10.5555/{suffix}"):
        assert find(identifier.ref) == [identifier]
