"""The API, and the page that describes it."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from ninja import NinjaAPI

from arena.people.api import errors
from arena.people.api.bodies import Bodies, explain_faults
from arena.people.api.operations import Bearer, nobody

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

    def get_openapi_schema(self, **options: Any) -> Any:
        """It is slow to build, and never changes."""
        self.described = self.described or super().get_openapi_schema(**options)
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


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    schema = api.get_openapi_schema()
    shapes = schema["components"]["schemas"]
    operations = [
        {
            "id": described["operationId"],
            "group": described["tags"][0],
            "route": f"{method.upper()} {path}",
            "scope": described["x-scope"],
            "description": described["description"],
            "takes": [*_parameters(described), *_body(described.get("requestBody"), shapes)],
            "gives": list(_body(described["responses"][200], shapes)),
        }
        for path, methods in schema["paths"].items()
        for method, described in methods.items()
    ]
    operations.sort(key=lambda described: described["group"])
    return render(request, "api.html", {"operations": operations})


def _parameters(described: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for parameter in described["parameters"]:
        if parameter["in"] == "query":
            yield _line(f"?{parameter['name']}", parameter["schema"], parameter["required"])


def _body(carrier: dict[str, Any] | None, shapes: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for content in (carrier or {}).get("content", {}).values():
        yield from _fields(content["schema"], shapes, "")


def _fields(shape: dict[str, Any], shapes: dict[str, Any], prefix: str) -> Iterator[dict[str, Any]]:
    shape = shapes[shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape
    for inner in shape.get("anyOf", []):
        yield from _fields(inner, shapes, prefix)
    if isinstance(shape.get("items"), dict):
        yield from _fields(shape["items"], shapes, prefix.removesuffix(".") + "[].")
    for name, inner in shape.get("properties", {}).items():
        yield _line(prefix + name, inner, name in shape.get("required", []))
        yield from _fields(inner, shapes, f"{prefix}{name}.")


def _line(name: str, shape: dict[str, Any], required: bool) -> dict[str, Any]:
    options = [option for option in shape.get("anyOf", [shape]) if option.get("type") != "null"]
    kinds = (" | ".join(map(str, o.get("enum", []))) or o.get("type", "object") for o in options)
    about = shape.get("description", "")
    return {"name": name, "type": " or ".join(kinds), "required": required, "about": about}
