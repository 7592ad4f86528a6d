"""Prose with marked points: how it is read, sealed and shown."""

from pathlib import Path

import pytest

from arena.base.point_marks import marks_in, sentences
from arena.records.database import findings
from arena.setup.actions.mechanisms import install
from arena.spec.fields.argument import Argument
from arena.spec.fields.base import FieldContext, FieldError
from tests.cast import Running, cite

FIELD = Argument(key="argument", label="Argument", points=3)
EXCHANGE = Path(__file__).parents[1] / "mechanisms" / "exchange.toml"


@pytest.mark.parametrize(
    ("typed", "marked"),
    [
        ("So ==it works==. And ==p = 0.01=={mechanism}.", ["it works", "p = 0.01"]),
        ("If a == b and c == d, or x==y and z==w", []),
        ("`==code==` and\n```\n==more==\n```\n==this==", ["this"]),
        ("\\==escaped== and ======= a rule", []),
        ("==never\nclosed==", []),
    ],
)
def test_only_what_was_meant_as_a_point_is_one(typed, marked):
    assert [mark.text for mark in marks_in(typed)] == marked


def test_sentences_end_where_a_reader_would_end_them():
    frame = "Sims et al. 2023 found 0.5 (p < 0.01). Is it “real?” No, e.g. In mice.\n> Quoted"
    assert [frame[start:end] for start, end in sentences(frame)] == [
        "Sims et al. 2023 found 0.5 (p < 0.01).",
        "Is it “real?”",
        "No, e.g. In mice.",
        "Quoted",
    ]


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("==a== ==b== ==c== ==d==", "This marks 4 points, and the limit is 3"),
        ("==a=={hunch}", "is called “hunch”"),
        ("==a=={withheld}", "is called “withheld”"),
        (f"=={'a' * 601}==", "should be a sentence or two"),
        ("[see ==a== here](https://example.org)", "inside a link"),
    ],
)
def test_a_faulty_point_is_named(typed, complaint):
    with pytest.raises(FieldError, match=complaint):
        FIELD.clean(typed, FieldContext())


def test_a_points_words_stay_text():
    shown = FIELD.show("A ==<b onclick=x>**bold**</b>=={Boundary} end", FieldContext())
    assert shown == (
        '<p>A <span class="marked"><mark>&lt;b onclick=x&gt;<strong>bold</strong>&lt;/b&gt;</mark>'
        ' <span class="kind">boundary</span></span> end</p>\n'
    )


def test_each_point_is_sealed_apart_with_its_own_sources(people, clock):
    install(EXCHANGE.read_text())
    run = Running(people, "exchange", {"theorist": [people.theorist], "skeptic": [people.skeptic]})
    typed = "==It works== (PMID:1; PMID:2), unlike PMID:3. ==T9=={S4 assumption}"
    cited = [cite(f"pmid:{number}") for number in (1, 2, 3)]
    turn = run.answer(people.theorist, "theorist", argument=typed, citations=cited)

    assert {name: v for name, v in turn.values.items() if name != "citations"} == {
        "argument": "==T1== (PMID:1; PMID:2), unlike PMID:3. ==T2==",
        "argument.T1": {"text": "It works", "kind": "", "sources": ["pmid:1", "pmid:2"]},
        "argument.T2": {"text": "T9", "kind": "assumption", "sources": []},
    }
    assert turn.values.keys() <= turn.digests.keys()
    assert run.access(people.spectator).visibility.values_of(turn)["argument"] == (
        "==It works=={T1} (PMID:1; PMID:2), unlike PMID:3. ==T9=={T2 assumption}"
    )
    assert findings(run.arena) == []
