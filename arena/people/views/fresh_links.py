"""Shows a new link to whoever made it.

The server keeps only its digest, so the link itself rides in a cookie for an hour. That lets it
survive a redirect and a reload.
"""

import json
from collections.abc import Iterable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from arena.base.addresses import absolute, works_only_here
from arena.people.actions import IssuedLink

COOKIE = "crux_links"
SECONDS = 3600
MOST = 40


def keep(request: HttpRequest, response: HttpResponse, issued: Iterable[IssuedLink]) -> None:
    paths = [*_paths(request), *((fresh.link.pk, fresh.path) for fresh in issued)]
    response.set_signed_cookie(
        COOKIE,
        json.dumps(paths[-MOST:], separators=(",", ":")),
        salt=str(request.user.pk),
        max_age=SECONDS,
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )


def addresses(request: HttpRequest) -> dict[int, str]:
    """The address of each fresh link, by the link's id."""
    return {link: absolute(request, path) for link, path in _paths(request)}


def are_local(request: HttpRequest) -> bool:
    return works_only_here(absolute(request, "/"))


def _paths(request: HttpRequest) -> list[tuple[int, str]]:
    kept = request.get_signed_cookie(COOKIE, "[]", salt=str(request.user.pk), max_age=SECONDS)
    return [(link, path) for link, path in json.loads(kept or "[]")]
