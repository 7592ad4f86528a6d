"""Search by each database's full-text index: FTS5 on SQLite, and GIN on PostgreSQL.

Words are split here and not by the database, so that both find the same rows. A word that is
searched for matches any word that starts with it.
"""

import re
import unicodedata
from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.expressions import RawSQL

LONGEST_WORD = 60
MOST_SOUGHT = 20
# PostgreSQL takes up to a megabyte in one text search vector.
MOST_BYTES = 900_000
ACCENTS = re.compile("[\u0300-\u036f]")
# Chinese and Japanese have no spaces, so each of their characters is a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(f"[{UNSPACED}]|[^\\W_{UNSPACED}]+")
VECTOR = "array_to_tsvector(string_to_array(search, ' '))"


class Searchable(models.Model):
    """Its `search` is written by `indexed`, and found by `holding`."""

    search = models.TextField(blank=True)

    class Meta:
        abstract = True


def words_in(text: str) -> list[str]:
    """Each once, without case or accents."""
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return list(dict.fromkeys(word[:LONGEST_WORD] for word in WORD.findall(plain)))


def indexed(text: str) -> str:
    return " ".join(words_in(text)).encode()[:MOST_BYTES].decode(errors="ignore").strip()


def holding(model: type[Searchable], sought: str) -> RawSQL | list[int]:
    """The keys of the rows that have all these words. Punctuation alone finds none."""
    words = words_in(sought)[:MOST_SOUGHT]
    if not words:
        return []
    table, key = model._meta.db_table, model._meta.pk.column
    if connection.vendor == "postgresql":
        sql = f"SELECT {key} FROM {table} WHERE {VECTOR} @@ %s::tsquery"
        return RawSQL(sql, [" & ".join(f"'{word}':*" for word in words)])
    sql = f"SELECT rowid FROM {table}_words WHERE {table}_words MATCH %s"
    return RawSQL(sql, [" ".join(f'"{word}"*' for word in words)])


def matches(text: str, sought: str) -> bool:
    """As `holding`, for a text that is at hand."""
    held, words = words_in(text), words_in(sought)[:MOST_SOUGHT]
    return bool(words) and all(any(one.startswith(word) for one in held) for word in words)


def forget_deleted() -> None:
    """FTS5 only marks words as deleted, until its index is next merged."""
    for model in _searchable() if connection.vendor == "sqlite" else []:
        index = f"{model._meta.db_table}_words"
        with connection.cursor() as cursor:
            cursor.execute(f"INSERT INTO {index}({index}) VALUES ('optimize')")


def install_indexes(using: str = DEFAULT_DB_ALIAS, **_: Any) -> None:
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
