"""The one place that calls a service. It goes only to the addresses in the settings."""

import re
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from ssl import SSLContext
from time import monotonic
from urllib.parse import urljoin, urlsplit

from django.conf import settings

from arena.base import clock

MOST_BYTES = 40_000_000
MOST_REDIRECTS = 2
LONGEST_WAIT = 24 * 3600


class ServiceUnavailable(Exception):
    """The service is down, busy or slow. The words are shown, so they never hold an address."""

    def __init__(self, why: str, wait: float = 0) -> None:
        super().__init__(why)
        self.wait = wait


class RequestRefused(ServiceUnavailable):
    """The service is up, and objects to this one request."""


@dataclass(frozen=True)
class ServiceReply:
    status: int
    body: bytes
    # The seconds between requests that the service asks for, if it says.
    interval: float


@cache
def _trusted(trust_env: bool) -> SSLContext:
    """Reading the certificates takes longer than most look-ups."""
    import httpx

    return httpx.create_ssl_context(trust_env=trust_env)


def get(service: str, path: str, query: dict[str, str]) -> ServiceReply:
    import httpx

    base, contact = settings.LOOKUP_URLS[service], settings.LOOKUP_EMAIL
    address, seconds = f"{base}/{path}", settings.LOOKUP_SECONDS
    headers = {"User-Agent": f"Crux (mailto:{contact})" if contact else "Crux"}
    trust_env = urlsplit(base).hostname not in ("127.0.0.1", "localhost", "::1")
    try:
        with httpx.Client(
            headers=headers, timeout=seconds, trust_env=trust_env, verify=_trusted(trust_env)
        ) as client:
            for _ in range(MOST_REDIRECTS + 1):
                give_up, body = monotonic() + seconds, bytearray()
                with client.stream("GET", address, params=query) as response:
                    for chunk in response.iter_bytes():
                        body += chunk
                        if len(body) > MOST_BYTES or monotonic() > give_up:
                            raise ServiceUnavailable("its reply was too long or too slow")
                address = urljoin(address, response.headers.get("location", ""))
                if not (response.is_redirect and address.startswith(f"{base}/")):
                    break
    except httpx.TimeoutException:
        raise ServiceUnavailable("it did not answer in time") from None
    except (httpx.HTTPError, httpx.InvalidURL):
        raise ServiceUnavailable("it could not be reached") from None
    if response.status_code == 429:
        raise ServiceUnavailable(
            "it asked Crux to slow down", _wait(response.headers.get("retry-after", ""))
        )
    if response.status_code in (401, 403) or response.status_code >= 500:
        wait = _wait(response.headers.get("retry-after", ""))
        raise ServiceUnavailable(f"it answered with error {response.status_code}", wait)
    limit = "/".join(response.headers.get(f"x-rate-limit-{n}", "") for n in ("limit", "interval"))
    announced = re.fullmatch(r"([1-9][0-9]{0,5})/([0-9]{1,4})s", limit)
    interval = int(announced[2]) / int(announced[1]) if announced else 0
    return ServiceReply(response.status_code, bytes(body), interval)


def entrez(tool: str, **query: str) -> ServiceReply:
    who = {"tool": "crux", "email": settings.LOOKUP_EMAIL, "api_key": settings.NCBI_KEY}
    reply = get(
        "pubmed", f"{tool}.fcgi", {"db": "pubmed", **query, **{k: v for k, v in who.items() if v}}
    )
    # Its reply quotes the key, so none of that is shown.
    if reply.status == 400 and b"api key" in reply.body.lower():
        raise ServiceUnavailable(
            "it refused this site’s key, so ask the operator to check CRUX_NCBI_KEY"
        )
    return reply


def polite() -> dict[str, str]:
    return {"mailto": settings.LOOKUP_EMAIL} if settings.LOOKUP_EMAIL else {}


def body_of(reply: ServiceReply) -> bytes:
    if reply.status >= 400:
        raise RequestRefused(f"it answered with error {reply.status}")
    if reply.status != 200:
        raise ValueError(reply.status)
    return reply.body


def _wait(retry_after: str) -> float:
    try:
        if retry_after.isascii() and retry_after.isdigit():
            return min(int(retry_after), LONGEST_WAIT)
        return min((parsedate_to_datetime(retry_after) - clock.now()).total_seconds(), LONGEST_WAIT)
    except (TypeError, ValueError):
        return 0
