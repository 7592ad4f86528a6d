"""Queries that nearly every request makes, with their SQL built once.

Django takes several times longer to build and compile a small query than the database takes to run
it. No rows are remembered: each call goes to the database.
"""

from collections.abc import Callable
from copy import copy
from functools import cache
from typing import Any, TypeVar

from django.db import connection, connections
from django.db.models import QuerySet

Row = TypeVar("Row")

# What stands in for an argument while the SQL is built.
MARKERS: dict[type, Any] = {int: 2_123_456_789, str: "\ue002argument"}
LARGEST = 2**63 - 1


def prepared(build: Callable[[Any], QuerySet[Any, Row]]) -> Callable[[int | str], list[Row]]:
    """`build` must use its one argument only as a value to compare with, and no clock."""

    @cache
    def compiled(kind: type) -> tuple[Any, Any, str, tuple[Any, ...]]:
        queryset = build(MARKERS[kind])
        compiler = queryset.query.get_compiler(connection=connections[queryset.db])
        sql, parameters = compiler.as_sql()
        return queryset, compiler, sql, tuple(parameters)

    def run(argument: int | str) -> list[Row]:
        if isinstance(argument, int) and abs(argument) > LARGEST:
            return []
        kind = int if isinstance(argument, int) else str
        queryset, compiler, sql, parameters = compiled(kind)
        given = tuple(argument if one == MARKERS[kind] else one for one in parameters)
        # Copies, since threads share the originals and each has a connection of its own.
        own, compiler = object.__new__(QuerySet), copy(compiler)
        own.__dict__.update(queryset.__dict__, _query=copy(queryset.query))
        compiler.connection, compiler.as_sql = connections[connection.alias], lambda: (sql, given)
        own.query.__dict__["get_compiler"] = lambda *_, **__: compiler
        return list(own)

    return run
