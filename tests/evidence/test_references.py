"""Reading and writing reference files, and importing them."""

import json
import re
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.base import isolated
from arena.base.refusals import Refusal
from arena.evidence import claims, identifiers, imports, library, references
from arena.evidence.models import Source
from arena.evidence.references import bibtex, csl
from arena.evidence.references.records import Broken, work_of
from arena.evidence.references.writing import as_bibtex, as_ris
from arena.evidence.works import work
from tests.cast import refused, words
from tests.servers import crux

pytestmark = pytest.mark.postgres

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
phrases = st.text("abcXYZ019 éß中α.,:-()@%$#_{}\\~^", min_size=1, max_size=30).filter(
    lambda s: s.strip()
)
works = st.builds(
    work,
    title=phrases,
    authors=st.lists(
        st.sampled_from(["Groupe d’Essai", "Test, Alpha B.", "Research and Trials Unit"]),
        max_size=3,
    ),
    date=st.none() | st.integers(1900, 2030),
    venue=st.just("") | phrases,
    refs=st.tuples(
        st.none() | st.integers(1, 10**8).map("pmid:{}".format),
        st.none()
        | st.from_regex(r"doi:10\.5555/[a-z0-9_.-]{0,9}(\([0-9]{2}\))?[a-z0-9]", fullmatch=True),
    ),
)


def as_csl(items):
    def item(w):
        named = {"PMID": w.value_of("pmid"), "DOI": w.value_of("doi"), "container-title": w.venue}
        people = [{"literal": name} for name in w.authors]
        return {"title": w.title, "author": people, "issued": {"date-parts": [[w.year]]}, **named}

    return json.dumps(list(map(item, items)), indent=2)


def as_medline(items):
    def lines(w):
        yield from (f"PMID- {w.value_of('pmid') or ''} ", "OWN - NLM", f"DP  - {w.year or ''}")
        yield "TI  - " + w.title.replace(" ", "\n      ", 1)
        yield from (*(f"FAU - {name}" for name in w.authors), f"JT  - {w.venue}")
        yield f"AID - {w.value_of('doi')} [doi]\n" if w.value_of("doi") else ""

    return "\n".join(line for w in items for line in lines(w))


WRITERS = [as_bibtex, as_ris, as_csl, as_medline]


def read(written):
    return references.read(written.encode())


def test_every_outside_file_gives_its_records(reference_data):
    folder = reference_data / "references"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        records = references.read((folder / name).read_bytes())

        dois, pmids = ([v for r in records if (v := r.value_of(k))] for k in ("doi", "pmid"))
        # EBSCO gives these in L3, which the expected results do not ask for.
        in_l3 = ["10.1016/j.agee.2016.06.041", "10.11975/j.issn.1002-6819.2016.21.005"]
        bonus = in_l3 if name == "ris/ebsco.ris" else []
        assert (len(records), pmids) == (expected["count"], expected["pmids"]), name
        assert dois == expected["dois"] + bonus, name
        assert all((record.title and record.authors) or "ebsco" in name for record in records), name


def test_awkward_dois_in_plain_text(reference_data):
    cases = json.loads((reference_data / "references/awkward_dois.json").read_text())
    for case in cases:
        assert [record.value_of("doi") for record in read(case["input"])] == [case["doi"]]


