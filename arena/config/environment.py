"""Reads the `CRUX_*` variables, and names the one that is wrong."""

import os
import re
from dataclasses import dataclass, field
from email.utils import parseaddr
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from arena.base.data_folder import DataFolder

env = environ.Env()

# The last one overwrites what is erased.
PRAGMAS = ["journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"]
# So that a server which has vanished is given up in seconds. The address can override them.
POSTGRES_OPTIONS = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}
PROVIDER_URLS = {
    "anthropic": "https://api.anthropic.com",
    "google": "https://generativelanguage.googleapis.com",
    "openai": "https://api.openai.com/v1",
}
SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}


def data_folder(default_name: str) -> DataFolder:
    given = env.str("CRUX_DATA_DIR", "")
    path = Path(given).expanduser() if given else user_data_path(default_name, appauthor=False)
    return DataFolder(path.absolute())


def base_url() -> str:
    url: str = env.str("CRUX_BASE_URL", "").strip().rstrip("/")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if url and not (usable and url.lower() == f"{parts.scheme}://{parts.netloc}".lower()):
        raise ImproperlyConfigured(
            f"CRUX_BASE_URL is {url!r}. Give a scheme and host with no path, "
            "such as https://crux.example.org or http://192.0.2.7:8000."
        )
    return url.lower()


def address(name: str, default: str) -> str:
    url: str = env.str(name, "").strip().rstrip("/") or default
    if not re.fullmatch(r"https?://[^\s/?#]+(/[^\s?#]*)?", url):
        raise ImproperlyConfigured(
            f"{name} must be a web address with no query, such as {default}."
        )
    return url


def email(name: str) -> str:
    given: str = env.str(name, "").strip()
    if given and not re.fullmatch(r"[\w.+-]+@[\w.-]+", given, re.ASCII):
        raise ImproperlyConfigured(f"{name} is {given!r}. Give an email address.")
    return given


def choice(name: str, *options: str) -> str:
    """The variable's value, which defaults to the first option."""
    value: str = env.str(name, "").strip().lower() or options[0]
    if value not in options:
        raise ImproperlyConfigured(f"{name} is {value!r}. Give one of: {', '.join(options)}.")
    return value


@dataclass(frozen=True)
class Provider:
    kind: str
    url: str
    key: str = field(default="", repr=False)


def providers() -> dict[str, Provider]:
    """From CRUX_PROVIDER_NAME_KEY and _URL. Any name but the three is OpenAI-compatible."""
    found = {}
    for variable in sorted(os.environ):
        if not variable.startswith("CRUX_PROVIDER_") or not os.environ[variable].strip():
            continue
        if not (
            named := re.fullmatch(r"(CRUX_PROVIDER_([A-Z][A-Z0-9]{0,29}))_(?:KEY|URL)", variable)
        ):
            raise ImproperlyConfigured(f"{variable} must be CRUX_PROVIDER_NAME_KEY or _URL.")
        name, key = named[2].lower(), env.str(f"{named[1]}_KEY", "").strip()
        lacking = f"{named[1]}_{'KEY' if name in PROVIDER_URLS else 'URL'}"
        if not env.str(lacking, "").strip():
            raise ImproperlyConfigured(f"{variable} is set, so {lacking} is needed too.")
        url = address(f"{named[1]}_URL", PROVIDER_URLS.get(name, "http://127.0.0.1:8081/v1"))
        found[name] = Provider(name if name in PROVIDER_URLS else "compatible", url, key)
    return found


def number(name: str, default: float, most: int) -> float:
    given: str = env.str(name, "").strip() or str(default)
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,6})?", given) or not 0 < float(given) <= most:
        raise ImproperlyConfigured(f"{name} is {given!r}. Give a number above 0, up to {most}.")
    return float(given)


@dataclass(frozen=True)
class Smtp:
    scheme: str = ""
    host: str = ""
    port: int = 25
    user: str = ""
    password: str = ""
    sender: str = ""


def smtp(base: str) -> Smtp:
    """The complaint never repeats the address, which may hold a password."""
    url: str = env.str("CRUX_SMTP_URL", "").strip()
    if not url:
        return Smtp()
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port or SMTP_PORTS[parts.scheme]
    except (ValueError, KeyError):
        host = None
    if not host or parts.scheme not in SMTP_PORTS:
        raise ImproperlyConfigured(
            "CRUX_SMTP_URL must look like smtp+tls://user:password@mail.example.org:587, "
            "with the scheme smtp, smtp+tls or smtps."
        )
    if not base:
        raise ImproperlyConfigured(
            "CRUX_SMTP_URL needs CRUX_BASE_URL, for the links in each email."
        )
    sender = env.str("CRUX_EMAIL_FROM", "").strip() or f"Crux <crux@{urlsplit(base).hostname}>"
    if "@" not in parseaddr(sender)[1]:
        raise ImproperlyConfigured(f"CRUX_EMAIL_FROM is {sender!r}. Give an email address.")
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    return Smtp(parts.scheme, host, port, user, password, sender)


def sqlite(folder: DataFolder) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder.database,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Writers queue for the lock at the start, and so never fail to upgrade to it.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # Crux has many more distinct statements than the default of 128.
            "cached_statements": 2048,
            "init_command": "; ".join(f"PRAGMA {pragma}" for pragma in PRAGMAS),
        },
    }


def database(folder: DataFolder) -> dict[str, Any]:
    url = env.str("CRUX_DATABASE_URL", "")
    if not url:
        return sqlite(folder)
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured(
            "CRUX_DATABASE_URL must start with postgres://. Leave it unset to use SQLite."
        )
    config: dict[str, Any] = env.db_url_config(url)
    options = POSTGRES_OPTIONS | config.get("OPTIONS", {})
    # Each of a fixed number of threads keeps a connection. A pool would hide why it cannot
    # connect, make every request wait meanwhile, and be slow to notice that it can again.
    return {**config, "OPTIONS": options, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
