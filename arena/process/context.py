from typing import Any

from django.http import HttpRequest

from arena.people.models import User
from arena.process.queries.waiting import waiting_count


def waiting(request: HttpRequest) -> dict[str, Any]:
    viewer = getattr(request, "user", None)
    if not isinstance(viewer, User):
        return {}
    return {
        "waiting_count": lambda: waiting_count(viewer),
        "holds_office": lambda: (
            viewer.is_superuser or viewer.offices.filter(ended_at=None).exists()
        ),
    }
