"""Subqueries that depend only on who asks.

Lists nest these many times over, and Django takes far longer to build and copy one than the
database takes to run it. So each is built once, for a stand-in whose ids are then replaced.
"""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from arena.people.access import Viewer
from arena.people.models import User

# No other value in a query is either of these.
STAND_IN, ITS_OWNER = 2**31 - 1, 2**31 - 2


class KindOfAccount(NamedTuple):
    """With the ids, this is all that a subquery may follow from."""

    is_active: bool
    has_owner: bool
    is_guest: bool

    def stand_in(self) -> User:
        owner = ITS_OWNER if self.has_owner else None
        guest_of = 1 if self.is_guest else None
        return User(pk=STAND_IN, is_active=self.is_active, owner_id=owner, guest_of=guest_of)


def compiled(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., RawSQL]:
    @cache
    def sql(kind: KindOfAccount | None, *more: Hashable) -> tuple[str, Any]:
        built = build(kind.stand_in() if kind else AnonymousUser(), *more)
        return built.order_by().query.sql_with_params()

    def subquery(viewer: Viewer, *more: Hashable) -> RawSQL:
        if not isinstance(viewer, User):
            return RawSQL(*sql(None, *more))
        kind = KindOfAccount(viewer.is_active, bool(viewer.owner_id), bool(viewer.guest_of))
        text, values = sql(kind, *more)
        ids = {STAND_IN: viewer.pk, ITS_OWNER: viewer.owner_id}
        return RawSQL(text, [ids.get(value, value) for value in values])

    return subquery
