"""The API."""

from typing import Any

from ninja import NinjaAPI

from arena.people.api import errors
from arena.people.api.bodies import Bodies, explain_faults
from arena.people.api.operations import Bearer, nobody

ROOT = "api/v1/"
ROUTERS = [
    "arena.browse.api.arenas",
    "arena.browse.api.search",
    "arena.setup.api.seats",
    "arena.web.api.turns",
    "arena.panels.api.items",
    "arena.panels.api.reviews",
    "arena.web.api.chairing",
    "arena.officers.api.clerking",
    "arena.officers.api.conflicts",
    "arena.officers.api.offices",
    "arena.notices.api",
    "arena.web.api.comments",
    "arena.web.api.evidence",
    "arena.web.api.outcomes",
    "arena.setup.api.mechanisms",
    "arena.people.api.people",
    "arena.literature.api",
    "arena.knowledge.api.library",
    "arena.knowledge.api.hypotheses",
    "arena.knowledge.api.writing",
    "arena.knowledge.api.graph",
    "arena.knowledge.api.artifacts",
    "arena.briefs.api",
    "arena.decisions.api",
    "arena.experiments.api",
    "arena.challenges.api",
    "arena.markets.api",
    "arena.arguments.api",
    "arena.labs.api",
    "arena.rooms.api",
    "arena.reports.api",
    "arena.agents.api",
    "governance.api.proposals",
    "governance.api.backlog",
    "governance.api.gates",
    "governance.api.discipline",
    "governance.api.treasury",
    "benchmarks.judges.api",
    "benchmarks.quality.api",
    "benchmarks.skills.api.skills",
    "benchmarks.skills.api.tasks",
    "benchmarks.skills.api.benchmarks",
]


class Api(NinjaAPI):
    described: Any = None

    def get_openapi_schema(self, **_: Any) -> Any:
        """It is slow to build, and never changes."""
        self.described = self.described or super().get_openapi_schema(path_prefix=f"/{ROOT}")
        return self.described


# The stock docs page needs inline styles, which the content security policy forbids.
api = Api(
    title="Crux",
    version="1",
    urls_namespace="api",
    auth=[Bearer(), nobody],
    docs_url=None,
    parser=Bodies(),
)
errors.install(api)
explain_faults(api)
for module in ROUTERS:
    api.add_router("", f"{module}.operation")
