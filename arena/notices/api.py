"""The inbox."""

from datetime import datetime
from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Query, Schema

from arena.base.addresses import absolute
from arena.notices import actions, queries
from arena.notices.models import Notice
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, spelt_out

operation = Operations()


class NoticeOut(Schema):
    kind: str
    text: str
    arena: int | None
    url: str
    at: datetime
    read: bool
    until: datetime | None


class EmailsIn(In):
    kinds: list[Annotated[Notice.Kind, spelt_out(Notice.Kind)]]


@operation("GET /notices", "notices.list", Scope.READ, Page[NoticeOut])
def listing(request: HttpRequest, paging: Query[Paging]) -> Any:
    """Your inbox, newest first."""

    def out(n: Notice) -> NoticeOut:
        url, read = absolute(request, n.path), n.read_at is not None
        return NoticeOut(
            kind=n.kind, text=n.text, arena=n.arena_id, url=url, at=n.at, read=read, until=n.until
        )

    return paging.of(queries.inbox(actor(request)), lambda page: [*map(out, page)])


@operation("POST /notices/read", "notices.read", Scope.PARTICIPATE)
def read(request: HttpRequest) -> None:
    """Mark everything in your inbox as read."""
    actions.mark_read(actor=actor(request))


@operation("PUT /notices/emails", "notices.choose_emails", Scope.PARTICIPATE)
def choose_emails(request: HttpRequest, body: EmailsIn) -> None:
    """Choose the kinds of notice that you also get by email."""
    actions.choose_emails(actor=actor(request), kinds=body.kinds)
