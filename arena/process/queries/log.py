"""An arena's events, in sentences."""

from dataclasses import dataclass
from datetime import datetime

from arena.base.times import spoken
from arena.people.models import User
from arena.process.access import Access
from arena.process.facts import KINDS
from arena.process.models import Event


@dataclass(frozen=True)
class Line:
    at: datetime
    text: str
    reason: str


def log(access: Access) -> list[Line]:
    """Unnumbered, since a gap in the numbers would betray what was left out."""
    events = [e for e in access.arena.events.select_related("actor") if access.sees_event(e)]
    people = User.objects.in_bulk({event.values.get("person") for event in events} - {None})
    stages = {stage.number: stage.title(access.procedure) for stage in access.floor.stages}
    return [
        Line(event.at, _sentence(access, event, people, stages), event.values.get("reason", ""))
        for event in events
    ]


def _sentence(access: Access, event: Event, people: dict[int, User], stages: dict[int, str]) -> str:
    values, procedure = event.values, access.procedure
    return KINDS[event.kind].says.format_map(
        {
            **values,
            "actor": event.actor.name if event.actor else "Crux",
            "person": people.get(values.get("person"), "a guest, by link"),
            "role": procedure.role(values["role"]).label if "role" in values else "",
            "stage": stages.get(values.get("stage"), "A phase"),
            "until": spoken(datetime.fromisoformat(values["until"])) if "until" in values else "",
            "late": ", late" if values.get("late") else "",
            "result": procedure.rule(values["result"]).label if "result" in values else "",
        }
    )
