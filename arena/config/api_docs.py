"""The page that describes the API."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.module_loading import import_string
from django.views.decorators.http import require_safe


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    schema = import_string("arena.config.api.api").get_openapi_schema()  # See `api_urls.py`.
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
