from typing import Any

from django.conf import settings
from django.http import HttpRequest

from arena.people.models import User
from arena.people.queries import recent_reset


def account(request: HttpRequest) -> dict[str, Any]:
    viewer = getattr(request, "user", None)
    return {
        "open_sign_up": settings.OPEN_SIGN_UP,
        "sends_email": settings.SENDS_EMAIL,
        "issuers": settings.ISSUERS.values(),
        "recent_reset": lambda: recent_reset(viewer) if isinstance(viewer, User) else None,
    }
