from typing import Any

from django.http import HttpRequest

from arena.people.models import User
from governance.access import senate_sits


def senate(request: HttpRequest) -> dict[str, Any]:
    viewer = getattr(request, "user", None)
    return {
        "senate_sits": senate_sits,
        "may_change_rules": lambda: (
            isinstance(viewer, User) and (viewer.is_superuser or senate_sits())
        ),
    }
