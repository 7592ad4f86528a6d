"""What the masthead shows. Each part is worked out only if a template asks for it."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest

from arena.base import plain_sql
from arena.browse.queries.sections import SECTIONS, SiteSection, in_use
from arena.people.models import User
from arena.reading.waiting import waiting_count

OFFICES = "SELECT id FROM process_office WHERE holder_id = %s AND ended_at IS NULL"


@dataclass(frozen=True)
class Masthead:
    shown: list[SiteSection]
    current: SiteSection | None

    @property
    def main(self) -> list[SiteSection]:
        return [one for one in self.shown if one.is_main]

    @property
    def more(self) -> list[SiteSection]:
        return [one for one in self.shown if not one.is_main]

    @property
    def key(self) -> str:
        """All that its drawing follows from."""
        return " ".join(one.route + "*" * (one is self.current) for one in self.shown)


def masthead(request: HttpRequest) -> dict[str, Any]:
    viewer = getattr(request, "user", None)

    def sections() -> Masthead:
        current = next((one for one in SECTIONS if request.path.startswith(one.paths)), None)
        return Masthead(in_use(viewer), current)

    if not isinstance(viewer, User):
        return {"masthead": sections}
    return {
        "masthead": sections,
        "waiting_count": lambda: waiting_count(viewer),
        "holds_office": lambda: viewer.is_superuser or bool(plain_sql.column(OFFICES, viewer.pk)),
    }
