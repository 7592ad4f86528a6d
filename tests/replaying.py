"""Hundreds of tests begin with the same steps, so each step is taken only once in a process.

A step follows from the database, the settings, the clock and its arguments. The first time, it runs
the real actions, and the statements with which they wrote are kept. When a later test takes the
same step from the same state, only those statements are run again.

A patch, a request to a stand-in, or a write outside any step, ends this for the rest of the test. A
test that is run alone replays nothing.
"""

import pickle
import re
from contextlib import contextmanager
from dataclasses import dataclass, is_dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import wraps
from inspect import isfunction
from io import BytesIO
from pathlib import Path

from django.conf import settings
from django.core.signals import setting_changed
from django.db import connection
from django.db.models import Model
from django.utils import timezone
from pydantic import BaseModel

from arena.base import clock
from arena.base.strict import Strict

PLAIN = (str, bytes, int, float, Decimal, date, timedelta, BaseModel, type(None))
# Each test's stand-ins have other ports. That matters only to a step that asks one, or stores this.
STAND_IN = re.compile(r"http://127\.0\.0\.1:\d+")


@dataclass(frozen=True, eq=False)
class Taken:
    """It also stands for the state that the step left."""

    writes: list
    # Every upload that there then was, by its path.
    files: dict
    # What the step returned, and the attributes of the objects that it was given.
    objects: tuple
    # If it only took other steps, the state that the last of them left.
    state: object


class Unrepeatable(Exception):
    """An argument cannot be told from another of its kind."""


_taken = {}
_histories = []


def step(function):
    """For a function that changes only the database, the uploads and its own arguments."""

    @wraps(function)
    def take(*arguments, **named):
        if _histories and _histories[-1].may_replay():
            return _histories[-1].take(function, arguments, named)
        return function(*arguments, **named)

    return take


def ends_replaying(function):
    @wraps(function)
    def call(*arguments, **named):
        for history in _histories:
            history.has_ended = True
        return function(*arguments, **named)

    return call


@contextmanager
def replaying():
    """The database must be in SQLite, and as the migrations left it."""
    history = History()
    _histories.append(history)
    setting_changed.connect(history.note_setting)
    try:
        with connection.execute_wrapper(history.note_statement):
            yield history
    finally:
        setting_changed.disconnect(history.note_setting)
        _histories.pop()


class History:
    """Of one test. Its state is None once it is like no other test's."""

    def __init__(self):
        # An earlier test that committed will have moved the ids on.
        last_ids = connection.cursor().execute("SELECT * FROM sqlite_sequence").fetchall()
        self.state, self.settings, self.writes, self.replayed = tuple(last_ids), (), [], 0
        self.has_ended = False

    def note_setting(self, setting, value, **_):
        if setting != "MEDIA_ROOT":
            self.settings += ((setting, STAND_IN.sub("a stand-in", repr(value))),)

    def note_statement(self, execute, sql, parameters, many, context):
        if sql.startswith("SELECT"):
            return execute(sql, parameters, many, context)
        if not sql.startswith(("SAVEPOINT", "RELEASE")):
            self.state = None
        parameters = list(parameters) if many else parameters
        result = execute(sql, parameters, many, context)
        self.writes.append((sql, parameters, many))
        return result

    def may_replay(self):
        """Not while a test is watching the queries."""
        watched = connection.queries_logged or connection.execute_wrappers[1:]
        return self.state is not None and not (watched or self.has_ended)

    def take(self, function, arguments, named):
        given, now = [], (timezone.now(), clock.now())
        try:
            key = (self.state, self.settings, now, function, described((arguments, named), given))
        except Unrepeatable:
            return function(*arguments, **named)
        if key in _taken:
            return self.replay(_taken[key], given)
        begun, result = len(self.writes), function(*arguments, **named)
        writes = self.writes[begun:]
        names_a_stand_in = self.settings and STAND_IN.search(repr((writes, result)))
        if now == (timezone.now(), clock.now()) and not (self.has_ended or names_a_stand_in):
            objects = pickled((result, [vars(one) for one in given]), given)
            _taken[key] = taken = Taken(writes, uploads(), objects, self.state)
            self.state = taken.state or taken
        else:
            self.state = None
        return result

    def replay(self, taken, given):
        with connection.cursor() as cursor:
            for sql, parameters, many in taken.writes:
                (cursor.executemany if many else cursor.execute)(sql, parameters)
        for name, content in taken.files.items():
            (path := Path(settings.MEDIA_ROOT, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        result, attributes = unpickled(taken.objects, given)
        for one, own in zip(given, attributes, strict=True):
            vars(one).clear()
            vars(one).update(own)
        self.state, self.replayed = taken.state or taken, self.replayed + 1
        return result


def uploads():
    root = Path(settings.MEDIA_ROOT)
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def described(value, given):
    """A key that is equal for equal arguments. Any that a step could change go into `given`."""
    if isinstance(value, PLAIN):
        return repr(value)
    if isinstance(value, dict):
        return "dict", described(list(value.items()), given)
    if isinstance(value, list | tuple):
        return type(value), *(described(one, given) for one in value)
    if isfunction(value) and "<" not in value.__qualname__:
        return value
    if is_dataclass(value):
        return type(value), described(vars(value), given)
    if callable(value) or not type(value).__module__.startswith(("tests.", "types")):
        if not isinstance(value, Model) or value.pk is None:
            raise Unrepeatable
        given.append(value)
        return type(value), value.pk
    given.append(value)
    return type(value), described(vars(value), given)


def pickled(value, given):
    """The objects that were given are kept by their place, so that they stay the caller's own.

    Terms and the like never change, and are slow to pickle, so they are kept as they are.
    """
    places, unchanging = {id(one): place for place, one in enumerate(given)}, []

    class Pickler(pickle.Pickler):
        def reducer_override(self, one):
            if id(one) not in places and isinstance(one, Strict):
                places[id(one)] = len(given) + len(unchanging)
                unchanging.append(one)
            return (kept_at, (places[id(one)],)) if id(one) in places else NotImplemented

    Pickler(file := BytesIO()).dump(value)
    return file.getvalue(), unchanging


def kept_at(place):
    raise NotImplementedError("`unpickled` takes its place.")


def unpickled(objects, given):
    content, unchanging = objects

    class Unpickler(pickle.Unpickler):
        def find_class(self, module, name):
            if name == kept_at.__name__:
                return [*given, *unchanging].__getitem__
            return super().find_class(module, name)

    return Unpickler(BytesIO(content)).load()
