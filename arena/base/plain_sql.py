"""For the few queries that nearly every page or answer makes. Use the ORM for anything else.

Django takes about four times as long to build a small query as it takes to run one that is written
out. The SQL is the same on both databases, and values always go in as parameters.
"""

import json
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import DateTimeField, JSONField, Model

Row = TypeVar("Row", bound=Model)
Stored = tuple[tuple[Any, ...], ...]
Conversions = list[tuple[int, Callable[[Any], Any]]]


def rows(model: type[Row], where: str, *values: Any, without: tuple[str, ...] = ()) -> list[Row]:
    """Fields that it is `without` are deferred."""
    return made_from(stored(model, where, *values, without=without), model, without)


def stored(model: type[Model], where: str, *values: Any, without: tuple[str, ...] = ()) -> Stored:
    """As the database gives them. They can be a key for whatever is made from them."""
    return tuple(tuples(f"SELECT {selection(model, without)} WHERE {where}", *values))


def selection(model: type[Model], without: tuple[str, ...]) -> str:
    """Its columns, and FROM its table."""
    return _reading(model, without)[0]


def made_from(given: Stored, model: type[Row], without: tuple[str, ...] = ()) -> list[Row]:
    _, names, conversions = _reading(model, without)
    found = []
    for row in map(list, given):
        for place, convert in conversions:
            if row[place] is not None:
                row[place] = convert(row[place])
        found.append(model.from_db(DEFAULT_DB_ALIAS, names, row))
    return found


def update(row: Model, *names: str) -> None:
    """As `row.save(update_fields=names)`, but it sends no signal. Not for JSON or a time."""
    columns = ", ".join(f'"{name}" = %s' for name in names)
    values = [getattr(row, name) for name in names]
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {row._meta.db_table} SET {columns} WHERE id = %s", [*values, row.pk]
        )


def tuples(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def column(sql: str, *values: Any) -> list[Any]:
    return [row[0] for row in tuples(sql, *values)]


def one_of(values: Collection[Any]) -> str:
    """What follows a column's name to match any of these, which must not be empty."""
    return f"IN ({', '.join(['%s'] * len(values))})"


@cache
def _reading(model: type[Model], without: tuple[str, ...]) -> tuple[str, list[str], Conversions]:
    """Either database's driver gives every other type of ours as the model holds it."""
    fields = [field for field in model._meta.fields if field.name not in without]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    conversions: Conversions = [
        (place, convert)
        for place, field in enumerate(fields)
        for kind, convert in ((JSONField, json.loads), (DateTimeField, _in_utc))
        if isinstance(field, kind)
    ]
    names = [field.attname for field in fields]
    return f"{columns} FROM {model._meta.db_table}", names, conversions


def _in_utc(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
