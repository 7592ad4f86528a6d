"""The real sandbox, and `crux runner` against a real server."""

import os
import shutil
import socket
import sys
from pathlib import Path

import httpx
import pytest

from benchmarks.judges.runner.sandbox import Limits, Sandbox
from tests.cast import refused
from tests.servers import Server, crux, shell, until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (shutil.which("bwrap") or os.environ.get("CI")), reason="No bubblewrap"),
]

HOG = """
import os, time
for _ in range(3): os.fork()
held = bytearray(b"x") * 30_000_000
time.sleep(60)
"""
GATHER = """
from types import SimpleNamespace
from arena.people.actions import issue_token
from benchmarks.judges import scripted
from tests.cast import account
from tests.judges.cast import Contest, zipped
people = SimpleNamespace(
    chair=account("Test Chair"), expert=account("Test Expert"), boss=account("Test Boss", True)
)
scripted.appoint(people.boss, "Test")
tests = [{"name": f"{n} doubled", "input": str(n), "output": str(2 * n)} for n in (2, 3)]
tests.append({"name": "By argument", "args": ["5; echo 10"], "output": "5; echo 10"})
contest = Contest(people, tests=tests, audience="public", settings={"seconds": 2})
main = "import sys, lib; print(sys.argv[1] if sys.argv[1:] else lib.double(int(input())))"
contest.enter(work=zipped(**{"main.py": main, "lib.py": "double = lambda n: 2 * n"}))
contest.enter(work="print(int(input()) ** 2)").enter(work="while True: pass").close()
print(issue_token(actor=people.boss, account=people.boss, label="Runner", scopes=["run"]))
"""


def ran(folder, code, **limits):
    return Sandbox().run(["python3", "-c", code], folder, "", Limits(**limits))


def test_an_entry_has_no_environment_no_network_and_only_the_runtime(tmp_path, monkeypatch):
    monkeypatch.setenv("CRUX_TOKEN", "a secret")
    sandbox = Sandbox()
    assert sandbox.run(["env"], tmp_path, "", Limits()).printed == ""
    assert "secret" not in sandbox.run(["cat", "/proc/1/environ"], tmp_path, "", Limits()).printed
    mounted = set(ran(tmp_path, "import os; print(*os.listdir('/'))").printed.split())
    assert (
        {"entry", "usr"}
        <= mounted
        <= {*["bin", "dev", "entry", "lib", "lib64", "proc", "sbin", "tmp", "usr"]}
    )
    with socket.create_server(("127.0.0.1", 0)) as own:
        tried = ran(tmp_path, f"import socket; socket.create_connection({own.getsockname()})")
    assert "ConnectionRefusedError" in tried.printed
    for path in ("/entry/results", "/usr/results", "/results", "/dev/shm/results"):
        assert "Read-only" in ran(tmp_path, f"open('{path}', 'w')").printed
    assert ran(tmp_path, "open('/tmp/own', 'w')").ended == "finished"
    assert ran(tmp_path, "open('/tmp/own')").ended == "crashed"


@pytest.mark.parametrize(
    ("code", "ended"),
    [
        ("bytearray(10**9)", "crashed"),
        (HOG, "out of memory"),
        ("while 1: print(1)", "too much output"),
    ],
    ids=["large", "many", "loud"],
)
def test_memory_and_output_are_limited(tmp_path, code, ended):
    assert ran(tmp_path, code, seconds=30, megabytes=64).ended == ended


def test_nothing_outlives_a_time_out(tmp_path):
    code = f"import os, time; os.fork() or os.setsid(); time.sleep(99)  # {tmp_path}"
    assert ran(tmp_path, code, seconds=1).ended == "timed out"

    def running(path):
        try:
            return str(tmp_path).encode() in path.read_bytes()
        except OSError:
            return False

    until(lambda: not any(map(running, Path("/proc").glob("[0-9]*/cmdline"))))


def test_a_missing_runtime_is_the_runners_problem():
    with refused("no-runtime", "no-such-language"):
        Sandbox().check("no-such-language")


def test_without_a_working_sandbox_it_refuses(tmp_path):
    site = {"CRUX_BASE_URL": "http://127.0.0.1:9", "CRUX_TOKEN": "t", "PATH": str(tmp_path)}
    absent = crux("runner", "--once", data=tmp_path / "none", **site)
    (tmp_path / "bwrap").write_text(f"#!{sys.executable}\nraise SystemExit('No namespaces.')")
    (tmp_path / "bwrap").chmod(0o700)
    broken = crux("runner", "--once", data=tmp_path / "none", **site)
    assert (absent.returncode, broken.returncode) == (2, 2)
    assert "Install bubblewrap" in absent.stderr and "here: No namespaces." in broken.stderr


def test_it_scores_a_real_suite_and_stops_a_hanging_entry(new_data, tmp_path):
    data, elsewhere = new_data, tmp_path / "no-data"
    scripts = {"CRUX_SCRATCH_DIR": str(data)}
    with Server("serve", data=data, **scripts) as site:
        made = shell(GATHER, data=data, **scripts)
        given = {"CRUX_BASE_URL": site.url, "CRUX_TOKEN": made}
        done = crux("runner", "--once", data=elsewhere, **given)
        assert (done.returncode, done.stdout.count("ran 3 tests")) == (0, 3), done.stderr
        addresses = [f"{site.url}/api/v1/arenas/1/runs/{item}/1" for item in (2, 3, 4)]
        until(lambda: httpx.get(addresses[0]).status_code == 200)
        results = [
            httpx.get(address).json()["measurement"]["raw"]["tests"] for address in addresses
        ]
        assert sorted([one["verdict"] for one in tests] for tests in results) == [
            ["passed", "passed", "passed"],
            ["passed", "wrong output", "crashed"],
            ["timed out"] * 3,
        ]
    assert crux("verify", data=data).returncode == 0 and not elsewhere.exists()
