"""Reading a paper, suggesting its passages, and the command that does both."""

import json
import subprocess
import sys
from itertools import pairwise

import pikepdf
import pytest

from arena.base.refusals import Refusal
from arena.evidence.papers import command, reading
from arena.evidence.papers.checking import QuotationChecker
from arena.evidence.papers.suggesting import PassageFinder
from tests.evidence.papers import JATS, pdf
from tests.servers import ROOT

PAPER = reading.read(JATS.encode())
PAGES = [
    [
        "Journal of Tea, page 11",
        "Results",
        "In the first week of the trial we saw that the treat-",
        "ment helped.^12^ Each cup held 10^5^ cells, and those who drank",
    ],
    ["Journal of Tea, page 12", "it slept for longer than those who did not drink any."],
]


def test_jats_is_read_into_sections_paragraphs_and_tables():
    read = [(one.section, one.kind, one.label, one.text[:16]) for one in PAPER.paragraphs]

    assert read[:3] == [
        ("Title", "heading", "", "Tea for sleep"),
        ("Abstract > Results", "heading", "", "Results"),
        ("Abstract > Results", "prose", "", "Tea shortened th"),
    ]
    assert [one[1:] for one in read if one[2]] == [
        ("caption", "Table 1", "Table 1"),
        ("caption", "Table 1", "Cups drunk"),
        ("row", "Table 1", "Arm\tDay\tNight"),
        ("row", "Table 1", "Tea\t12\t3a"),
    ]
    assert "10⁵ cells per m² of leaf, from 12 000 plants" in PAPER.text
    assert "cures" not in PAPER.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_digest_is_of_the_text_however_it_was_saved(encoding):
    assert reading.read(JATS.replace("\n", "\r\n").encode(encoding)).digest == PAPER.digest
    assert reading.read(JATS.replace("0.42", "0.43").encode()).digest != PAPER.digest


def test_an_entity_reads_no_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    xml = f'<!DOCTYPE article [<!ENTITY e SYSTEM "{secret}">]><article><body><p>A &e;</p></body>'

    assert reading.read(f"{xml}</article>".encode()).text == "A &e;"


def test_a_pdf_is_read_across_lines_and_pages_and_keeps_its_superscripts():
    checker = QuotationChecker(reading.read(pdf(*PAGES)))

    whole = checker.check("the treatment helped. Each cup held 10^5 cells, and those who drank it")

    assert (whole.status, whole.passage.section, whole.passage.place) == (
        "found",
        "Results",
        "p. 1",
    )
    assert checker.check("slept for longer").passage.place == "p. 2"
    assert checker.check("Each cup held 10 cells").status == "not_found"


def test_plain_text_has_sections_and_loses_its_line_ends():
    text = "1. Methods\nWe gave a placebo-controlled dose.\n\nRESULTS\nThe placebo-\ncontrolled "
    paper = reading.read(f"{text}treat-\nment worked.12 It was safe (Tea et al. 2003).".encode())

    check = QuotationChecker(paper).check("treatment worked. It was safe.")

    assert (check.status, check.passage.section) == ("found", "Results")
    assert paper.paragraphs[-1].text.startswith("The placebo-controlled treatment worked")


def test_a_pdf_that_is_partly_scanned_cannot_refute():
    check = QuotationChecker(reading.read(pdf(PAGES[0], []))).check("Coffee is better")

    assert (check.status, "scanned" in check.reason) == ("unchecked", True)


@pytest.mark.parametrize(
    ("make", "saying"),
    [
        (lambda: pdf([], []), "probably a scan"),
        (lambda: pdf(*PAGES, encryption=pikepdf.Encryption(user="a", owner="b")), "encrypted"),
        (lambda: pdf(*PAGES)[:200], "PDF is damaged"),
        (lambda: pdf(*[[]] * 501), "501 pages, and the limit is 500"),
        (lambda: JATS[:-30].encode(), "XML is damaged"),
        (lambda: b"<errorBean><errCode>0</errCode></errorBean>", "not JATS"),
        (lambda: b"<set><article/><article/></set>", "has 2 papers"),
        (lambda: b"<!DOCTYPE html><html><p>Sign in", "web page"),
        (lambda: b"PK\x03\x04", "not JATS, PDF or plain text"),
        (lambda: b"a\0b", "NUL bytes"),
        (lambda: b" \n", "no text"),
        (lambda: b"a" * 2_000_001, "more than 2,000,000 characters"),
        (lambda: b"a" * 10_000_001, "the limit is 10,000,000"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(make, saying):
    with pytest.raises(Refusal, match=saying):
        reading.read(make())


@pytest.mark.parametrize(
    ("point", "best"),
    [
        ("Effect of tea versus water on body mass index", "BMI was lower with tea"),
        ("Tea causes a headache", "No difference in headaches"),
    ],
)
def test_a_finding_is_suggested_before_the_plan_for_it(point, best):
    assert PassageFinder(PAPER).about(point)[0].text.startswith(best)


def test_passages_are_few_short_and_apart_and_none_is_offered_for_another_subject():
    finder = PassageFinder(reading.read(b"Tea helped. " * 300 + b"tea " * 400))

    passages = sorted(finder.about("tea"), key=lambda one: one.start)

    assert len(passages) == 5 and all(len(one.text) <= 600 for one in passages)
    assert all(one.end <= other.start for one, other in pairwise(passages))
    assert finder.about("the orbit of Mars") == []


def test_the_command_prints_quotations_then_points_and_exits_1_for_one_not_found(tmp_path, capsys):
    (file := tmp_path / "paper").write_text(JATS)
    asked = ["--about", "headache", "--quote", "BMI was lower", "--quote", "over 15 nights"]

    assert command.main([str(file), *asked]) == 1
    found, altered, about = map(json.loads, capsys.readouterr().out.splitlines())
    assert (found["found"], found["section"]) == (True, "Results > Harms")
    assert (altered["found"], "section" in altered) == (False, False)
    assert altered["differences"] == [{"quoted": "15", "actual": "14"}]
    assert about["passages"][0].startswith("No difference in headaches")
    assert command.main([str(tmp_path / "absent"), *asked]) == 2
    assert "Cannot read" in capsys.readouterr().err


def test_the_command_does_not_load_django(tmp_path):
    (file := tmp_path / "paper").write_text(JATS)
    line = [sys.executable, "-X", "importtime", ROOT / "manage.py", "passages", file]

    run = subprocess.run([*line, "--quote", "BMI was lower"], capture_output=True, text=True)

    assert (run.returncode, json.loads(run.stdout)["found"]) == (0, True)
    assert "arena.base.text" in run.stderr and " django" not in run.stderr
