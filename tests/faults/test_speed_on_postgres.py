"""`crux speed` makes databases of its own on a server, and leaves nothing there."""

import json

import pytest

from benchmarks.speed import command
from tests.servers import crux

pytestmark = pytest.mark.slow


def test_it_measures_every_figure_in_scratch_databases(postgres, tmp_path):
    named = postgres.new_database()
    before = named.sql("SELECT datname FROM pg_database")

    run = crux("speed", "--small", "--json", data=tmp_path / "data", CRUX_DATABASE_URL=named.url)

    assert run.returncode == 0, run.stderr
    figures = json.loads(run.stdout)
    assert command.LIMITS.keys() <= figures.keys()
    assert figures["vote_errors"] == figures["room_errors"] == 0
    assert named.sql("SELECT datname FROM pg_database") == before
    assert named.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []


def test_a_server_that_cannot_be_reached_is_named_as_the_cause(tmp_path):
    address = "postgres://nobody:hunter2@127.0.0.1:9/none"

    run = crux("speed", "--small", data=tmp_path / "data", CRUX_DATABASE_URL=address)

    assert run.returncode == 2 and "PostgreSQL said" in run.stderr and "hunter2" not in run.stderr
