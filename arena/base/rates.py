"""Limits how often one account, or one network address, asks for anything.

Writes through the API are counted in the database, which all processes share. Two at the same
instant may count as one, so that neither waits for the other. The rest is counted in each
process's memory, so that a read stays a read.
"""

from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.core.cache import cache
from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest

from arena.base import clock, text
from arena.base.refusals import Refusal

MOST_WRITES = 6000
WINDOW_MINUTES = 10
# Each in a minute. A lecture hall shares one address.
MOST_READS = 3000
MOST_PAGE_WRITES = 600
MOST_SIGNED_OUT = 6000
MOST_FROM_ADDRESS = 20_000
MOST_TYPESET = 120

counts = LocMemCache("rates", {"OPTIONS": {"MAX_ENTRIES": 50_000}})


class TooMany(Refusal):
    def __init__(self, limit: str, seconds: int) -> None:
        super().__init__("too-many", f"{limit}. Try again in {text.count(seconds, 'second')}.")
        self.seconds = seconds


def count_write(account: int) -> None:
    limit = f"An account can make {MOST_WRITES:,} writes in {WINDOW_MINUTES} minutes"
    _count(cache, f"writes:{account}", MOST_WRITES, WINDOW_MINUTES, limit)


def count_read(principal: int) -> None:
    _count_here("An account", principal, MOST_READS, "reads")


def count_page_write(principal: int) -> None:
    _count_here("An account", principal, MOST_PAGE_WRITES, "changes")


def count_request(address: str | None, *, signed_out: bool) -> None:
    if address and signed_out:
        _count_here("One network address", address, MOST_SIGNED_OUT, "requests while signed out")
    if address:
        _count_here("One network address", address, MOST_FROM_ADDRESS, "requests")


def count_typesetting(address: str | None) -> None:
    if address:
        _count_here("One network address", address, MOST_TYPESET, "requests for typeset files")


def address_of(request: HttpRequest) -> str | None:
    peer = request.META.get("REMOTE_ADDR", "")
    return network_address(peer, request.headers.get("X-Forwarded-For", ""))


def network_address(peer: str, forwarded_for: str) -> str | None:
    """None for this machine, which may be a proxy with everyone behind it."""
    proxies, hops = settings.ALLAUTH_TRUSTED_PROXY_COUNT, forwarded_for.split(",")
    given = hops[-proxies].strip() if forwarded_for and 0 < proxies <= len(hops) else peer
    try:
        address = ip_address(given)
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback:
        return None
    # One subscriber has a whole /64.
    return str(address if address.version == 4 else ip_network((address, 64), strict=False))


def _count_here(who: str, key: int | str, most: int, what: str) -> None:
    if settings.COUNTS_REQUESTS:
        limit = f"{who} can make {most:,} {what} in a minute"
        _count(counts, f"{what.replace(' ', '-')}:{key}", most, 1, limit)


def _count(store: BaseCache, key: str, most: int, minutes: int, limit: str) -> None:
    now = clock.now().timestamp()
    ends, made = store.get(key, (0, 0))
    if now >= ends:
        ends, made = now + 60 * minutes, 0
    if made >= most:
        raise TooMany(limit, int(ends - now) or 1)
    store.set(key, (ends, made + 1), 60 * minutes)
