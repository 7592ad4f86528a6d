"""Large archives, made by copying one finished debate and its hypothesis, which is far quicker."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from copy import copy
from itertools import count
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max

from arena.base import fulltext
from arena.base.digests import random_key
from arena.engine import Arena, models
from arena.knowledge.models import Hypothesis, Inquiry
from benchmarks.speed import processes

# What a list reads, and the rest of the record. Each comes after all that it points to.
LISTED: list[Any] = [models.Seat, models.Outcome, Inquiry]
RECORDED: list[Any] = [models.Version, models.Stage, models.Turn, models.Contribution, models.Item]
RECORDED += [models.Snapshot, models.Result, models.Event]
# One arena in this many is about a topic of its own kind, as a rare word would find.
TOPICS = 100
AT_ONCE = 50


def save_as(folder: Path) -> Path:
    """A data folder with the database as it is now."""
    folder.mkdir()
    if processes.postgres:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # As it would by itself, given time.
        connection.close()
        processes.postgres.create(folder, like=settings.DATA_FOLDER.path)
        return folder
    connection.ensure_connection()
    with closing(sqlite3.connect(folder / "crux.sqlite3")) as duplicate:
        connection.connection.backup(duplicate)
    return folder


def multiply(original: Arena, many: int, *, with_records: bool) -> None:
    tables = [*LISTED, *(RECORDED if with_records else [])]
    rows = {table: list(_rows(table, original)) for table in tables}
    for done in range(0, many, AT_ONCE):
        with transaction.atomic():
            _copy(original, rows, min(AT_ONCE, many - done))
    with connection.cursor() as cursor:
        for sql in connection.ops.sequence_reset_sql(no_style(), [Arena, Hypothesis, *tables]):
            cursor.execute(sql)


def _rows(table: Any, arena: Arena) -> Any:
    return table.objects.filter(**{"stage__arena" if table is models.Turn else "arena": arena})


def _copy(original: Arena, rows: dict[Any, list[Any]], many: int) -> None:
    keys = {table: _unused_keys(table) for table in [Arena, Hypothesis, *rows]}
    made: dict[Any, list[Any]] = {table: [] for table in [Arena, Hypothesis, *rows, models.Index]}
    for _ in range(many):
        arena, index = copy(original), copy(original.index)
        arena.pk = index.pk = next(keys[Arena])
        arena.request_key, arena.due_at = random_key(), None
        index.search += " " + fulltext.indexed(f"topic{arena.pk % TOPICS:02}")
        renamed: dict[tuple[Any, Any], int] = {(Arena, original.pk): arena.pk}
        hypothesis, previous = copy(original.inquiry.hypothesis), ""
        renamed[Hypothesis, hypothesis.pk] = hypothesis.pk = next(keys[Hypothesis])
        for table, originals in rows.items():
            for row in map(copy, originals):
                renamed[table, row.pk] = next(keys[table])
                _repoint(row, renamed)
                if table is models.Event:  # Its digest covers its arena, and the event before.
                    row.previous = previous
                    arena.head = previous = row.digest = row.computed_digest()
                made[table].append(row)
        made[Arena].append(arena)
        made[Hypothesis].append(hypothesis)
        made[models.Index].append(index)
    for table, copies in made.items():
        table.objects.bulk_create(copies)


def _unused_keys(table: Any) -> Iterator[int]:
    return count(1 + (table.objects.aggregate(last=Max("pk"))["last"] or 0))


def _repoint(row: Any, renamed: dict[tuple[Any, Any], int]) -> None:
    row.pk = renamed[type(row), row.pk]
    for field in row._meta.concrete_fields:
        if (target := (field.related_model, getattr(row, field.attname))) and field.is_relation:
            setattr(row, field.attname, renamed.get(target, target[1]))
        elif field.name == "key" and field.unique:
            row.key = random_key()
