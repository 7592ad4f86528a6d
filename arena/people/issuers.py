"""An issuer is an OpenID Connect provider that people may sign in with.

The settings import this, so it needs no models.
"""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from arena.base.addresses import is_loopback

ORCID = "orcid"


@dataclass(frozen=True)
class Issuer:
    name: str
    label: str
    url: str
    client_id: str
    secret: str = field(repr=False)


@dataclass(frozen=True)
class Identity:
    """Someone an issuer has vouched for. Their name and address only fill in a form."""

    # The issuer's address, so that pointing a name at another issuer hands over no account.
    issuer: str
    subject: str
    name: str = ""
    email: str = ""


def is_private_channel(url: str) -> bool:
    try:
        parts = urlsplit(url)
        host = parts.hostname if parts.port != 0 else None
    except ValueError:
        return False
    if not host:
        return False
    return parts.scheme == "https" or (parts.scheme == "http" and is_loopback(host))
