"""`crux tally cruxes`."""

import json

import pytest

from arena.tools.tabular_cruxes import cruxes
from tests.cast import refused

HEADER = "person,side,crux,p_crux,p_if_true,p_if_false\n"
CLEAN = f"{HEADER}Ann,for,Blind trial,0.7,0.9,0.3\nBo,against,Blind trial,0.2,0.7,0.1\n"


def test_the_worked_example_matches(reference_data):
    expected = json.loads((reference_data / "tally/cruxes/worked.json").read_text())["cruxes"]
    found = cruxes((reference_data / "tally/cruxes/worked.csv").read_bytes())["cruxes"]
    assert list(found) == list(expected)
    for name, figures in expected.items():
        assert found[name]["closes"] == pytest.approx(figures["closes"])
        assert found[name]["moves"] == pytest.approx(figures["moves"])


def test_a_table_as_a_spreadsheet_saves_it_gives_the_same():
    saved = (
        "Our ratings\n\nPerson;Side;Crux;P_crux;P_if_true;P_if_false\n"
        "Ann;for;Blind trial;70%;0,9;0,3\n;;;;;\nCy;for;Blind trial;;;\n"
        "Bo;against;BLIND TRIAL;20 %;70%;10%\n"
    )
    assert cruxes(saved.encode()) == cruxes(CLEAN.encode())
    assert cruxes(CLEAN.encode())["cruxes"]["Blind trial"]["closes"] == 0.3


@pytest.mark.parametrize(
    ("rows", "code", "message"),
    [
        ("a,for,x,70,0.9,0.3", "bad-row", "Row 2: the p_crux “70” is not from 0 to 1"),
        ("a,for,x,0.7,,0.3", "bad-row", "Row 2: there is no p_if_true"),
        ("a,for,x,1,1,1\nA,for,X,1,1,1", "bad-row", "Row 3: this person already rated this crux"),
        ("a,for,x,1,1,1\na,against,y,1,1,1", "bad-row", "is on the side “for” in row 2"),
        ("a,for,x,1,1,1\nb,for,x,0,0,0", "too-few", "No crux was rated by two sides"),
        ("a,for,x,,,", "empty", "There is no rating"),
        ("".join(f"p{n},s{n % 2},x,1,1,1\n" for n in range(1002)), "too-big", "limit is 500,000"),
    ],
    ids=range(7),
)
def test_a_faulty_table_names_its_cause(rows, code, message):
    with refused(code, message):
        cruxes(f"{HEADER}{rows}".encode())
