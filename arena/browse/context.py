from typing import Any

from django.http import HttpRequest

from arena.base.prepared import prepared
from arena.people.models import User
from arena.process.models import Office
from arena.reading.waiting import waiting_count

_offices = prepared(
    lambda pk: Office.objects.filter(holder=pk, ended_at=None).values_list("pk")[:1]
)


def waiting(request: HttpRequest) -> dict[str, Any]:
    viewer = getattr(request, "user", None)
    if not isinstance(viewer, User):
        return {}
    return {
        "waiting_count": lambda: waiting_count(viewer),
        "holds_office": lambda: viewer.is_superuser or bool(_offices(viewer.pk)),
    }
