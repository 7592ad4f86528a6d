"""A throwaway PostgreSQL on loopback, which a test may stop."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg

from tests.servers import free_port

# PostgreSQL refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


def programs():
    """The folder of PostgreSQL's programs, if it is installed."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return initdb and Path(initdb).resolve().parent


def _in_memory():
    """Its thousands of small files are slow to make and delete on a disk."""
    memory = Path("/dev/shm")
    return memory if os.access(memory, os.W_OK) and shutil.disk_usage(memory).free > 2**30 else None


class Postgres:
    def __init__(self):
        self.port, self.numbers = free_port(), count(1)

    def __enter__(self):
        self.folder = self.own(Path(tempfile.mkdtemp(prefix="crux-postgres-", dir=_in_memory())))
        self._run("initdb", "-U", "crux", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def own(self, folder):
        if OWNER:
            shutil.chown(folder, OWNER)
        return folder

    def start(self):
        options = f"-p {self.port} -k {self.folder} -h 127.0.0.1 -c fsync=off"
        self._run("pg_ctl", "start", "-t", "240", "-l", self.folder / "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "-t", "240", "-m", "immediate")

    def new_database(self):
        name = f"site{next(self.numbers)}"
        Database(f"postgres://crux@127.0.0.1:{self.port}/postgres").sql(f"CREATE DATABASE {name}")
        return Database(f"postgres://crux@127.0.0.1:{self.port}/{name}")

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", self.folder / "data", *arguments]
        run = subprocess.run(command, user=OWNER, cwd=self.folder, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr


class Database:
    def __init__(self, url):
        self.url = url

    def connect(self):
        return psycopg.connect(self.url, autocommit=True, client_encoding="UTF8")

    def sql(self, statement):
        with self.connect() as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []
