"""Every address of the site, found from the URL map so that a new page cannot escape."""

import itertools
import re

from django.urls import URLResolver, get_resolver

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


def paths(arena, contributions, people):
    """A new kind of parameter fails here until it is given values."""
    values = {
        "arena": [arena.pk],
        "phase": [phase.key for phase in arena.procedure.phases],
        "contribution": [contribution.key for contribution in contributions],
        "person": [person.pk for person in people],
        "mechanism": [arena.procedure.slug],
        "verb": ["advance"],
        "act": ["set-action", "open"],
        "form": ["json", "md", "csv"],
        "field": sorted({f.key for f in arena.procedure.places.values() if f.type == "file"})
        or ["x"],
        "stage": [1],
        **{name: ["unknown"] for name in ("seat", "hold", "action", "key", "handle", "name")},
        **{
            name: [1]
            for name in ("link", "office", "interest", "sanction", "report", "erasure", "payout")
        },
        "proposal": [getattr(arena, "proposal", arena).pk],
        "appeal": [getattr(arena, "appeal", arena).pk],
        "paper": ["minutes.md", "roll-call.csv", "minority-report.md"],
        "secret": ["unknown"],
    }
    for route in routes():
        for chosen in itertools.product(*(values[name] for name in PARAMETER.findall(route))):
            yield PARAMETER.sub("{}", route).format(*chosen)


def arena_paths(arena):
    every = paths(arena, arena.contributions.all(), [])
    return [path for path in every if path.startswith(arena.get_absolute_url())]
