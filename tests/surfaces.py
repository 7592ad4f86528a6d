"""Every address of the site, found from the URL map so that a new page cannot escape."""

import itertools
import re

from django.urls import URLResolver, get_resolver

from arena.evidence.identifiers import Identifier
from arena.process.queries.answers import cited_by
from arena.spec import point_in
from arena.spec.fields.attachments import File

EVERY_ADDRESS = "arena.config.api_urls"
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver(EVERY_ADDRESS).url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


def personal_links(secret):
    """Every address that is itself a credential."""
    found = (route for route in routes() if "secret>" in route)
    return [PARAMETER.sub(lambda one: secret if one[1] == "secret" else "x", r) for r in found]


def paths(arena, contributions, people, **known):
    """A new kind of parameter fails here until it is given values."""
    cited = [citation.ref for turn in contributions for citation in cited_by(arena, turn)]
    values = {
        "arena": [arena.pk],
        "phase": [phase.key for phase in arena.procedure.phases],
        "contribution": [contribution.key for contribution in contributions],
        "label": [label for turn in contributions for label in _points(turn)[:1]] or ["T1"],
        "crux": ["C1"],
        "person": [person.pk for person in people],
        "mechanism": [arena.procedure.slug],
        "verb": ["advance"],
        "act": ["set-action", "open"],
        "form": ["json", "md", "csv", "bib", "ris"],
        "field": sorted({f.key for f in arena.procedure.places.values() if isinstance(f, File)})
        or ["x"],
        "stage": [1],
        "version": range(1, max(arena.outcomes.count(), 1) + 1),
        "item": sorted({turn.item or 1 for turn in contributions}) or [1],
        **{name: ["unknown"] for name in ("seat", "hold", "action", "key", "handle", "name")},
        "figure": arena.uploads.exclude(made_from="").values_list("digest", flat=True) or ["none"],
        **{
            name: [1]
            for name in ("link", "office", "interest", "sanction", "report", "erasure", "payout")
        },
        "proposal": [getattr(arena, "proposal", arena).pk],
        "appeal": [getattr(arena, "appeal", arena).pk],
        "hypothesis": [arena.inquiry.hypothesis_id if arena.procedure.hypothesis else 1],
        **{name: [1] for name in ("artifact", "experiment", "result", "relation", "revision")},
        "priority": [1],
        "merge": [1],
        "lab": [arena.lab_id or 1],
        "entry": arena.items.exclude(contribution=None).values_list("number", flat=True)[:1] or [1],
        **{name: [1] for name in ("run", "judge", "incident", "skill", "gold", "task")},
        "step": ["dismiss"],
        "topic": ["compatibility"],
        "filename": ["debate_by_api.py"],
        "aim": ["reopen"],
        "source": [Identifier.from_ref(ref).key for ref in cited[:1]] or ["unknown"],
        "paper": ["minutes.md", "roll-call.csv", "minority-report.md"],
        "secret": ["unknown"],
        **known,
    }
    for route in routes():
        for chosen in itertools.product(*(values[name] for name in PARAMETER.findall(route))):
            yield PARAMETER.sub("{}", route).format(*chosen)


def _points(turn):
    return sorted(filter(None, map(point_in, turn.values)))


def arena_paths(arena):
    every = paths(arena, arena.contributions.all(), [])
    return [path for path in every if path.startswith(arena.get_absolute_url())]
