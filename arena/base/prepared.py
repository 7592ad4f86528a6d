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

LARGEST = 2**63 - 1


def prepared(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """`build` must use its arguments only as values to compare with, and no clock."""

    @cache
    def compiled(markers: tuple[int | str, ...]) -> tuple[Any, Any, str, tuple[Any, ...]]:
        queryset = build(*markers)
        compiler = queryset.query.get_compiler(connection=connections[queryset.db])
        sql, parameters = compiler.as_sql()
        return queryset, compiler, sql, tuple(parameters)

    def run(*arguments: int | str) -> list[Row]:
        if any(isinstance(one, int) and abs(one) > LARGEST for one in arguments):
            return []
        marked = {_marker(place, one): one for place, one in enumerate(arguments)}
        queryset, compiler, sql, parameters = compiled(tuple(marked))
        given = tuple(marked.get(one, one) for one in parameters)
        # Copies, since threads share the originals and each has a connection of its own.
        own, compiler = object.__new__(QuerySet), copy(compiler)
        own.__dict__.update(queryset.__dict__, _query=copy(queryset.query))
        compiler.connection, compiler.as_sql = connections[connection.alias], lambda: (sql, given)
        own.query.__dict__["get_compiler"] = lambda *_, **__: compiler
        return list(own)

    return run


def _marker(place: int, argument: int | str) -> int | str:
    """What stands in for an argument while the SQL is built."""
    return 2_123_456_789 + place if isinstance(argument, int) else f"\ue002argument {place}"
