"""Where other people reach this installation."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest


def absolute(request: HttpRequest, path: str) -> str:
    base: str = settings.BASE_URL
    return base + path if base else request.build_absolute_uri(path)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def is_every_interface(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def works_only_here(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return is_loopback(host) or is_every_interface(host)


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def is_private_channel(url: str) -> bool:
    """Whether a secret may be sent there."""
    try:
        parts = urlsplit(url)
        host = parts.hostname if parts.port != 0 else None
    except ValueError:
        return False
    if not host:
        return False
    return parts.scheme == "https" or (parts.scheme == "http" and is_loopback(host))
