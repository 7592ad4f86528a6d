"""Keeps what this version stores and promises: `python -m tests.releases.freeze`."""

import json
import os
import shutil
import sqlite3
import sys
import tarfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import django

from tests.servers import ROOT, Server, crux, until

HERE = Path(__file__).parent
# A debate, and a trial with an exhibit.
RECORDS = (1, 5)


def rows_in(data):
    """By table, apart from bookkeeping, and the pages in which a full-text index is laid out."""
    with closing(sqlite3.connect(data / "crux.sqlite3")) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: database.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0]
            for (name,) in tables
            if not name.startswith(("sqlite_", "django_", "crux_cache"))
            and not name.endswith(("_words_data", "_words_idx"))
        }


def run(*arguments, data):
    done = crux(*arguments, data=data)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def anonymous(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def freeze(kept, data):
    from tests.releases import interface

    with Server("demo", data=data) as server:
        until(lambda: "Every example is in." in server.output, seconds=240)
        with urlopen(f"{server.url}/api/v1/openapi.json") as reply:
            described = json.load(reply)
    kept.mkdir()
    (kept / "openapi.json").write_text(json.dumps(described, separators=(",", ":")) + "\n")
    (kept / "interface.txt").write_text("".join(f"{one}\n" for one in sorted(interface.lines())))
    shutil.copy(ROOT / "arena/catalogue/mechanisms/debate.toml", kept / "mechanism.toml")
    run("export", *RECORDS, "--out", kept / "records", data=data)
    run("backup", kept / "backup.zip", data=data)
    with closing(sqlite3.connect(data / "crux.sqlite3")) as database:
        database.execute("VACUUM")
    with tarfile.open(kept / "data.tar.xz", "w:xz") as archive:
        archive.add(data, "data", filter=anonymous)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    if (folder := HERE / version("crux-arena")).exists():
        sys.exit(f"{folder.name} is kept already. Raise the version in pyproject.toml.")
    with TemporaryDirectory() as scratch:
        freeze(folder, Path(scratch) / "data")
