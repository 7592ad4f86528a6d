"""Keeps all workers together to one request at a time to each service, within its limit."""

import time
from datetime import timedelta
from types import TracebackType
from typing import Self

from django.conf import settings

from arena.base import clock
from arena.evidence.models import Service
from arena.evidence.services.calling import (
    MOST_REDIRECTS,
    RequestRefused,
    ServiceReply,
    ServiceUnavailable,
)

FIRST_WAIT, LONGEST_WAIT = 5, 3600
LABELS = {
    "pubmed": "PubMed",
    "europepmc": "Europe PMC",
    "crossref": "Crossref",
    "datacite": "DataCite",
    "doi": "doi.org",
}
# PubMed's, Crossref's and DataCite's are a little under their limits for callers without a key: 3
# and 5 a second, and 500 in 5 minutes. The others publish none.
INTERVALS = {"pubmed": 0.4, "europepmc": 0.25, "crossref": 0.25, "datacite": 0.7, "doi": 0.7}
# What reading a reply of the wrong shape raises.
UNREADABLE = (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError)


def back_off(failures: int) -> float:
    return float(min(FIRST_WAIT * 3 ** min(failures - 1, 10), LONGEST_WAIT))


def claim_if_free(service: str) -> bool:
    """If this worker dies, its claim runs out."""
    now = clock.now()
    Service.objects.get_or_create(name=service, defaults={"free_at": now})
    until = now + timedelta(seconds=3 * (MOST_REDIRECTS + 1) * settings.LOOKUP_SECONDS)
    return bool(Service.objects.filter(name=service, free_at__lte=now).update(free_at=until))


def claim_soon(service: str) -> None:
    """For one who is waiting for the answer, and so is told at once of a service that is down."""
    give_up = time.monotonic() + settings.LOOKUP_SECONDS
    while not claim_if_free(service):
        later = clock.now() + timedelta(seconds=FIRST_WAIT)
        if Service.objects.filter(name=service, failures__gt=0, free_at__gt=later).exists():
            raise ServiceUnavailable("it has been failing, so Crux is leaving it alone for now")
        if time.monotonic() > give_up:
            raise ServiceUnavailable("it is busy")
        time.sleep(INTERVALS[service] / 4)


class ServiceTurn:
    """Round the requests that a claim was made for. It frees the service, or backs off from it.

    A reply that cannot be read leaves it as a `RequestRefused`.
    """

    def __init__(self, service: str) -> None:
        self.service, self.wait = service, INTERVALS[service]

    def __enter__(self) -> Self:
        return self

    def noted(self, reply: ServiceReply) -> ServiceReply:
        self.wait = max(self.wait, reply.interval)
        return reply

    def pause(self) -> None:
        """Before a second request."""
        time.sleep(self.wait)

    def __exit__(self, kind: object, error: BaseException | None, _: TracebackType | None) -> None:
        service = Service.objects.get(name=self.service)
        if isinstance(error, ServiceUnavailable) and not isinstance(error, RequestRefused):
            service.failures += 1
            self.wait = max(error.wait, back_off(service.failures))
        else:
            service.failures = 0
        service.free_at = clock.now() + timedelta(seconds=self.wait)
        service.save()
        if isinstance(error, UNREADABLE):
            raise RequestRefused("its reply could not be read") from None