@pytest.mark.parametrize("write", WRITERS)
@seeded
@given(
    items=st.lists(works, min_size=1, max_size=4),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_is_written_is_read_back(write, items, encoding):
    assert list(map(work_of, references.read(write(items).encode(encoding)))) == items


@pytest.mark.parametrize("write", WRITERS)
@seeded
@given(data=st.data())
def test_damage_to_one_record_never_loses_it_in_silence_or_harms_the_others(write, data):
    items = [work(title=f"Title{n}", refs=[f"pmid:{n}", f"doi:10.5555/{n}"]) for n in (1, 2, 3)]
    written = write(items)
    start = written.index("Title2")
    cut = data.draw(st.integers(start, written.index("10.5555/2") + 9))
    junk = data.draw(st.text('{}[]",@ x\n', max_size=3))

    records = read(written[:cut] + junk + written[cut + data.draw(st.integers(0, 2)) :])

    assert len(records) >= 3 and (records[0], records[-1]) == (items[0], items[2])


@seeded
@given(
    start=st.sampled_from(["@article{", "TY  - JOUR\n", "PMID- 1\n", '[{"', ""]),
    rest=st.lists(
        st.sampled_from([*'{}[]",:=@\n\\$#', "title", "DO  - ", "ER  - ", "10.1/x", "1", "author"])
    ),
)
def test_any_text_is_read_or_refused(start, rest):
    try:
        records = read(start + "".join(rest))
    except Refusal as refusal:
        assert refusal.code == "no-references"
    else:
        assert records and all(isinstance(r, Broken) or r.title or r.refs for r in records)


@pytest.mark.parametrize(
    ("written", "titles", "faults"),
    [
        (
            "@article{a, title={One}}\n@article{b, title={Open\n"
            "@article{a, title={Three}}\n@book c}",
            ["One", "Three"],
            ["line 2", "line 4"],
        ),
        (
            "TY  - JOUR\nTI  - One\nTY  - JOUR\nER  -\nTY  - JOUR\nTI  - Three\nDO  - none\nER  -",
            ["One", "Three"],
            ["line 1", "line 3", "line 5"],
        ),
        ('[{"title": "One"}, 7, {}, {"title": "Four"}]', ["One", "Four"], ["item 2", "item 3"]),
        (
            "@misc{a, title={One}}\nTY  - JOUR\nTI  - Two\nER  -\nPMID- 3\nTI  - Three",
            ["One", "Two", "Three"],
            [],
        ),
        (
            "@misc{a,\n  % A comment\n  title = {One}}\nTY  – JOUR\nTI  – Two\nER  –",
            ["One", "Two"],
            [],
        ),
        ('```json\n// Exported\n[{"title": "One"}]\n```', ["One"], []),
        (
            "@misc{a, title={One}}\n@ misc{b, title={X}}\nmisc{c, title={Y}}",
            ["One"],
            ["line 2", "line 3"],
        ),
        (
            "PMID- 1\nTI  - One\nPG  - 3\n\nTI  - Two\nAID - 10.5555/b [doi]",
            ["One", "Two"],
            ["line 5"],
        ),
        ('@misc{a, title={One}}\n[{"title": "Two"}]', ["One", "Two"], []),
        ("1. A paper. doi:10.5555/a\n2. A book. 2019.", [""], ["line 2"]),
        ("36449413\n10.1/broken\nPMID 37459141", ["", ""], ["line 2"]),
    ],
)
def test_a_broken_record_is_reported_with_its_place(written, titles, faults):
    records = read(written)

    assert [found.title for found in map(work_of, records) if found] == titles
    assert [record.place for record in records if isinstance(record, Broken)] == faults


@pytest.mark.parametrize(
    ("written", "ref"),
    [
        ("see arXiv:2301.00001v2.", "arxiv:2301.00001"),
        ("https://arxiv.org/pdf/hep-th/9901001v1.pdf", "arxiv:hep-th/9901001"),
        ("https://pmc.ncbi.nlm.nih.gov/articles/PMC7654321/", "pmc:PMC7654321"),
        ("(https://clinicaltrials.gov/study/nct03887455)", "nct:NCT03887455"),
        ("GEO: gse12345", "dataset:GSE12345"),
    ],
)
def test_other_identifiers_are_recognised(written, ref):
    assert [found.ref for found in identifiers.find(written)] == [ref]
    assert [found.ref for found in identifiers.find(ref)] == [ref]


@pytest.mark.slow
def test_the_command_needs_no_database_and_exits_by_what_it_found(tmp_path):
    def run(content):
        (tmp_path / "file").write_bytes(content)
        return crux("refs", tmp_path / "file", data=tmp_path / "data")

    good, broken = run(b"TY  - JOUR\nTI  - One\nDO  - 10.5555/A\nER  -"), run(b"PMID 5\n10.1/x")
    unusable = run(b"%PDF\x00\x01")

    line = json.loads(good.stdout)
    assert (good.returncode, line["title"], line["doi"], line["pmid"]) == (
        0,
        "One",
        "10.5555/a",
        None,
    )
    assert (broken.returncode, json.loads(broken.stdout)["pmid"]) == (1, "5")
    assert "Line 2" in broken.stderr and unusable.returncode == 2
    assert not (tmp_path / "data").exists()


def test_an_import_shows_its_progress_resumes_and_enters_each_work_once(people, signed_in):
    items = [work(title=f"Title {n}", refs=[f"pmid:{n}"]) for n in range(1, imports.PART + 11)]
    again = [replace(items[0], refs=("pmid:1", "doi:10.5555/1")), replace(items[1], refs=())]
    written = as_bibtex([*items, *again]) + "@article{x, title={Open"
    client = signed_in(people.chair)
    address = client.post(
        "/evidence/imports/", {"file": SimpleUploadedFile("a.txt", written.encode())}
    ).url

    def crash(job):
        raise SystemExit

    with pytest.raises(SystemExit):
        imports.carry_out(imports.Import.objects.get(), read(written), crash)
    assert f"{imports.PART} of {imports.PART + 13} records" in words(client.get(address))
    imports.run_imports()

    page = words(client.get(address))
    assert f"{len(items)} added, 2 already in the library, 1 left out" in page
    assert f"Line {written.count(chr(10)) + 1}: the entry has a brace" in page
    assert Source.objects.count() == len(items)
    assert signed_in(people.skeptic).get(address).status_code == 404


def test_two_works_with_one_title_stay_apart_if_their_identifiers_differ(people):
    entered = library.enter(
        [work(title="Editorial", refs=[f"pmid:{n}"]) for n in (1, 2, 2)], people.chair
    )

    assert (entered.added, entered.known, Source.objects.count()) == (2, 1, 2)


def test_papers_that_link_to_one_trial_stay_apart(people):
    trial = "url={https://clinicaltrials.gov/study/NCT03887455}"
    fields = ["title={Main results}, pmid={1}", "title={The protocol}", "title={A later comment}"]

    entered = library.enter(
        read("".join(f"@misc{{a, {f}, {trial}}}\n" for f in fields)), people.chair
    )

    assert entered.added == Source.objects.count() == 3


@pytest.mark.parametrize(
    ("written", "read_as"),
    [
        ("TY  - CONF\nTI  - One\nC2  - 2019\nER  -", {"refs": ()}),
        (
            "TY  - JOUR\nAN  - 22745249\nDB  - PubMed\nC2  - 6286148\nER  -",
            {"refs": ("pmid:22745249",)},
        ),
        (
            '@misc{a, title="A" # " and B", note={PMID: 5}}',
            {"title": "A and B", "refs": ("pmid:5",)},
        ),
        (
            "@misc{a, title={T}, author={A. van Test and B. Trial Jr.}}",
            {"authors": ("van Test, A.", "Trial, B.")},
        ),
        ("A title,10.1056/NEJMoa2212948,2023/01/01", {"refs": ("doi:10.1056/nejmoa2212948",)}),
    ],
)
def test_fields_are_read_as_their_programs_mean_them(written, read_as):
    [record] = read(written)

    assert {name: getattr(record, name) for name in read_as} == read_as


def test_another_programs_format_is_refused_by_name():
    with refused("other-format", "Export it as RIS"):
        read("RT Journal Article\nT1 One\nDO 10.5555/a")
    with refused("other-format", "Export it as RIS"):
        read('<?xml version="1.0"?><mods><identifier>10.5555/a</identifier></mods>')
    with refused("not-text", "Save an older .xls as .xlsx"):
        references.read(references.OLD_OFFICE + b" 10.5555/a")


@pytest.mark.parametrize(
    ("pattern", "run"),
    [
        (bibtex.SUFFIX, " "),
        (bibtex.AND, " "),
        (bibtex.AND, "a and "),
        (csl.FIRST_ITEM, " "),
        (claims.ARROW, " "),
        (claims.ARROW, "-"),
        (claims.LINK, "also "),
    ],
)
def test_a_long_run_is_not_searched_again_from_each_of_its_characters(pattern, run):
    """Were it, this would take hours, and be ended."""
    assert isolated.run(re.sub, pattern, "", run * 300_000 + "x", seconds=60).endswith("x")
