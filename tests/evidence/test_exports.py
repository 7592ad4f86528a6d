"""Each program's export gives one record for each work, and reports every one that it cannot."""

import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from arena.evidence import imports, references
from arena.evidence.models import Source
from arena.evidence.references import authors
from arena.evidence.references.records import Broken, work_of
from arena.evidence.works import family_name
from tests.cast import refused
from tests.evidence.exports import ABSTRACTS, EXPORTS, REFS, TABLES, TITLES
from tests.services import article


def read(written):
    return references.read(written.encode())


def workbook(*sheets):
    book, out = Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(out)
    return out.getvalue()


def rows_of(written):
    return list(csv.reader(io.StringIO(written)))


def assert_both_works(records, refs=REFS):
    assert [(record.title, set(record.refs)) for record in records] == list(
        zip(TITLES, refs, strict=True)
    )
    first = records[0]
    told = (list(map(family_name, first.authors)), first.year, first.venue)
    assert told == (["Test", "Trial"], 2020, "Test J")


def test_every_outside_export_gives_its_records(reference_data):
    folder = reference_data / "exports"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        records = references.read((folder / name).read_bytes())

        dois, pmids = ([v for r in records if (v := r.value_of(k))] for k in ("doi", "pmid"))
        # The record links to this page of PubMed, which the expected results do not ask for.
        linked = ["25647015"] if name == "endnote_article.xml" else []
        assert (len(records), dois) == (expected["count"], expected["dois"]), name
        assert pmids == expected["pmids"] + linked, name
        titles = [record.title for record in records]
        assert titles == expected.get("titles", titles), name
        assert all(record.title and record.authors and record.year for record in records), name


@pytest.mark.parametrize("name", EXPORTS)
def test_one_work_is_one_record_with_its_own_identifiers(name):
    assert_both_works(read(EXPORTS[name]))
    assert_both_works(references.read(EXPORTS[name].replace("\n", "\r\n").encode("utf-16")))
    assert read(f"{EXPORTS[name]}\n{EXPORTS[name]}") == read(EXPORTS[name]) * 2


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_the_same_after_a_spreadsheet_has_saved_it(name):
    rows, out = [["My reading list"], [], *rows_of(TABLES[name])], io.StringIO()
    csv.writer(out, delimiter=";").writerows(rows)

    assert_both_works(read(out.getvalue()))
    assert_both_works(references.read(workbook(rows)))


def test_pubmeds_abstracts_and_xml_are_read():
    articles = article(1, "One", doi="10.5555/a") + article(2, "Two")

    assert_both_works(read(ABSTRACTS), [REFS[0], {"pmid:70000202"}])
    assert [
        (r.title, r.refs) for r in read(f"<PubmedArticleSet>{articles}</PubmedArticleSet>")
    ] == [
        ("One", ("pmid:1", "doi:10.5555/a")),
        ("Two", ("pmid:2",)),
    ]


