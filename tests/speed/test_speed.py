"""`crux speed` works. What it measures is for the benchmark to show, and not for a test."""

import json

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.speed import command, scenes
from governance.models import Term
from tests.servers import crux


@pytest.mark.slow
def test_it_measures_every_figure_and_leaves_the_installation_alone(tmp_path):
    run = crux("speed", "--small", "--json", data=tmp_path / "data")

    assert run.returncode == 0, run.stderr
    figures = json.loads(run.stdout)
    assert command.LIMITS.keys() <= figures.keys() and not (tmp_path / "data").exists()
    assert [key for key, value in figures.items() if not value > 0] == [
        "vote_errors",
        "room_errors",
    ]


def test_the_table_marks_what_is_past_its_limit():
    figures = {key: most for key, (most, _) in command.LIMITS.items()} | {"vote_errors": 1}

    marked = [line.split()[0] for line in command.table(figures).splitlines() if "past" in line]

    assert marked == command.past_their_limits(figures) == ["vote_errors"]


def test_a_vote_costs_the_same_on_any_roll(db, signed_in):
    senate = scenes.Senate(3)

    def cost():
        arena, client, loaded = senate.put_to_the_vote(), signed_in(senate.members[0]), []

        def count(**_):
            loaded.append(1)

        post_init.connect(count)
        with CaptureQueriesContext(connection) as queries:
            reply = client.post(reverse("cast", args=[arena.pk]), {"choice": "yes"})
        post_init.disconnect(count)
        assert reply.status_code == 302 and arena.contributions.count() == 1
        return arena.seats.count(), len(queries), len(loaded)

    cost()
    few, *small = cost()
    for person in scenes.accounts("Senator", 20):
        Term.objects.create(person=person, ends_at=Term.objects.first().ends_at)
    many, *large = cost()

    assert (many - few, large) == (20, small)
