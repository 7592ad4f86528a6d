"""Declares an operation: its id, the scope that it needs, and how a repeat of it is answered."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from http.client import responses
from typing import Any, Generic, TypeVar

from django.contrib.auth.models import AnonymousUser
from django.db.models import TextChoices
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.security import HttpBearer
from pydantic import ConfigDict, WithJsonSchema

from arena.base import rates
from arena.base.digests import digest
from arena.base.long_work import computes_unlocked
from arena.base.refusals import Blocked, Refusal
from arena.base.transactions import all_or_nothing
from arena.people import queries
from arena.people.access import Viewer
from arena.people.models import Reply, Token, User

Scope = Token.Scope
Handler = Callable[..., Any]
T = TypeVar("T")

MOST_ROWS = 200

IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "required": False,
    "schema": {"type": "string"},
    "description": "Sending the same request again with the same key does nothing more.",
}
# Ninja would build a model for each status of each operation, which slows every start.
OTHER_PROBLEMS = {
    status: {
        "description": responses[status],
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
    for status in (403, 404, 422, 409, 429)
}


class In(Schema):
    """A misspelt key is an error."""

    model_config = ConfigDict(extra="forbid")


def spelt_out(choices: type[TextChoices]) -> WithJsonSchema:
    """The description files each shape under its bare name, and many choices are a `Kind`."""
    return WithJsonSchema({"type": "string", "enum": choices.values})


class Problem(Schema):
    code: str
    message: str
    fields: dict[str, str] = Field(description="What is wrong with each input, by its name.")


class Done(Schema):
    done: bool = True


class Paging(Schema):
    limit: int = Field(default=50, ge=1, le=MOST_ROWS)
    offset: int = Field(default=0, ge=0, le=10**9)

    def of(self, everything: Any, show: Callable[[Any], Sequence[Any]] = list) -> dict[str, Any]:
        total = len(everything) if isinstance(everything, list) else everything.count()
        return {"count": total, "items": show(everything[self.offset : self.offset + self.limit])}


class Page(Schema, Generic[T]):
    count: int
    items: list[T]


@dataclass(frozen=True)
class Caller:
    token: Token | None


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Caller:
        found = queries.token_for(token)
        if found is None:
            raise Refusal("signed-out", "This token is unknown, or has been revoked.")
        return Caller(found)


def nobody(request: HttpRequest) -> Caller:
    """Without a token, the API reads what is public. It never goes by a browser's cookies."""
    if "Authorization" in request.headers:
        raise Refusal("signed-out", "Send the token as `Authorization: Bearer TOKEN`.")
    return Caller(None)


def viewer(request: HttpRequest) -> Viewer:
    token = _token(request)
    return token.account if token else AnonymousUser()


def actor(request: HttpRequest) -> User:
    token = _token(request)
    if token is None:
        raise Refusal("signed-out", "This needs a token. Make one on your profile page.")
    return token.account


class Operations(Router):
    """A router that is also the decorator for its operations."""

    def __call__(
        self,
        route: str,
        id: str,
        scope: Token.Scope,
        response: Any = Done,
        *,
        calls_out: bool = False,
    ) -> Callable[[Handler], Handler]:
        """`route` is a method and a path. The handler's docstring describes it.

        One that `calls_out` waits on a model's provider, and takes no idempotency key. Keeping its
        reply would hold the database's write lock meanwhile, and a failure would undo the count of
        what it cost.
        """
        method, path = route.split()
        writes = method != "GET"

        def declare(handler: Handler) -> Handler:
            @wraps(handler)
            def run(request: HttpRequest, **arguments: Any) -> Any:
                token = _token(request)
                if token and scope not in token.scopes:
                    raise Refusal("scope", f"This needs a token with the scope “{scope}”.")
                if not writes:
                    if token:
                        rates.count_read(token.account.principal)
                    return handler(request, **arguments)
                rates.count_write(actor(request).pk)
                if calls_out:
                    return handler(request, **arguments)
                return _once(
                    request, actor(request), lambda: handler(request, **arguments) or Done()
                )

            keys = {"parameters": [IDEMPOTENCY_KEY]} if writes and not calls_out else {}
            extra = {"x-scope": str(scope), **keys}
            return self.api_operation(
                [method],
                path,
                operation_id=id,
                url_name=id,
                summary=id,
                tags=[id.partition(".")[0]],
                response={200: response, 401: Problem},
                openapi_extra={"responses": OTHER_PROBLEMS, **extra},
            )(run)

        return declare


def _token(request: HttpRequest) -> Token | None:
    caller: Caller = getattr(request, "auth")  # noqa: B009
    return caller.token


@computes_unlocked
def _once(request: HttpRequest, account: User, act: Callable[[], Schema]) -> Any:
    """The reply commits with the action, so a request either happened and has one, or did not."""
    key = request.headers.get("Idempotency-Key")
    if not key or request.content_type == "multipart/form-data":  # An upload is its own key.
        return act()
    asked = digest([request.method, request.get_full_path(), request.body.decode("latin-1")])
    with all_or_nothing():
        reply, new = Reply.objects.get_or_create(
            account=account, key=digest(key), defaults={"request": asked}
        )
        if reply.request != asked:
            raise Refusal("key-reused", "That idempotency key was used for another request.")
        if not new:
            return reply.body
        try:
            result = act()
        except Blocked:
            reply.delete()
            raise
        # One-time links are given once, and never stored.
        reply.body = result.model_dump(mode="json", exclude={"links"})
        reply.save(update_fields=["body"])
        return result
