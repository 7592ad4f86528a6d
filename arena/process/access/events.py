"""Which lines of the record the viewer may read."""

from typing import Any

from arena.process.access.part import Part
from arena.process.access.visibility import is_revealed
from arena.process.facts import KINDS, Seen, SetAside
from arena.process.models import Event
from arena.spec import AUDIENCE


class EventVisibility(Part):
    def sees_event(self, event: Event) -> bool:
        values = event.values
        if self._would_unmask(event):
            return False
        match KINDS[event.kind].seen:
            case Seen.BY_ALL:
                return True
            case Seen.WITH_THE_OUTCOME:
                return self.access.visibility.sees_outcome
            case Seen.WITH_THE_SEAT:
                return (
                    self.access.identities.sees_holder(values["role"], values["person"])
                    or self.member.clerks
                )
            case Seen.WITH_THE_ASSIGNMENTS:
                return self.member.leads and values["item"] not in self.member.barred_items
            case Seen.BY_CLERKS:
                return self.member.clerks
            case Seen.BY_CONFLICT_OFFICERS:
                return any(
                    self.member.handles(c) for c in self.state.conflicts if c.key == values["case"]
                )
            case Seen.BY_ITS_ACTOR:
                return self.member.is_viewer(event.actor_id)
            case Seen.WITH_THE_TURN:
                own = self.member.is_viewer(values["person"]) or self.member.is_viewer(
                    event.actor_id
                )
                return own or self._sees_turn(values)

    def _would_unmask(self, event: Event) -> bool:
        values, since = event.values, self.state.confidential_roles
        if not since or self.member.presides or self.member.is_viewer(values.get("person")):
            return False
        if "digest" in values:  # An answer is seen or not by its own phase's rules.
            return False
        if event.kind == SetAside.kind:
            stages = (stage for stage in self.state.stages if stage.number == values["stage"])
            return any(
                stage.phase in self.access.visibility.phases_that_would_unmask for stage in stages
            )
        seats = (seat for seat in self.state.seats if seat.key in values.get("seats", ()))
        roles = {values.get("role"), *(seat.role for seat in seats)}
        return any(role in roles and event.sequence > last for role, last in since.items())

    def _sees_turn(self, values: dict[str, Any]) -> bool:
        stage = next((s for s in self.state.stages if s.number == values["stage"]), None)
        if stage is None:
            return False
        phase = self.procedure.phase(stage.phase)
        if self.member.barred_items and phase.over in ("each_item", "assigned_items"):
            return False
        if "digest" not in values and self.member.clerks and AUDIENCE not in phase.who:
            return True
        if phase.is_anonymous or (phase.only and not self.member.is_among(phase.only)):
            return False
        return "digest" not in values or is_revealed(self.arena, stage)
