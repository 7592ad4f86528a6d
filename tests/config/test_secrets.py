"""No password, key or token leaves this machine unencrypted."""

import os
import runpy
import socket
import struct
from threading import Thread
from urllib.request import proxy_bypass_environment

import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import EmailMessage

from arena.base.commands import site_and_token
from arena.config import environment, mail_server
from tests.cast import refused
from tests.servers import ROOT

SITE = "https://crux.example.org"


@pytest.fixture
def smtp(monkeypatch):
    def read(url):
        monkeypatch.setenv("CRUX_SMTP_URL", url)
        return mail_server.smtp(SITE)

    return read


@pytest.mark.parametrize(
    ("url", "scheme", "port"),
    [
        ("smtp://me:hunter2@mail.example.org:587", "smtp+tls", 587),
        ("smtp://me:hunter2@mail.example.org", "smtp+tls", 25),
        ("smtp://mail.example.org:587?tls=true", "smtp+tls", 587),
        ("smtp://mail.example.org/?SSL=True", "smtps", 465),
        ("smtp://me:hunter2@mail.example.org:465", "smtps", 465),
        ("smtps://me:hunter2@mail.example.org", "smtps", 465),
        ("smtp+tls://me:hunter2@mail.example.org?tls=1", "smtp+tls", 587),
        ("smtp://me:hunter2@127.0.0.1:1025", "smtp", 1025),
        ("smtp://mail.example.org", "smtp", 25),
    ],
)
def test_mail_is_encrypted_where_that_is_asked_for_or_a_password_would_leave(
    smtp, url, scheme, port
):
    assert (smtp(url).scheme, smtp(url).port) == (scheme, port)


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("smtp://me:hunter2@mail.example.org?tls=false", "?tls=true"),
        ("smtp://me:hunter2@mail.example.org?timeout=5", "?tls=true"),
        ("smtps://me:hunter2@mail.example.org?tls=true", "contradicts"),
        ("smtps://me:hunter2@mail.example.org:587", "smtp+tls://"),
        ("smtp+tls://me:hunter2@mail.example.org:465", "smtps://"),
        ("smtp+tls://me:hunter2/x@mail.example.org", "%2F"),
        ("smtp+tls://me:12/hunter2@mail.example.org", "%2F"),
        ("smtp+tls://me:hunter2#x@mail.example.org", "%23"),
        ("smtp+tls://me:hunter2[@mail.example.org", "%5B"),
        ("smtp+tls://me:hunter2é@mail.example.org", "ASCII"),
        ("smtp+tls://me:hunter2%C3%A9@mail.example.org", "ASCII"),
        ("smtp+tls://hunter2@mail.example.org", "both"),
        ("smtp+tls://me:hunter2@mail.example.org/inbox", "must look like"),
        ("smtp+tls://me:hunter2@mail.example.org:0", "must look like"),
        ("imap://me:hunter2@mail.example.org", "must look like"),
    ],
)
def test_a_mail_address_that_cannot_work_is_refused_with_the_reason(smtp, url, reason):
    with pytest.raises(ImproperlyConfigured) as caught:
        smtp(url)
    assert reason in str(caught.value) and "hunter2" not in str(caught.value)


def test_a_password_is_read_as_it_was_escaped(smtp):
    read = smtp("smtps://me@example.org:a%2Fb%23c@d@mail.example.org")
    assert (read.user, read.password) == ("me@example.org", "a/b#c@d")


def test_a_mail_server_that_offers_no_encryption_is_sent_nothing(smtp, mailbox, settings):
    read = smtp("smtp://me:hunter2@mail.example.org:587")
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = read.user, read.password
    settings.EMAIL_USE_TLS = read.scheme == "smtp+tls"

    with pytest.raises(OSError, match="STARTTLS"):
        EmailMessage("A", "B", to=["me@lab.example"]).send()


@pytest.fixture
def options(monkeypatch):
    def read(url):
        monkeypatch.setenv("CRUX_DATABASE_URL", url)
        return environment.database(None)["OPTIONS"]

    return read


@pytest.mark.parametrize(
    ("url", "mode"),
    [
        ("postgres://me:hunter2@db.example.org/crux", "require"),
        ("postgres:///crux?host=db.example.org", "require"),
        ("postgres://me@db.example.org/crux?sslmode=verify-full", "verify-full"),
        ("postgres://me@db.example.org/crux?sslrootcert=system", "verify-full"),
        ("postgres://me:hunter2@127.0.0.1/crux", None),
        ("postgres://me@%2Frun%2Fpostgresql/crux", None),
        ("postgres:///crux", None),
    ],
)
def test_a_database_on_another_machine_is_reached_over_tls(options, url, mode):
    assert options(url).get("sslmode") == mode


@pytest.mark.parametrize("query", ["", "?sslmode=disable", "?sslmode=prefer"])
def test_a_database_that_asks_for_the_password_in_clear_is_not_told_it(options, query):
    heard = []

    def ask_in_clear():
        with listener.accept()[0] as wire:
            while len(said := wire.recv(1000)) == 8:  # A request for encryption.
                wire.sendall(b"N")
            if said:
                wire.sendall(b"R" + struct.pack("!ii", 8, 3))
                heard.append(wire.recv(1000))

    chosen = options(f"postgres://me:hunter2@db.example.org/crux{query}")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (server := Thread(target=ask_in_clear)).start()
        with pytest.raises(psycopg.OperationalError):
            port = listener.getsockname()[1]
            psycopg.connect(host="127.0.0.1", port=port, password="hunter2", **chosen)
        server.join()
    assert b"hunter2" not in b"".join(heard)


def test_a_key_goes_only_over_https_or_stays_on_this_machine(monkeypatch):
    def read(url, key):
        monkeypatch.setenv("CRUX_PROVIDER_LAB_URL", url)
        monkeypatch.setenv("CRUX_PROVIDER_LAB_KEY", key)
        return environment.providers()["lab"].url

    for url, key in [("https://a.example", "k"), ("http://[::1]:8", "k"), ("http://a.example", "")]:
        assert read(url, key) == url
    for url, key in [("http://a.example", "k"), ("http://me:hunter2@a.example", "")]:
        with pytest.raises(ImproperlyConfigured, match=r"CRUX_PROVIDER_LAB_URL .* unencrypted"):
            read(url, key)


def test_the_key_for_pubmed_goes_only_over_https(monkeypatch):
    monkeypatch.setenv("CRUX_PUBMED_URL", "http://mirror.example")
    monkeypatch.setenv("CRUX_NCBI_KEY", "k")

    with pytest.raises(ImproperlyConfigured, match=r"CRUX_PUBMED_URL .* unencrypted"):
        runpy.run_path(str(ROOT / "arena/config/settings.py"))


def test_a_command_sends_its_token_only_over_https_or_to_this_machine(monkeypatch, settings):
    monkeypatch.setenv("CRUX_TOKEN", "a token")
    for settings.BASE_URL in (SITE, "http://localhost:8000"):
        assert site_and_token() == (settings.BASE_URL, "a token")

    settings.BASE_URL = "http://192.0.2.7:8000"
    with refused("no-site", "unencrypted"):
        site_and_token()


def test_a_call_to_this_machine_does_not_go_through_a_proxy(monkeypatch):
    monkeypatch.setattr(os, "environ", {"HTTP_PROXY": "http://a.example", "NO_PROXY": "b.example"})

    environment.keep_local_calls_local(["http://127.0.0.2:8081/v1", "https://c.example"])

    hosts = ["127.0.0.2", "b.example", "c.example"]
    assert [proxy_bypass_environment(host) for host in hosts] == [True, True, False]
