"""The one search box, for programs."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Schema

from arena.browse.queries import search
from arena.people.api.operations import Operations, Scope, viewer

operation = Operations()


class HitOut(Schema):
    title: str
    address: str
    about: str


class FoundOut(Schema):
    label: str = Field(description="The kind of thing, such as Hypotheses.")
    count: int
    hits: list[HitOut] = Field(description="The first few. Each kind's own list takes `q` too.")


class SearchOut(Schema):
    results: list[FoundOut]


@operation("GET /search", "search.all", Scope.READ, SearchOut)
def everything(request: HttpRequest, q: str = "") -> Any:
    """Search all that you may see. Words in quotation marks are a phrase."""
    return {"results": search.everything(viewer(request), search.sought(q))}
