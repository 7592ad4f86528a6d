"""For the few reads that nearly every request makes. Use the ORM for anything else.

Django takes about four times as long to build a small query as it takes to run one that is written
out. The SQL is the same on both databases, and values always go in as parameters.
"""

from collections.abc import Collection
from functools import cache
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

Row = TypeVar("Row", bound=Model)


def rows(model: type[Row], where: str, *values: Any, without: tuple[str, ...] = ()) -> list[Row]:
    """Fields that it is `without` are deferred."""
    manager: Any = model.objects  # type: ignore[attr-defined]
    return list(manager.raw(f"{_select(model, without)} WHERE {where}", values))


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
def _select(model: type[Model], without: tuple[str, ...]) -> str:
    fields = (field for field in model._meta.fields if field.name not in without)
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f"SELECT {columns} FROM {model._meta.db_table}"
