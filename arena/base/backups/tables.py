"""A table's rows as lines of JSON, which are the same from either database.

Django's own serializers would drop microseconds, and confuse JSON's null with SQL's.
"""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import IO, Any
from uuid import UUID

from django.apps.registry import Apps
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import AutoField, Field, JSONField, Model, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.duration import duration_iso_string

from arena.base.backups.archive import BackupTable

ROWS_AT_ONCE = 200
STRING_OR_NUMBER = re.compile(r'"(?:[^"\\]++|\\.)*+"|(-?\d[\d.eE+-]*)')
MAY_BE_CHANGED_BY_JSONB = re.compile(r"\d[eE]\+|-0\.0")


def models_by_table(registry: Apps) -> dict[str, type[Model]]:
    models = registry.get_models(include_auto_created=True)
    stored = (model for model in models if model._meta.managed and not model._meta.proxy)
    return {model._meta.db_table: model for model in stored}


def fields_by_column(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    fields = (f for f in model._meta.get_fields(include_parents=False) if isinstance(f, Field))
    return {f.column: f for f in fields if f.column and not (f.many_to_many or f.generated)}


def dump(model: type[Model], file: IO[bytes]) -> BackupTable:
    file.writelines(lines_of(model))
    return described(model)


def lines_of(model: type[Model], using: str = DEFAULT_DB_ALIAS) -> Iterator[bytes]:
    """A JSON column is kept as its text, and so with its keys' order and its numbers' spelling."""
    selected = [
        Cast(field.attname, TextField()) if isinstance(field, JSONField) else field.attname
        for field in fields_by_column(model).values()
    ]
    encode = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode
    rows = QuerySet[Model](model, using=using).order_by("pk").values_list(*selected)
    for row in rows.iterator(ROWS_AT_ONCE):
        yield f"{encode(row)}\n".encode()


def described(model: type[Model], using: str = DEFAULT_DB_ALIAS) -> BackupTable:
    return BackupTable(
        columns=list(fields_by_column(model)),
        rows=QuerySet(model, using=using).count(),
        last_id=_last_id(model, using),
    )


def load(model: type[Model], table: BackupTable, lines: Iterable[bytes]) -> None:
    fields, quote, loaded = fields_by_column(model), connection.ops.quote_name, 0
    readers = [_reader(fields[column]) for column in table.columns]
    columns, marks = ", ".join(map(quote, table.columns)), ", ".join(["%s"] * len(readers))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})"
    rows = (
        [
            value if value is None else read(value)
            for read, value in zip(readers, json.loads(line), strict=True)
        ]
        for line in lines
    )
    with connection.cursor() as cursor:
        while some := list(islice(rows, ROWS_AT_ONCE)):
            cursor.executemany(insert, some)
            loaded += len(some)
    if loaded != table.rows:
        raise ValueError(f"it has {loaded} rows, and should have {table.rows}")
    if table.last_id:
        _set_last_id(model, table.last_id)


def for_jsonb(text: str) -> str:
    """PostgreSQL would give 1e+16 back as an integer, and -0.0 as 0.0, which breaks a seal."""

    def respelt(token: re.Match[str]) -> str:
        if token[1] == "-0.0":
            return "-1e-400"  # The nearest float to this is -0.0.
        return f"{Decimal(token[1]):.1f}" if "e+" in (token[1] or "") else token[0]

    return STRING_OR_NUMBER.sub(respelt, text) if MAY_BE_CHANGED_BY_JSONB.search(text) else text


def _as_text(value: object) -> str:
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
        case bytes() | memoryview():
            return b64encode(value).decode()
        case Decimal() | UUID():
            return str(value)
    raise TypeError(f"A backup has no form for {type(value).__name__}.")


def _reader(field: "Field[Any, Any]") -> Callable[[Any], Any]:
    if isinstance(field, JSONField):
        return for_jsonb if connection.vendor == "postgresql" else str
    database = connections[connection.alias]  # The proxy is slow, and this runs for every value.
    return lambda value: field.get_db_prep_save(field.to_python(value), database)


def _last_id(model: type[Model], using: str) -> int | None:
    database, table, key = connections[using], model._meta.db_table, model._meta.pk
    if not isinstance(key, AutoField):
        return None
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                [database.ops.quote_name(table), key.column],
            )
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        given = cursor.fetchone()[0]
    # A row that was given its id by hand does not move PostgreSQL's sequence.
    highest = QuerySet(model, using=using).order_by("-pk").values_list("pk", flat=True).first()
    return max(given or 0, highest or 0)


def _set_last_id(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                [connection.ops.quote_name(table), model._meta.pk.column, last],
            )
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
