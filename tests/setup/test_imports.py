"""Lists, sheets and files as people really have them."""

import re

import pytest

from arena.base.refusals import Refusal
from arena.catalogue.built_in import built_in
from arena.challenges import scoring
from arena.panels.forms.file_names import Matcher
from arena.panels.queries.letters import letters
from arena.records.database import findings
from arena.setup.queries import roster_files
from arena.spec.fields import FieldError, amounts
from arena.spec.item_tables import read_items
from arena.tools.tabular import TABULAR
from benchmarks.skills.reading import gold
from tests.cast import refused, words
from tests.panels.cast import Grants

ANN, BO, CY = "ann@example.org", "bo@example.org", "cy@example.org"


@pytest.mark.parametrize(
    ("pasted", "people"),
    [
        (f'"Roe, Ann" <{ANN}>; Lee, Bo <{BO}>; {CY}', {ANN: "Roe, Ann", BO: "Lee, Bo", CY: ""}),
        (f"To: Ann Roe <{ANN}>, {CY}, Bo Lee <{BO}>,", {ANN: "Ann Roe", CY: "", BO: "Bo Lee"}),
        (f"Ann Roe ({ANN})\n2. Bo Lee [mailto:{BO}]", {ANN: "Ann Roe", BO: "Bo Lee"}),
        (f"{ANN} (Roe, Ann), {BO} (Bo Lee)", {ANN: "Roe, Ann", BO: "Bo Lee"}),
        (f"Ann Roe - {ANN}\n{BO}\tBo Lee", {ANN: "Ann Roe", BO: "Bo Lee"}),
        (f"'{ANN}' <{ANN}> and {BO} {CY}", {ANN: "", BO: "", CY: ""}),
        (f"Ann Roe <{ANN}>; Bo Lee", {ANN: "Ann Roe", "Bo Lee": ""}),
        (f"First Name,Last Name,Email\nAnn,Roe,{ANN}", {ANN: "Ann Roe"}),
        (f"Surname;Name;Work e-mail\nRoe;Ann;{ANN}", {ANN: "Ann Roe"}),
        (f"Timestamp,Email Address,What is your name?\n1,{ANN},Ann Roe", {ANN: "Ann Roe"}),
        (f"Your name,Name of institution,Your email\nAnn Roe,A lab,{ANN}", {ANN: "Ann Roe"}),
        (f"```csv\nname,email\nAnn Roe,{ANN}\n```", {ANN: "Ann Roe"}),
        (f"Email\nAnn Roe <{ANN}>", {ANN: "Ann Roe"}),
        ("ann@exam\u200bple.org\u200d", {ANN: ""}),
        ("email\n\u202aann@exam\u00adple.org", {ANN: ""}),
    ],
)
def test_each_person_keeps_their_name(pasted, people):
    entries = roster_files.read(pasted.encode())
    assert [(entry.email, entry.name) for entry in entries] == list(people.items())


def test_a_list_asks_which_column_has_the_name():
    with refused("bad-header", "Which column has the name: “Your name” or “Name on badge”"):
        roster_files.read(f"Email,Your name,Name on badge\n{ANN},Ann Roe,Ann".encode())


@pytest.mark.parametrize(
    ("name", "item"),
    [
        ("3D printed valves - Chen.pdf", 2),
        ("3D_printed_heart_valves_FINAL.docx", 2),
        ("Sorensen application.pdf", 1),
        ("03_proposal.pdf", 3),
        ("Application 3.pdf", 3),
        ("3.pdf", 3),
        ("3 month follow-up.pdf", None),
        ("2-photon imaging.pdf", None),
        ("01 - Chen.pdf", None),
        ("2031 final.pdf", None),
    ],
)
def test_a_file_goes_to_its_own_application_or_to_none(name, item):
    titles = {1: "Sleep and memory", 2: "3D printed heart valves", 3: "Soil microbes"}
    matcher = Matcher(titles, {1: "Sørensen lab", 2: "Chen lab", 3: "Roe lab"})
    assert matcher.match(name).item == item


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        *[
            (w, "12500.50")
            for w in ("12,500.50", "12.500,50 €", "CHF 12’500.5", 12500.5, "1.25005E+04")
        ],
        *[(w, 120_000) for w in ("$120k", "1,20,000", "120 000,00", "0.12M", "EUR120.000,-")],
    ],
)
def test_an_amount_is_read_as_people_write_it(written, stored):
    assert amounts.stored(written) == stored


@pytest.mark.parametrize("written", ["1.250M", 1.234, "12,500,50", "1.25E+05", "10-20k", "-5"])
def test_an_unclear_amount_is_refused(written):
    with pytest.raises(FieldError):
        amounts.stored(written)


def test_a_round_is_funded_to_the_cent(people, signed_in):
    panel = Grants(people, ["12,500.50"] * 2, settings={"budget": "20,000.25", "misfit": "part"})
    panel.declare().review().play_to(None)

    assert "2 of 2 funded, with 20,000.25 of 20,000.25" in words(
        signed_in(people.chair).get(panel.url(""))
    )
    said = " ".join(str(vars(letter)) for letter in letters(panel.access(people.chair)))
    assert "with 7,499.75 of 12,500.50" in said and not list(findings(panel.arena))


def applications(content):
    return read_items(content, built_in()["grant_panel"].items)


def votes(content):
    return TABULAR["vote"](content, roll=9)


@pytest.mark.parametrize(
    ("read", "table"),
    [
        (applications, "title,applicant,Budget (EUR)\nA,a,€1\nB,b,lots\n,c,1\nD,d,£1"),
        (roster_files.read, f"{ANN}\n{BO}\n{CY},a,b\n{CY},a,b\n{CY},a,b"),
        (gold.read, "task,answer\na,b\n,b\nc,\na,b"),
        (lambda c: scoring.read_key(c, "auroc", ""), "id,answer\n1,1\n2,x\n,1\n4,1,1"),
        (votes, "voter,choice\na,yes\nb,perhaps\nc,no,no\na,no"),
        (TABULAR["agreement"], "item,judge,score\n1,a,1\n1,b,x\n1,a,2\n1,c,y"),
        (TABULAR["brier"], "forecast,outcome\n1,1\n2,1\n1,2\n1,1,1"),
        (TABULAR["delphi"], "item,panellist,rating\n1,a,1\n1,b,10\n1,a,2\n,c,1"),
        (TABULAR["pairwise"], "a,b,a_wins,b_wins\nx,y,1,1\nx,x,1,1\nx,y,-1,1\nx,y,1,"),
        (TABULAR["pool"], "study,effect,se\na,1,1\nb,x,1\na,1,1\nd,1,0"),
        (TABULAR["ranked"], "count,ranking\n1,a>b\nx,a>b\n1,a>a\n1,a<b"),
    ],
)
def test_an_import_names_every_bad_row_at_once(read, table):
    with pytest.raises(Refusal) as raised:
        read(table.encode())
    assert re.findall(r"^Row (\d)", raised.value.message, re.MULTILINE) == ["3", "4", "5"]
