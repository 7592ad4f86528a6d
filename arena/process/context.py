from typing import Any

from django.http import HttpRequest

from arena.people.models import User
from arena.process.queries.waiting import waiting_on


def waiting(request: HttpRequest) -> dict[str, Any]:
    viewer = getattr(request, "user", None)
    return {"waiting_count": lambda: len(waiting_on(viewer)) if isinstance(viewer, User) else 0}
