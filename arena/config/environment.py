"""Reads the `CRUX_*` variables, and names the one that is wrong."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies_environment

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from arena.base.addresses import is_loopback, is_private_channel, works_only_here
from arena.base.data_folder import DataFolder
from arena.base.model_providers import PROVIDER_URLS, Provider, kind_of

env: Any = environ.Env()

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


def address(name: str, default: str, key: str = "") -> str:
    """`key` is the secret that will be sent there, if any."""
    url: str = env.str(name, "").strip().rstrip("/") or default
    if not re.fullmatch(r"https?://[^\s/?#]+(/[^\s?#]*)?", url):
        raise ImproperlyConfigured(
            f"{name} must be a web address with no query, such as {default}."
        )
    if (key or "@" in url.split("/")[2]) and not is_private_channel(url):
        raise ImproperlyConfigured(
            f"{name} would send its key or password to another machine unencrypted. "
            "Use https, or a tunnel that ends on this machine."
        )
    return url


def keep_local_calls_local(urls: Iterable[str]) -> None:
    """HTTP clients would hand a plain call to this machine, with its key, to the system's proxy."""
    proxies = getproxies_environment()
    local = [urlsplit(url).hostname or "" for url in urls if works_only_here(url)]
    if local and proxies.keys() & {"http", "all"} and proxies.get("no") != "*":
        os.environ["no_proxy"] = ",".join(filter(None, [proxies.get("no"), *local]))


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
        url = address(f"{named[1]}_URL", PROVIDER_URLS.get(name, "http://127.0.0.1:8081/v1"), key)
        found[name] = Provider(kind_of(name), url, key)
    return found


def number(name: str, default: float, most: int) -> float:
    given: str = env.str(name, "").strip() or str(default)
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,6})?", given) or not 0 < float(given) <= most:
        raise ImproperlyConfigured(f"{name} is {given!r}. Give a number above 0, up to {most}.")
    return float(given)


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
    config = _postgres(url)
    options = POSTGRES_OPTIONS | config.get("OPTIONS", {})
    options = _encryption(config.get("HOST") or "", options) | options
    # Each of a fixed number of threads keeps a connection. A pool would hide why it cannot
    # connect, make every request wait meanwhile, and be slow to notice that it can again.
    return {**config, "OPTIONS": options, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def _postgres(url: str) -> dict[str, Any]:
    """A password with a `/` in it ends up in the port or the name, which errors would quote."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if "@" not in parts.path + parts.fragment:
            return dict(env.db_url_config(url))
    raise ImproperlyConfigured(
        "CRUX_DATABASE_URL cannot be read. Give postgres://USER:PASSWORD@HOST:PORT/NAME, and "
        "percent-encode any punctuation in the password or the name, as %2F for /."
    )


def _encryption(host: str, options: dict[str, Any]) -> dict[str, str]:
    """Left to itself, libpq does without TLS, and tells the password to any server that asks."""

    def given(name: str) -> str:
        return str(options.get(name) or os.environ.get(f"PG{name.upper()}", ""))

    hosts = unquote(given("hostaddr") or host or given("host")).split(",")
    if all(one[:1] in ("", "/", "@") or is_loopback(one.strip("[]")) for one in hosts):
        return {}
    mode = given("sslmode") or ("verify-full" if given("sslrootcert") == "system" else "require")
    if mode.startswith("verify"):
        return {"sslmode": mode}
    # Nothing shows that this is the right server, so it gets only proof of the password.
    refused = "!password" if mode == "require" else "!password,!md5"
    return {"sslmode": mode, "require_auth": given("requireauth") or refused}
