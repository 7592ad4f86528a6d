"""Holds today's Crux to what each release stored and promised. Their folders are never edited."""

import json
import tarfile
from copy import deepcopy
from importlib.metadata import version
from urllib.request import urlopen

import httpx
import pytest
from django.core.management import call_command

from arena.spec import parse
from tests.cast import refused
from tests.releases import interface
from tests.releases.freeze import HERE, rows_in, run
from tests.releases.openapi import breaks
from tests.servers import Server

RELEASES = sorted(path.parent for path in HERE.glob("*/interface.txt"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def test_this_version_is_kept():
    assert HERE / version("crux-arena") in RELEASES


def test_commands_flags_settings_addresses_and_methods_are_still_there(release):
    promised = set((release / "interface.txt").read_text().splitlines())
    assert sorted(promised - interface.lines()) == []


def test_a_program_written_against_its_api_still_works(release, db, client):
    was = json.loads((release / "openapi.json").read_text())
    assert list(breaks(was, client.get("/api/v1/openapi.json").json())) == []


def test_a_break_in_the_api_is_noticed():
    was = json.loads((RELEASES[0] / "openapi.json").read_text())
    now = deepcopy(was)
    shapes = now["components"]["schemas"]
    del now["paths"]["/api/v1/me"], shapes["StageOut"]["properties"]["round"]
    shapes["SeatOut"]["properties"]["mine"]["type"] = "string"
    shapes["MechanismIn"]["required"].append("reason")
    shapes["ArenaOut"]["properties"]["more"] = {"type": "string"}

    found = {fault.rpartition(".")[2] for fault in breaks(was, now)}

    assert found == {
        "me is gone",
        "round is gone",
        "mine changed its type",
        "reason is newly required",
    }


def test_its_mechanism_file_is_read_and_a_later_format_is_refused(release):
    source = (release / "mechanism.toml").read_text()
    assert [phase.key for phase in parse(source).phases][1:3] == ["theorist", "skeptic"]
    with refused("newer-mechanism"):
        parse(source.replace("format_version = ", "format_version = 99"))
    with refused("faulty-mechanism", "format_version"):
        parse(source.replace("format_version = ", "format_version = -"))


def test_its_records_verify(release, capsys):
    for record in sorted((release / "records").iterdir()):
        call_command("verify", str(record))
        assert "(outcome): recomputed" in capsys.readouterr().out


def tour_of(server):
    """The status of each stop, and of the page that follows the last."""
    with httpx.Client(base_url=server.url, follow_redirects=True, timeout=60) as browser:
        browser.get("/")
        forms = (
            {"stop": n, "csrfmiddlewaretoken": browser.cookies["crux_csrf"]} for n in range(1, 9)
        )
        return {browser.post("/demo/tour/", data=form).status_code for form in forms}


@pytest.mark.slow
def test_its_database_and_its_backup_open_whole(release, tmp_path):
    with tarfile.open(release / "data.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (path := tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    data, restored = tmp_path / "data", tmp_path / "restored"
    stored = rows_in(data)
    run("migrate", data=data)
    run("restore", release / "backup.zip", data=restored)

    for place in (data, restored):
        now = rows_in(place)
        assert [table for table in stored if now.get(table, 0) < stored[table]] == []
        run("verify", data=place)
    with Server("demo", data=data) as server:
        with urlopen(f"{server.url}/api/v1/arenas?limit=200") as reply:
            arenas = json.load(reply)["items"]
        assert len(arenas) > 20
        for arena in arenas:
            with urlopen(f"{server.url}/arenas/{arena['id']}/") as page:
                assert b"<h1" in page.read()
        assert tour_of(server) == {200}
