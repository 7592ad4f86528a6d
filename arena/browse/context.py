from typing import Any

from django.http import HttpRequest

from arena.base import plain_sql
from arena.people.models import User
from arena.reading.waiting import waiting_count

OFFICES = "SELECT id FROM process_office WHERE holder_id = %s AND ended_at IS NULL"


def waiting(request: HttpRequest) -> dict[str, Any]:
    viewer = getattr(request, "user", None)
    if not isinstance(viewer, User):
        return {}
    return {
        "waiting_count": lambda: waiting_count(viewer),
        "holds_office": lambda: viewer.is_superuser or bool(plain_sql.column(OFFICES, viewer.pk)),
    }