@pytest.mark.parametrize(
    ("written", "kept", "faults"),
    [
        (
            "Title,Year,DOI\nOne,2020,\n,2021,\nA, B,2020,10.5555/a\nFour,,soon\nSaved today",
            ["One", "Four"],
            ["row 3", "row 4", "row 5", "row 6"],
        ),
        (
            'Title,PMID\n,"70,000,101"\n,70000202.0\nC,7.0E+07\nD,NA',
            ["pmid:70000101", "pmid:70000202", "C", "D"],
            ["row 4"],
        ),
        (
            "Titel;Verweis\nZu 10.5555/x;10.5555/a\nOhne;\nDrei;10.5555/c",
            ["doi:10.5555/a", "doi:10.5555/c"],
            ["row 3"],
        ),
        ("| Title | DOI |\n|---|---|\n| One | 10.5555/a |", ["One"], []),
        ("Title,Year\nOne,2020\nPMID,Title\n5,Two", ["One", "Two"], []),
        ('PMID\n"5"\n"6"', ["pmid:5", "pmid:6"], []),
        ("PMID 5,PMID 6\nPMID 7,PMID 8", ["pmid:5", "pmid:6", "pmid:7", "pmid:8"], []),
        (
            "Send the authors, title, DOI, and so on.\nI have PMID 5 and 10.5555/a.",
            ["pmid:5", "doi:10.5555/a"],
            [],
        ),
        (
            "Test, A. (2020). One. Test J. https://doi.org/10.5555/a\nTrial, C. (2019). A book.",
            ["doi:10.5555/a"],
            ["line 2"],
        ),
        ("1. In 2020 PMID 5 and PMID 6 differed.", ["pmid:5", "pmid:6"], []),
        ("%0 Book\n%T One\n\n%T Two\n\n%0 Book\n%D 2020", ["One", "Two"], ["line 4", "line 6"]),
        ("PT J\nTI One\nPT J\nPY 2020\nER\nEF", ["One"], ["line 1", "line 3"]),
        (
            "<xml><records><record><titles><title>A & B</title></titles></record>"
            "<record><titles><title>Two</title></titles></record><record><titles>",
            ["Two"],
            ["record 1, line 1", "record 3, line 1"],
        ),
        (ABSTRACTS.removesuffix("PMID: 70000202\n"), TITLES[:1], ["line 14"]),
    ],
)
def test_whatever_is_left_out_is_reported(written, kept, faults):
    records = read(written)

    assert [found.title or found.refs[0] for found in map(work_of, records) if found] == kept
    assert [record.place for record in records if isinstance(record, Broken)] == faults


@pytest.mark.parametrize(
    "written",
    ['Title,Year\n"One,2020\nTwo,2021', 'TI\tPY\n"One\t2020\nTwo\t2021\nThree"\t2022'],
)
def test_a_quote_that_swallows_rows_is_refused(written):
    with refused("bad-row", "Row 2: a quotation mark is never closed"):
        read(written)


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("van Test AB, Trial C Jr, et al.", ["van Test, AB", "Trial, C Jr"]),
        ("Test, A.B., Trial, C.", ["Test, A.B.", "Trial, C."]),
        ("Test, Alpha B; Trial, C; ", ["Test, Alpha B", "Trial, C"]),
        ("Test, Alpha and Trial, C.", ["Test, Alpha", "Trial, C."]),
        ("Test AB; Research and Trials Unit", ["Test, AB", "Research and Trials Unit"]),
        ("[No author name available]", []),
    ],
)
def test_authors_in_one_cell_are_told_apart(written, names):
    assert authors.split(written) == names


def test_a_workbook_is_imported_from_every_sheet_and_its_counts_are_true(people):
    sheets = [rows_of(TABLES["Scopus"]), [["DOI"], ["10.5555/two"], ["lost"]], [["Notes"]]]
    job = imports.start(actor=people.chair, file=SimpleUploadedFile("a.xlsx", workbook(*sheets)))

    imports.run_imports()

    job.refresh_from_db()
    assert (job.added, job.known, job.left_out) == (2, 1, 1)
    assert [fault.partition(":")[0] for fault in job.faults] == ["Sheet 2, row 3"]
    assert list(Source.objects.order_by("pk").values_list("title", flat=True)) == TITLES
    with refused("no-header", "no row names a column such as DOI"):
        references.read(workbook([["70000101", "2020"]]))


@pytest.mark.parametrize("name", ["Scopus", "PubMed's summaries"])
def test_spaces_that_do_not_break_are_spaces(name):
    assert_both_works(read(EXPORTS[name].replace(" ", "\xa0")))


def test_a_table_is_read_however_its_headings_and_numbers_are_spelled():
    [record] = read('ArticleTitle;Pub Med ID;publication-year\nCa²⁺;７０００;"2 020"')

    assert (record.title, record.refs, record.year) == ("Ca²⁺", ("pmid:7000",), 2020)


def test_a_table_that_cannot_be_read_is_not_mined_instead():
    with refused("no-references", "This is a table, but no row names a column such as DOI"):
        read("Paper,Comment\nOne,Unlike 10.5555/a\nTwo,See PMID 5")
    with refused("not-text"):
        read(TABLES["Scopus"].replace("Test J", "Test J\0"))
