"""The parts of living through a fault. Real ones are made in `tests/faults`."""

import errno
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from django.db import DatabaseError, OperationalError, connection, transaction

from arena.base import heartbeat, outages, periodic_jobs
from arena.base.data_folder import DataFolder
from arena.base.storage import uploads
from tests.cast import refused

pytestmark = pytest.mark.postgres


def test_a_faulty_query_is_not_taken_for_an_outage(db):
    with pytest.raises(DatabaseError) as caught, transaction.atomic():
        connection.cursor().execute("SELECT * FROM absent")
    assert outages.behind(caught.value) is None


def test_a_fault_of_ours_is_json_for_a_program(db, client, monkeypatch):
    monkeypatch.setattr("arena.people.queries.token_for", lambda token: 1 / 0)
    client.raise_request_exception = False
    response = client.get("/api/v1/me", headers={"Authorization": "Bearer x"})
    assert (response.status_code, response.json()["code"]) == (500, "server-error")


def test_after_an_outage_the_deadlines_come_before_the_pulse(monkeypatch, caplog):
    """Otherwise they would not see the gap, and would mark turns as missed."""
    done = []

    def deadlines():
        done.append("deadlines")
        if len(done) < 3:
            raise OperationalError("Connection refused.")

    monkeypatch.setattr(periodic_jobs, "PERIODIC_JOBS", [periodic_jobs.PeriodicJob(deadlines)])
    monkeypatch.setattr(periodic_jobs, "close_old_connections", lambda: None)
    monkeypatch.setattr(heartbeat, "beat", lambda: done.append("pulse"))
    periodic_jobs.run_until(
        SimpleNamespace(is_set=lambda: "pulse" in done, wait=lambda seconds: None)
    )

    assert done == ["deadlines", "deadlines", "deadlines", "pulse"]
    assert caplog.messages == ["The job deadlines must wait: Connection refused."]


def test_an_upload_that_fails_half_way_leaves_the_file_as_it_was():
    class Failing(ContentFile):
        def chunks(self):
            yield b"Half"
            assert list(uploads.names()) == ["ab/file"]
            raise OSError(errno.ENOSPC, "No space left on device")

    uploads.save("ab/file", ContentFile(b"Whole"))
    with pytest.raises(OSError):
        uploads.save("ab/file", Failing(b""))
    with uploads.open("ab/file") as file:
        assert (file.read(), uploads.listdir("ab")) == (b"Whole", ([], ["file"]))


def test_all_who_start_at_once_get_the_same_key(tmp_path):
    def start(_):
        line.wait()
        folder.prepare(demo=False)
        return folder.secret_key()

    folder, line = DataFolder(tmp_path / "data"), Barrier(8)
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(start, range(8))) == {folder.secret_key()}


def test_nothing_starts_during_a_restore(tmp_path):
    folder = DataFolder(tmp_path)
    with folder.in_use(alone=True), refused("in-use", "being restored"), folder.in_use():
        pass
