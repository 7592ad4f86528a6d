"""Reads `CRUX_SMTP_URL`. No complaint repeats it, since it may hold a password."""

import re
from dataclasses import dataclass, field
from email.utils import parseaddr
from urllib.parse import SplitResult, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from arena.base.addresses import is_loopback
from arena.config.environment import env

PLAIN, STARTTLS, TLS = "smtp", "smtp+tls", "smtps"
PORTS = {PLAIN: 25, STARTTLS: 587, TLS: 465}
SHAPE = (
    "must look like smtp+tls://user:password@mail.example.org:587, with the scheme smtp, smtp+tls "
    "or smtps. In a user or password, write / as %2F, ? as %3F, # as %23, [ as %5B, ] as %5D "
    "and % as %25."
)


@dataclass(frozen=True)
class Smtp:
    scheme: str = ""
    host: str = ""
    port: int = 25
    user: str = ""
    password: str = field(default="", repr=False)
    sender: str = ""


def smtp(base: str) -> Smtp:
    url: str = env.str("CRUX_SMTP_URL", "").strip()
    if not url:
        return Smtp()
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        raise _wrong(SHAPE) from None
    is_cut_short = "@" in parts.query or parts.path.strip("/") or parts.fragment
    if not host or port == 0 or parts.scheme not in PORTS or is_cut_short:
        raise _wrong(SHAPE)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if bool(user) != bool(password):
        raise _wrong("needs both a user and a password, as in user:password@host, or neither.")
    if not (user + password).isascii():
        raise _wrong("can have only ASCII in its user and password. Make another password for it.")
    scheme = _scheme(parts)
    port = port or PORTS[scheme]
    if scheme == PLAIN and password and not is_loopback(host):
        scheme = STARTTLS
    if not base:
        raise _wrong("needs CRUX_BASE_URL, for the links in each email.")
    sender = env.str("CRUX_EMAIL_FROM", "").strip() or f"Crux <crux@{urlsplit(base).hostname}>"
    if "@" not in parseaddr(sender)[1]:
        raise ImproperlyConfigured(f"CRUX_EMAIL_FROM is {sender!r}. Give an email address.")
    return Smtp(scheme, host, port, user, password, sender)


def _scheme(parts: SplitResult) -> str:
    """Other programs ask for encryption in the query, and port 465 has no plain greeting."""
    scheme = parts.scheme
    if parts.query:
        if not (asked := re.fullmatch("(tls|ssl)=(?:true|yes|on|1)", parts.query.lower())):
            raise _wrong("can end in ?tls=true or ?ssl=true, and takes no other option.")
        scheme = STARTTLS if asked[1] == "tls" else TLS
        if parts.scheme not in (PLAIN, scheme):
            raise _wrong(f"ends in ?{asked[0]}, which contradicts {parts.scheme}://. Leave it out.")
    if scheme == TLS and parts.port in (PORTS[PLAIN], PORTS[STARTTLS]):
        raise _wrong(f"has port {parts.port}, which starts unencrypted. Use smtp+tls:// for it.")
    if scheme == STARTTLS and parts.port == PORTS[TLS]:
        raise _wrong("has port 465, which is encrypted from the start. Use smtps:// for it.")
    return TLS if parts.port == PORTS[TLS] else scheme


def _wrong(why: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"CRUX_SMTP_URL {why}")
