"""For the few queries that nearly every page or answer makes. Use the ORM for anything else.

Django takes about four times as long to build a small query as it takes to run one that is written
out. The SQL is the same on both databases, and values always go in as parameters.
"""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper
from django.db.models import DateTimeField, Field, JSONField, Model
from django.db.models.base import ModelState
from django.db.models.signals import post_init

from arena.base import postgres_plans

Row = TypeVar("Row", bound=Model)
Stored = tuple[tuple[Any, ...], ...]
Conversions = list[tuple[str, Callable[[Any], Any]]]


class _Saved(ModelState):
    adding, db = False, DEFAULT_DB_ALIAS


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
    """As unpickling makes them, since `Model.__init__` would take three times as long."""
    _, names, conversions = _reading(model, without)
    found = []
    for values in given:
        held = vars(row := model.__new__(model))
        held.update(zip(names, values, strict=True))
        for name, convert in conversions:
            if held[name] is not None:
                held[name] = convert(held[name])
        row._state = _Saved()
        found.append(row)
    for row in found if found and post_init.has_listeners(model) else ():
        post_init.send(model, instance=row)
    return found


def relate(found: list[Row], name: str, related: Mapping[Any, Model]) -> list[Row]:
    """Fills in a foreign key of each, where its row is among those `related`, by their ids."""
    for row in found:
        if (other := related.get(getattr(row, f"{name}_id"))) is not None:
            setattr(row, name, other)
    return found


def insert(row: Row) -> Row:
    """As `row.save(force_insert=True)`, but it sends no signal."""
    sql, fields = _inserting(type(row), with_id=row.pk is not None)
    [row.pk] = column(sql, *_to_store(row, fields, adding=True))
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update(row: Model, *names: str) -> None:
    """As `row.save(update_fields=names)`, but it sends no signal."""
    sql, fields = _updating(type(row), names)
    run(sql, *_to_store(row, fields, adding=False), row.pk)


def run(sql: str, *values: Any) -> None:
    with _cursor(sql, values) as cursor:
        cursor.execute(sql, values)


def tuples(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with _cursor(sql, values) as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def column(sql: str, *values: Any) -> list[Any]:
    return [row[0] for row in tuples(sql, *values)]


def one_of(values: Collection[Any]) -> str:
    """What follows a column's name to match any of these, which must not be empty."""
    return f"IN ({', '.join(['%s'] * len(values))})"


def _cursor(sql: str, values: Sequence[Any]) -> CursorWrapper:
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor == "postgresql" and postgres_plans.is_worth_keeping(sql, values):
        return postgres_plans.cursor(connection)
    return connection.cursor()


def _to_store(row: Model, fields: Iterable[Field[Any, Any]], *, adding: bool) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(field.pre_save(row, adding), connection) for field in fields]


@cache
def _inserting(model: type[Model], *, with_id: bool) -> tuple[str, list[Field[Any, Any]]]:
    fields = [field for field in model._meta.fields if with_id or not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    places = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({places}) RETURNING id", fields


@cache
def _updating(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Field[Any, Any]]]:
    by_name = {field.name: field for field in model._meta.fields}
    fields = [by_name[name] for name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f"UPDATE {model._meta.db_table} SET {columns} WHERE {model._meta.pk.column} = %s", fields


@cache
def _reading(model: type[Model], without: tuple[str, ...]) -> tuple[str, list[str], Conversions]:
    """Either database's driver gives every other type of ours as the model holds it."""
    fields = [field for field in model._meta.fields if field.name not in without]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    conversions: Conversions = [
        (field.attname, convert)
        for field in fields
        for kind, convert in ((JSONField, json.loads), (DateTimeField, _in_utc))
        if isinstance(field, kind)
    ]
    names = [field.attname for field in fields]
    return f"{columns} FROM {model._meta.db_table}", names, conversions


def _in_utc(moment: datetime) -> datetime:
    return moment if moment.tzinfo else datetime.combine(moment, moment.time(), UTC)
