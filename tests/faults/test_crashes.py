"""Processes that are killed, and disks that fill."""

import resource
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from tests.agents.cast import ARGUMENT
from tests.faults.sites import PATIENCE, Site, Writers, client, convince, get
from tests.providers import Providers
from tests.servers import free_port, until

pytestmark = pytest.mark.slow
KILLS = 20


def test_every_acknowledged_contribution_outlives_twenty_kills(site):
    port = free_port()
    with Writers(site.scene, f"http://127.0.0.1:{port}") as writers:
        for kill in range(KILLS):
            with site.server(port=port) as server:
                writers.go_on(3 + kill % 5)
                server.kill()

    assert len(writers.cut_off) >= KILLS and writers.refused == []
    assert site.lacks(writers.acknowledged) == []
    assert site.sql("PRAGMA integrity_check") == [("ok",)]
    assert "every record is intact" in site.does("verify")


def test_the_turn_of_an_agent_whose_worker_is_killed_is_taken_by_another(new_data):
    def hang(path, body):
        providers.closing.wait()
        return 400

    def answers():
        return site.count("process_contribution WHERE \"values\" LIKE '%effect is too small%'")

    with Providers() as providers:
        site = Site(new_data, CRUX_PROVIDER_LOCAL_URL=providers.urls["local"])
        site.play("agents_turn")
        providers.otherwise = hang
        with site.server("--only", "worker") as worker:
            until(lambda: providers.asked, PATIENCE)
            worker.kill()
        [(claimed_until,)] = site.sql("SELECT due_at FROM agents_work WHERE state = 'working'")
        assert datetime.fromisoformat(f"{claimed_until}Z") < datetime.now(UTC) + timedelta(
            minutes=5
        )
        assert answers() == 0

        providers.otherwise = lambda path, body: ARGUMENT
        site.sql("UPDATE agents_work SET due_at = datetime(due_at, '-5 minutes')")
        with site.server("--only", "worker"):
            until(answers, PATIENCE)

    assert (answers(), len(providers.asked)) == (1, 2)
    assert "every record is intact" in site.does("verify")


def upload(api, site):
    file = ("large.bin", bytes(range(256)) * 4000)
    return api.post(f"/api/v1/arenas/{site.scene.trial}/files", files={"file": file})


@contextmanager
def writes_until_full(site, server):
    """Gives the first write that is refused. The block must make room again."""
    acknowledged, before = [], site.files()
    with client(server.url, site.scene.tokens[0]) as api:
        refusal = upload(api, site)
        assert (refusal.status_code, refusal.json()["code"]) == (507, "disk-full")
        assert site.files() == before
        for number in range(500):
            if not (reply := convince(api, site.scene.poll, number % 101)).is_success:
                break
            acknowledged += reply.json()["contributions"]
        yield reply
        acknowledged += (
            convince(api, site.scene.poll, 50).raise_for_status().json()["contributions"]
        )
        assert upload(api, site).is_success
    assert site.lacks(acknowledged) == [] and site.sql("PRAGMA integrity_check") == [("ok",)]
    assert "every record is intact" in site.does("verify")


def test_a_full_disk_gives_an_error_and_corrupts_nothing(disk, copy_of_site, tmp_path):
    site = copy_of_site(disk.path / "data")
    server = site.server()
    server.log = tmp_path / "server.log"
    with server:
        disk.fill(leaving=300_000)
        with writes_until_full(site, server) as refusal:
            assert (refusal.status_code, refusal.json()["code"]) == (507, "disk-full")
            disk.fill()
            page = get(f"{server.url}/arenas/{site.scene.poll}/", cookies=site.scene.cookies)
            assert "Plaque removal slows decline" in page.text
            assert "No space left on device" in site.refuses("backup", disk.path / "crux.zip")
            assert sorted(path.name for path in disk.path.iterdir()) == ["ballast", "data"]
            site.does("backup", tmp_path / "crux.zip")
            disk.make_room()

    before = site.files(), site.count("process_event")
    disk.fill(leaving=500_000)
    assert "disk is full" in site.refuses("restore", "--overwrite", tmp_path / "crux.zip")
    assert (site.files(), site.count("process_event")) == before


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux limits another process")
def test_a_limit_on_the_size_of_files_gives_an_error_and_corrupts_nothing(site):
    def limit(most):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))

    with site.server() as server:
        limit(1_010_000)
        with client(server.url) as browser:
            page = browser.post("/accounts/login/", content=bytes(2_000_000))
        assert page.status_code == 507 and "<h1>The server’s disk is full" in page.text
        with writes_until_full(site, server) as refusal:
            assert (refusal.status_code, refusal.json()["code"]) == (503, "unavailable")
            limit(resource.RLIM_INFINITY)


def test_a_full_disk_under_postgresql_gives_an_error_too(disk, postgres, played_backup, tmp_path):
    site = Site(tmp_path / "data", postgres.new_database())
    site.does("restore", played_backup.path)
    (folder := disk.path / "tables").mkdir()
    site.sql(f"CREATE TABLESPACE small LOCATION '{postgres.own(folder)}'")
    site.sql("ALTER TABLE process_contribution SET TABLESPACE small")
    scene, acknowledged = played_backup.scene, []
    try:
        with site.server("--only", "web") as web, client(web.url, scene.tokens[0]) as api:
            disk.fill()
            for number in range(500):
                if not (reply := convince(api, scene.poll, number % 101)).is_success:
                    break
                acknowledged += reply.json()["contributions"]
            assert (reply.status_code, reply.json()["code"]) == (507, "disk-full")
            disk.make_room()
            acknowledged += convince(api, scene.poll, 50).json()["contributions"]
    finally:
        site.sql("ALTER TABLE process_contribution SET TABLESPACE pg_default")
        site.sql("DROP TABLESPACE small")
    assert site.lacks(acknowledged) == [] and "every record is intact" in site.does("verify")
