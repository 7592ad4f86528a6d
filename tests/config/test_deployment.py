"""The deployment guide's own files, read from the page and run."""

import json
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPSConnection
from types import SimpleNamespace

import httpx
import pytest

from arena.evidence.files import MOST_BYTES
from tests.cast import PASSWORD
from tests.servers import CRUX, ROOT, Server, crux, free_port, until
from tests.surfaces import personal_links

pytestmark = pytest.mark.slow

GUIDE = (ROOT / "docs" / "deployment.md").read_text()
FILES = dict(re.findall(r"```\w+\n# /etc/\S*/(\S+)\n(.*?)```", GUIDE, re.DOTALL))
SETTINGS = dict(line.split("=", 1) for line in FILES["environment"].splitlines())
PROXIED = {name: SETTINGS[name] for name in ("CRUX_BASE_URL", "CRUX_PROXIES")}
SECRET = "s3cr-et_Value0"


def program(name):
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return found or pytest.skip(f"{name} is not installed")


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, upstream, plain, secure):
    """Only the guide's names, ports and paths are changed."""
    certify = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    naming = "-subj /CN=crux -addext subjectAltName=IP:127.0.0.1"
    command = [program("openssl"), *certify.split(), *naming.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    site = re.sub(r" *listen \[::\].*\n", "", FILES["crux.conf"])
    for theirs, ours in {
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        "https://crux.example.org": f"https://127.0.0.1:{secure}",
        "crux.example.org": "127.0.0.1",
        "/etc/ssl/crux": str(folder),
        "/var/log/nginx": str(folder),
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}\n"
        f"http {{ access_log access.log; {scratch}\n{site}}}"
    )
    process = subprocess.Popen([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        until(lambda: process.poll() is not None or listens(secure))
        assert process.poll() is None
        yield ssl.create_default_context(cafile=folder / "fullchain.pem")
    finally:
        process.terminate()
        process.wait(timeout=20)


@pytest.fixture(scope="module")
def site(played_demo, tmp_path_factory):
    program("nginx")
    folder, plain, secure = tmp_path_factory.mktemp("proxied"), free_port(), free_port()
    # The demo's arenas, served as a real installation's.
    data = shutil.copytree(played_demo, folder / "data", ignore=shutil.ignore_patterns("DEMO"))
    url = f"https://127.0.0.1:{secure}"
    variables = PROXIED | {"CRUX_BASE_URL": url, "CRUX_SIGN_UP": "open", "CRUX_LOG_REQUESTS": "on"}
    with (
        Server("serve", "--only", "web", data=data, **variables) as server,
        nginx(folder, server.port, plain, secure) as trust,
        httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=60) as client,
    ):
        ports = {"plain": plain, "secure": secure}
        yield SimpleNamespace(
            url=url, folder=folder, server=server, trust=trust, client=client, **ports
        )


def test_pages_and_forms_work_over_tls_and_plain_requests_are_sent_there(site):
    form = site.client.get("/accounts/signup/")
    assert form.headers["Strict-Transport-Security"].startswith("max-age=31536000")
    given = {"name": "Test Newcomer", "email": "new@example.org", "password": PASSWORD}
    given["csrfmiddlewaretoken"] = site.client.cookies["crux_csrf"]
    joined = site.client.post("/accounts/signup/", data=given, headers={"Origin": site.url})
    cookies = joined.headers.get_list("Set-Cookie")
    assert cookies and all("Secure" in cookie for cookie in cookies)
    assert "Test Newcomer" in site.client.get("/").text
    assert "--paper" in site.client.get("/static/crux/base.css").text
    for port in (site.plain, site.server.port):
        sent = site.client.get(f"http://127.0.0.1:{port}/arenas/")
        assert sent.headers["Location"] == f"{site.url}/arenas/"
    assert site.client.get(f"{site.server.url}/healthz").json()["database"] == "ok"


def test_a_socket_opens_and_is_pushed_to(site):
    with site.trust.wrap_socket(
        socket.create_connection(("127.0.0.1", site.secure), timeout=30),
        server_hostname="127.0.0.1",
    ) as wire:
        wire.sendall(
            f"GET /arenas/1/live/?cursor=old HTTP/1.1\r\nHost: 127.0.0.1\r\nOrigin: {site.url}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n\r\n".encode()
        )
        with wire.makefile("rb") as reply:
            assert b" 101 " in reply.readline()
            while reply.readline().strip():
                pass
            assert reply.read(1) == b"\x81", "A text frame follows the headers."


def test_the_largest_upload_reaches_crux_and_a_larger_one_does_not(site):
    largest = site.client.post("/healthz", files={"file": bytes(MOST_BYTES)})
    assert "Crux</title>" in largest.text
    with closing(HTTPSConnection("127.0.0.1", site.secure, context=site.trust)) as connection:
        connection.request("POST", "/healthz", headers={"Content-Length": str(2 * MOST_BYTES)})
        assert connection.getresponse().status == 413


def test_no_log_holds_a_personal_link_or_a_token(site):
    personal = personal_links(SECRET)
    headers = {"Referer": site.url + personal[0], "Authorization": f"Bearer {SECRET}"}
    queries = [f"/accounts/login/?next={personal[0]}", f"/api/v1/arenas?code={SECRET}"]
    for path in (*personal, *queries):
        site.client.get(f"http://127.0.0.1:{site.plain}{path}")
        site.client.get(path, headers=headers)
    # nginx takes this for an error.
    with closing(HTTPSConnection("127.0.0.1", site.secure, context=site.trust)) as connection:
        connection.request("POST", personal[0], headers={"Content-Length": str(2 * MOST_BYTES)})
        connection.getresponse()
    site.client.get("/the-last/")
    access = site.folder / "crux.log"
    until(lambda: "/the-last/" in access.read_text())
    logged = {json.loads(line)["path"] for line in access.read_text().splitlines()}
    assert {"/link/-", "/calendar/-", "/accounts/login/"} <= logged
    assert '"path": "/link/\\u2026/"' in site.server.output
    assert [log.name for log in site.folder.glob("*.log") if SECRET in log.read_text()] == []


def test_djangos_deployment_check_is_clean(tmp_path):
    checked = crux("check", "--deploy", data=tmp_path / "data", **PROXIED)
    assert checked.stdout + checked.stderr == "System check identified no issues (0 silenced).\n"


def test_systemd_accepts_the_units(tmp_path):
    units = [tmp_path / name for name in FILES if name.endswith((".service", ".timer"))]
    for unit in units:
        unit.write_text(FILES[unit.name].replace("/opt/crux/bin/crux", CRUX))
    run = subprocess.run([program("systemd-analyze"), "verify", *units], capture_output=True)
    complaints = [line for line in run.stderr.decode().splitlines() if "crux" in line]
    assert (len(units), run.returncode, complaints) == (3, 0, [])
