import io
from fractions import Fraction

import pytest
from openpyxl import Workbook

from arena.base import tables
from tests.cast import refused

pytestmark = pytest.mark.postgres

CLEAN = "item,score\nÉtude,1.5\nb,2\n"


def workbook():
    book, out = Workbook(), io.BytesIO()
    for row in (["Scores"], [], ["Score", "Item"], [1.5, "Étude"], [2, "b"]):
        book.active.append(row)
    book.save(out)
    return out.getvalue()


def read(content):
    rows = tables.read(content, ["item", "score"])
    return [(row.cells["item"], row.number("score")) for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", "\t").encode(),
        "Scores, 2031\n\n SCORE ; Item;note\n1,5; Étude ;x\n;;\n2;b\n".encode(),
        'item,score\n"Étude","1,5"\nitem,score\nb,2,,\n'.encode(),
        "ｉｔｅｍ,score\nE\u0301tude,１.５\nb,2".encode(),
        workbook(),
    ],
    ids=range(10),
)
def test_every_usual_way_of_saving_a_table_reads_the_same(content):
    assert read(content) == [("Étude", Fraction(3, 2)), ("b", 2)]


@pytest.mark.parametrize(
    ("content", "code", "message"),
    [
        (b"item;score\na;1,234", "bad-row", "Row 2: the score “1,234” could be thousands"),
        (b"item,score\na,1,5", "bad-row", "Row 2: it has more cells than the header"),
        (b"item,points\na,1", "no-header", "columns item and score"),
        (b"item,score,Score\na,1,2", "bad-header", "more than one column called score"),
        (b"PK\x03\x04broken", "not-a-table", "Excel"),
        (b"item,score\n" + b"a,1\n" * 200_001, "too-big", "200,000 rows"),
    ],
    ids=range(6),
)
def test_what_is_ambiguous_or_unusable_is_refused_with_its_cause(content, code, message):
    with refused(code, message):
        read(content)


def test_a_formula_is_written_as_text_and_a_number_as_a_number():
    written = tables.write(["a"], [["=1+1"], ["@x"], ["-2"], ["-2+3"], [None]])
    assert written.split("\r\n") == ["a", "'=1+1", "'@x", "-2", "'-2+3", '""', ""]
