"""Every search: by FTS5 on SQLite, by GIN on PostgreSQL, or over texts that are at hand.

Words are analysed here and not by the database, so that all three find the same. A text is stored
as its stems in order, for phrases, and then as the words that differ from them, for their starts.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.models.expressions import RawSQL

from arena.base.hooks import NamedHook
from arena.base.words import UNSPACED, stem, words_in

MOST_SOUGHT = 20
# PostgreSQL takes up to a megabyte of different words in one text search vector.
MOST_BYTES = 900_000
VECTOR = "array_to_tsvector(string_to_array(search, ' '))"
# It is no word, so no phrase runs across it. Release 0.1.0's texts do not start with it.
BREAK = "_"
# It ends a text that had no room for all its words, which may then lack its names.
CUT = "·"
QUOTED = re.compile(r'["“”„«»]([^"“”„«»]*)["“”«»]')
APART = re.compile(
    rf"\s+|(?<=[{UNSPACED}])|(?:(?<=[^\W\d]{{3}})|(?<=[α-ω]))[-‐‑–—/,;](?=[^\W\d]{{3}}|[α-ω])"
)
Row = TypeVar("Row", bound=models.Model)


class Searchable(models.Model):
    """Its `search` is written by `indexed`, and found by `holding`."""

    search = models.TextField(blank=True)

    class Meta:
        abstract = True


# What each model's rows are searched by, so that those of an earlier release can be indexed again.
SEARCH_TEXTS = NamedHook[Callable[[Any], str]]()


@dataclass(frozen=True)
class SearchTerm:
    """Stems that must come together, or else a word that starts with `start`."""

    stems: tuple[str, ...]
    start: str = ""

    @property
    def phrase(self) -> str:
        return f" {' '.join(self.stems)} "

    @property
    def name(self) -> str:
        """One such as IL-6 is a word of the index. Any other phrase means reading each match."""
        return "".join(_numbered(self.stems)) if len(self.stems) == 2 else ""

    def is_in(self, stored: str) -> bool:
        return self.phrase in stored or bool(self.start and f" {self.start}" in stored)


def _numbered(stems: Sequence[str]) -> tuple[str, ...]:
    """Each number, joined to the word before it."""
    return tuple(dict.fromkeys(f"{a}·{b}" for a, b in pairwise(stems) if b.isdigit()))


def indexed(text: str, after: str = "") -> str:
    """`after` is what is stored already, for a text that is only added to."""
    words = words_in(text)
    stems = list(map(stem, words))
    whole = dict.fromkeys(w for w, s in zip(words, stems, strict=True) if not s.startswith(w))
    joined = " ".join([after or BREAK, *stems, BREAK, *whole, *_numbered(stems), BREAK])
    if len(joined.encode()) < MOST_BYTES:
        return joined
    stored, room, kept = joined.split(), MOST_BYTES, set()
    for word in dict.fromkeys(stored):
        if (room := room - len(word.encode()) - 1) >= 0:
            kept.add(word)
    return " ".join([*(word for word in stored if word in kept), *[CUT] * (room < 0)])


@lru_cache(maxsize=100)
def terms(sought: str) -> tuple[SearchTerm, ...]:
    """Words in quotation marks are a phrase, and so are the parts of a name such as IL-6."""
    found, room = [], MOST_SOUGHT
    for place, stretch in enumerate(QUOTED.split(sought[:1000])):
        for piece in [stretch] if (is_quoted := place % 2) else APART.split(stretch):
            if words := words_in(piece)[:room]:
                is_open = not (is_quoted or words[1:] or words[0].isdigit())
                found.append(SearchTerm(tuple(map(stem, words)), words[0] if is_open else ""))
                room -= len(words)
    return tuple(found)


def holding(model: type[Searchable], sought: str | Sequence[SearchTerm]) -> RawSQL | list[int]:
    """The keys of the rows that have all these words. Punctuation alone finds none."""
    if not (wanted := terms(sought) if isinstance(sought, str) else sought):
        return []
    table, key = model._meta.db_table, model._meta.pk.column
    phrases = [f"%{term.phrase}%" for term in wanted if term.stems[1:] and not term.name]
    in_order = " AND search LIKE %s" * len(phrases)
    if connection.vendor == "postgresql":
        sql = f"SELECT {key} FROM {table} WHERE {VECTOR} @@ %s::tsquery{in_order}"
        return RawSQL(sql, [_query(wanted, "'{}'", "'{}':*", " & ", " | "), *phrases])
    sql = f"SELECT rowid FROM {table}_words WHERE {table}_words MATCH %s{in_order}"
    return RawSQL(sql, [_query(wanted, '"{}"', '"{}"*', " AND ", " OR "), *phrases])


def _query(wanted: Iterable[SearchTerm], word: str, start: str, both: str, either: str) -> str:
    def one(term: SearchTerm) -> str:
        stems = both.join(map(word.format, term.stems))
        if term.name:
            return f"({word.format(term.name)}{either}({word.format(CUT)}{both}{stems}))"
        return f"({stems}{either}{start.format(term.start)})" if term.start else stems

    return both.join(map(one, wanted))


_at_hand = lru_cache(maxsize=20_000)(indexed)


def matches(text: str, sought: str | Sequence[SearchTerm]) -> bool:
    """As `holding`, for a text that is at hand."""
    wanted = terms(sought) if isinstance(sought, str) else sought
    stored = _at_hand(text) if len(text) < 500 else indexed(text)
    return bool(wanted) and all(term.is_in(stored) for term in wanted)


def among(
    rows: models.QuerySet[Row], sought: str | Sequence[SearchTerm], *fields: str
) -> list[Any]:
    """As `holding`, for short fields that have no index. It reads every one of the rows."""
    said = rows.order_by().values_list("pk", *fields)
    return [pk for pk, *texts in said if matches("\n".join(filter(None, texts)), sought)]


def index_earlier_rows() -> None:
    """Runs after every migrate, so that it carries on if it was cut short."""
    for model, text_of in SEARCH_TEXTS.items():
        earlier = models.QuerySet[Searchable](model).exclude(search__startswith=BREAK)
        keys = list(earlier.values_list("pk", flat=True))
        for start in range(0, len(keys), 200):
            with transaction.atomic():
                for row in earlier.filter(pk__in=keys[start : start + 200]).select_for_update():
                    earlier.filter(pk=row.pk).update(search=indexed(text_of(row)))


def forget_deleted() -> None:
    """FTS5 only marks words as deleted, until its index is next merged."""
    for model in _searchable() if connection.vendor == "sqlite" else []:
        index = f"{model._meta.db_table}_words"
        with connection.cursor() as cursor:
            cursor.execute(f"INSERT INTO {index}({index}) VALUES ('optimize')")


def install_indexes(using: str = DEFAULT_DB_ALIAS) -> None:
    """Runs after every migrate, since SQLite drops triggers when it rebuilds a table."""
    database = connections[using]
    existing = database.introspection.table_names()
    install = _install_gin if database.vendor == "postgresql" else _install_fts5
    with database.cursor() as cursor:
        for model in _searchable():
            if model._meta.db_table in existing:
                install(cursor, model._meta.db_table, model._meta.pk.column)


def _searchable() -> list[type[Searchable]]:
    return [model for model in apps.get_models() if issubclass(model, Searchable)]


def _install_gin(cursor: Any, table: str, key: str | None) -> None:
    cursor.execute("SELECT to_regclass(%s)", [f"{table}_words"])
    if cursor.fetchone()[0] is None:
        cursor.execute(f"CREATE INDEX {table}_words ON {table} USING gin ({VECTOR})")


def _install_fts5(cursor: Any, table: str, key: str | None) -> None:
    index = f"{table}_words"
    add = f"INSERT INTO {index}(rowid, search) VALUES (new.{key}, new.search);"
    remove = (
        f"INSERT INTO {index}({index}, rowid, search) VALUES ('delete', old.{key}, old.search);"
    )
    triggers = {
        f"{index}_add": f"AFTER INSERT ON {table} BEGIN {add} END",
        f"{index}_remove": f"AFTER DELETE ON {table} BEGIN {remove} END",
        f"{index}_change": (
            f"AFTER UPDATE OF search ON {table} WHEN old.search <> new.search "
            f"BEGIN {remove} {add} END"
        ),
    }
    cursor.execute("SELECT name FROM sqlite_master")
    if {index, *triggers} <= {name for (name,) in cursor.fetchall()}:
        return
    cursor.execute(
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {index} USING fts5(search, content={table}, "
        f"content_rowid={key}, tokenize=ascii, detail=none, columnsize=0)"
    )
    cursor.execute(f"INSERT INTO {index}({index}) VALUES ('rebuild')")
    for name, body in triggers.items():
        cursor.execute(f"CREATE TRIGGER IF NOT EXISTS {name} {body}")
