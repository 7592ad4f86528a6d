from typing import Any

from django.http import HttpRequest

from arena.notices.queries import unread_count
from arena.people.models import User


def unread(request: HttpRequest) -> dict[str, Any]:
    viewer = getattr(request, "user", None)
    if not isinstance(viewer, User):
        return {}
    return {"unread_count": lambda: unread_count(viewer)}
