"""Keeps a long computation, such as a large tally, from holding the database's write lock.

An action that comes to one is rolled back. The computation is done with no lock held, and the
action runs again from its start. It uses the result only if it arrives at equal inputs, and
otherwise computes under the lock. So what commits is always one whole run of the action.
"""

import secrets
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connection

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


@dataclass
class _Attempts:
    """What the runs of one action share. It is dropped when the action returns."""

    # Inside a caller's transaction, rolling back would not give the lock up.
    can_unlock: bool
    # By name: the inputs, and what was computed from them.
    results: dict[Hashable, tuple[tuple[Any, ...], Any]] = field(default_factory=dict)
    # By their place in a run, and their bound.
    draws: dict[tuple[int, int], int] = field(default_factory=dict)
    drawn: int = 0


@dataclass
class _NotComputed(BaseException):
    """It is no fault, so nothing that handles faults should catch it."""

    name: Hashable
    function: Callable[..., Any]
    inputs: tuple[Any, ...]


_attempts = ContextVar[_Attempts | None]("attempts", default=None)


def computes_unlocked(action: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """For an action that may close a phase. What it does before its transaction is done again."""

    @wraps(action)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        if _attempts.get():
            return action(*args, **kwargs)
        attempts = _Attempts(can_unlock=not connection.in_atomic_block)
        token = _attempts.set(attempts)
        try:
            while True:
                try:
                    return action(*args, **kwargs)
                except _NotComputed as wanted:
                    name, function, inputs = wanted.name, wanted.function, wanted.inputs
                attempts.results[name], attempts.drawn = (inputs, function(*inputs)), 0
        finally:
            _attempts.reset(token)

    return run


def computed(name: Hashable, function: Callable[..., Value], *inputs: Any) -> Value:
    """`function(*inputs)`, which must read nothing else, and change neither them nor anything.

    An action starts again at most once for each name, however often others change the inputs.
    """
    if (attempts := _attempts.get()) is None:
        return function(*inputs)
    if name not in attempts.results and attempts.can_unlock and connection.in_atomic_block:
        raise _NotComputed(name, function, inputs)
    if name not in attempts.results or attempts.results[name][0] != inputs:
        attempts.results[name] = inputs, function(*inputs)
    result: Value = attempts.results[name][1]
    return result


def keep_lock() -> None:
    """For an action that might be judged otherwise if it started again a few seconds later."""
    if attempts := _attempts.get():
        attempts.can_unlock = False


def random_below(bound: int) -> int:
    """A secret number that each run of an action draws alike, so that it can be among inputs."""
    if (attempts := _attempts.get()) is None:
        return secrets.randbelow(bound)
    attempts.drawn += 1
    return attempts.draws.setdefault((attempts.drawn, bound), secrets.randbelow(bound))
