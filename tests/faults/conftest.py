import errno
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.faults.postgres import Postgres, programs
from tests.faults.sites import Site


@pytest.fixture(scope="session")
def postgres():
    if not programs():
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def played_site(made_once, just_started):
    def play(folder):
        site = Site(shutil.copytree(just_started, folder / "data")).play("usual")
        site.does("backup", folder / "crux.zip")
        (folder / "scene.json").write_text(json.dumps(vars(site.scene)))

    folder = made_once("usual", play)
    site = Site(folder / "data")
    site.scene = SimpleNamespace(**json.loads((folder / "scene.json").read_text()))
    return site


@pytest.fixture(scope="session")
def played_backup(played_site):
    return SimpleNamespace(path=played_site.data.with_name("crux.zip"), scene=played_site.scene)


@pytest.fixture
def copy_of_site(played_site):
    def at(data):
        copy = Site(shutil.copytree(played_site.data, data))
        copy.scene = played_site.scene
        return copy

    return at


@pytest.fixture
def site(copy_of_site, tmp_path):
    """On SQLite."""
    return copy_of_site(tmp_path / "data")


class Disk:
    def __init__(self, path):
        self.path, self.ballast = path, path / "ballast"

    def fill(self, leaving=0):
        with self.ballast.open("ab", buffering=0) as file:
            with pytest.raises(OSError) as caught:
                while True:
                    file.write(bytes(65536))
            assert caught.value.errno == errno.ENOSPC
            file.truncate(file.tell() - leaving)

    def make_room(self):
        self.ballast.unlink()


@pytest.fixture
def disk():
    """A small file system of its own."""
    with tempfile.TemporaryDirectory(prefix="crux-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", folder]
        if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("A tmpfs cannot be mounted here")
        try:
            yield Disk(Path(folder))
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
