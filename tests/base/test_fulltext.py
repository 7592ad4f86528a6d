"""Both databases find the same rows."""

import pytest
from django.db import connection

from arena.base import fulltext
from arena.evidence.models import Source
from arena.process.actions import comments, remedies
from arena.process.models import Index
from tests.web.test_api import Api

pytestmark = pytest.mark.postgres

TEXT = "Alzheimer’s β-amyloid, Sjögren and STRASSE: 10.1000/x_1 阿尔茨海默病"


def found(sought):
    return list(Source.objects.filter(pk__in=fulltext.holding(Source, sought)))


@pytest.mark.parametrize(
    ("sought", "matches"),
    [
        *[(one, True) for one in ("alzh", "AMYLOID β", "sjogren", "straße", "10.1000/x", "海默")],
        *[(one, True) for one in ("and", '"and" (alz*', "and:* & 'x'", "and\x00")],
        *[
            (one, False)
            for one in ("heimer", "amyloid tau", "amyloid OR tau", "", "*", "'", "海马")
        ],
    ],
)
def test_each_word_must_start_a_word_and_none_is_an_operator(db, sought, matches):
    source = Source.objects.create(search=fulltext.indexed(TEXT))

    assert found(sought) == [source] * matches and fulltext.matches(TEXT, sought) == matches


def test_the_index_follows_changes_and_is_used(db):
    kept, gone = (Source.objects.create(search=words) for words in ("before", "before too"))
    Source.objects.filter(pk=kept.pk).update(search="after")
    gone.delete()

    assert (found("before"), found("after")) == ([], [kept])
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL enable_seqscan = off")
    plan = Source.objects.filter(pk__in=fulltext.holding(Source, "after")).explain()
    assert "evidence_source_words" in plan


def test_a_name_is_found_without_reading_the_texts(db):
    source = Source.objects.create(search=fulltext.indexed("Raised IL-6"))
    Source.objects.create(search=fulltext.indexed("IL-10 in 6 patients"))

    assert found("IL6") == [source] and "LIKE" not in fulltext.holding(Source, "IL6").sql


def test_a_text_past_the_limit_is_cut_and_still_stored(db):
    source = Source.objects.create(
        search=fulltext.indexed(" ".join(map("é{}".format, range(2 * 10**5))))
    )

    assert found("e77777") == [source]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite drops triggers")
def test_a_migration_that_drops_the_triggers_is_mended(db):
    connection.cursor().execute("DROP TRIGGER evidence_source_words_add")
    source = Source.objects.create(search="missed")

    fulltext.install_indexes()

    assert found("missed") == [source]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's are left to its vacuum")
def test_an_erased_word_leaves_the_index_itself(people, debate):
    def indexed():
        blocks = connection.cursor().execute("SELECT block FROM process_index_words_data")
        return b"".join(block for (block,) in blocks.fetchall())

    said = debate.play_to("theorist").argue("theorist", argument="Xylophone")
    connection.cursor().execute("SAVEPOINT flushed")
    assert b"ylophon" in indexed()

    officers = {"by": people.chair, "seconder": people.administrator}
    remedies.erase(debate.arena, said, ["argument"], "Private.", **officers)

    assert b"ylophon" not in indexed()


ALIKE = [
    ("Aβ", "abeta", "A-beta"),
    ("amyloid-β", "amyloid beta", "β-amyloid"),
    ("IL-6", "IL6", "IL‐6"),
    ("TNFα", "TNF-alpha", "tnfalpha"),
    ("antibody", "antibodies"),
    ("inhibits", "inhibition"),
    ("Sørensen", "Sorensen"),
    ("tumour", "tumor", "tumours"),
    ("randomised", "randomized", "randomisation"),
    ("Alzheimer’s", "Alzheimer's", "alzheimers"),
    ("haemoglobin", "hemoglobin"),
    ("oestrogen", "estrogen"),
    ("centres", "center"),
    ("analysis", "analyses", "analyzed"),
    ("CO<sub>2</sub>", "CO₂", "CO2"),
]


def test_each_way_to_write_a_word_finds_the_others_and_no_more(db):
    rows = [[Source.objects.create(search=fulltext.indexed(w)) for w in ways] for ways in ALIKE]

    for ways, sources in zip(ALIKE, rows, strict=True):
        for sought in (*ways, f"{ways[0]}?"):
            assert set(found(sought)) == set(sources), sought
            assert all(fulltext.matches(text, sought) for text in ways)


@pytest.mark.parametrize(
    ("sought", "matches"),
    [
        *[
            (one, True)
            for one in ('"tumor growth"', "“slowed tumours” il1", "growth tumour", "slowe")
        ],
        *[
            (one, False)
            for one in ('"growth tumour"', '"slowed growth"', "IL-6", '"grow"', "6 mo1")
        ],
    ],
)
def test_a_phrase_and_a_name_keep_their_order(db, sought, matches):
    text = "IL-1 slowed tumour growth at 6 months"
    source = Source.objects.create(search=fulltext.indexed(text))

    assert found(sought) == [source] * matches and fulltext.matches(text, sought) == matches


def test_a_correction_is_searched_and_so_is_what_an_earlier_release_indexed(people, debate):
    def labels(sought):
        reply = Api(people.chair).get(f"search?q={sought}")
        stored = (one for one in reply["results"] if one["label"] != "Manual")
        return [(one["label"], one["count"]) for one in stored]

    said = debate.play_to("theorist").argue("theorist")
    debate.do(comments.correct, people.theorist, contribution=said.key, text="I meant tumours.")
    assert labels("tumor") == [("Debates, reviews and votes", 1)]

    Index.objects.update(search="i meant tumours")
    source = Source.objects.create(title="Antibodies to Aβ", search="antibodies to aβ")
    fulltext.index_earlier_rows()

    assert labels('"meant tumor"') == [("Debates, reviews and votes", 1)] and found(
        "abeta antibody"
    ) == [source]
