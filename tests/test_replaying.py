"""A step that is replayed leaves what the real actions left."""

from urllib.request import urlopen

import pytest
from django.db import connection

from arena.process.actions import chairing
from tests.cast import Trial, usual_people
from tests.fuzzing.trying import undone
from tests.replaying import replaying
from tests.services import Services

pytestmark = [
    pytest.mark.skipif(connection.vendor != "sqlite", reason="Steps are replayed only on SQLite"),
    # With `caplog`, there is no history but the one that the test begins.
    pytest.mark.usefixtures("db", "clock", "caplog"),
]


def every_row():
    tables = connection.introspection.table_names()
    cursor = connection.cursor()
    return {table: cursor.execute(f'SELECT * FROM "{table}"').fetchall() for table in tables}


def played(meanwhile=lambda trial: None, question="Is it replayed?"):
    """Whether a trial's later steps were replayed, its first juror, and the whole database."""
    with undone(), replaying() as history:
        people = usual_people()
        trial = Trial(people, question=question)
        meanwhile(trial)
        before = history.replayed
        assert trial.play_to("exhibits") is trial and trial.people is people
        return history.replayed > before, trial.jurors[0].name, every_row()


def test_the_second_time_gives_the_same_rows_and_objects():
    (_, *real), (replayed, *again) = played(), played()

    assert replayed and again == real and real[1]["process_event"]


def test_nothing_is_replayed_after_anything_else_has_happened(clock, settings, monkeypatch):
    def pause(trial):
        trial.do(chairing.pause, trial.people.chair, reason="A test.")
        trial.do(chairing.resume, trial.people.chair)

    played()

    assert not played(question="Is this another?")[0]
    assert not played(pause)[0]
    assert not played(lambda _: setattr(settings, "SENDS_EMAIL", True))[0]
    assert not played(lambda _: monkeypatch.setattr(chairing, "advance", chairing.advance))[0]
    assert not played(lambda _: clock.forward(minutes=1))[0]


def test_a_stand_ins_port_makes_no_difference_until_it_is_asked(settings):
    def played_beside(services, asking=False):
        def use(_):
            settings.LOOKUP_URLS = services.urls
            if asking:
                urlopen(f"{services.urls['pubmed']}/efetch.fcgi?id=1").close()

        return played(use)[0]

    with Services() as first, Services() as second:
        played_beside(first)

        assert played_beside(second) and not played_beside(second, asking=True)
