"""Both databases find the same rows."""

import pytest
from django.db import connection

from arena.base import fulltext
from arena.evidence.models import Source
from arena.process.actions import remedies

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


def test_a_text_past_the_limit_is_cut_and_still_stored(db):
    source = Source.objects.create(
        search=fulltext.indexed(" ".join(map("é{}".format, range(10**6))))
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
    assert b"ylophone" in indexed()

    officers = {"by": people.chair, "seconder": people.administrator}
    remedies.erase(debate.arena, said, ["argument"], "Private.", **officers)

    assert b"ylophone" not in indexed()
