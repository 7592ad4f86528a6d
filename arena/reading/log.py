"""An arena's events in sentences, and the viewer's own receipts."""

from dataclasses import dataclass
from datetime import datetime

from arena.base.refusals import Invalid
from arena.base.times import in_words
from arena.people.models import User
from arena.process import facts
from arena.process.access import Access
from arena.process.models import Contribution, Event
from arena.spec.sealing import Receipt

SUPERSEDED = " A later answer superseded this one."


@dataclass(frozen=True)
class LogLine:
    """`cursor` is a digest. A number would betray, by its gaps, what was left out."""

    cursor: str
    kind: str
    at: datetime
    text: str
    reason: str
    receipt: str


def log(access: Access, after: str = "") -> list[LogLine]:
    events = access.arena.events.select_related("actor").defer("salts", "digests")
    if after:
        last = events.filter(digest=after).first()
        if last is None:
            raise Invalid("cursor", "That cursor is not from this arena.")
        events = events.filter(sequence__gt=last.sequence)
    seen = [event for event in events if access.events.sees_event(event)]
    people = User.objects.in_bulk({event.values.get("person") for event in seen} - {None})
    stages = {stage.number: stage.title(access.procedure) for stage in access.state.stages}
    replaced = set(
        access.arena.contributions.exclude(replacement=None).values_list("digest", flat=True)
    )
    return [
        LogLine(
            cursor=event.digest,
            kind=event.kind,
            at=event.at,
            text=_sentence(access, event, people, stages)
            + SUPERSEDED * (event.values.get("digest") in replaced),
            reason=event.values.get("reason", ""),
            receipt=_receipt(event) if _is_own_answer(access, event) else "",
        )
        for event in seen
    ]


def receipt_for(contribution: Contribution) -> str:
    """For its author alone."""
    answered = contribution.arena.events.filter(kind=facts.Answered.kind)
    return _receipt(answered.get(values__digest=contribution.digest))


def _is_own_answer(access: Access, event: Event) -> bool:
    return event.kind == facts.Answered.kind and access.member.is_viewer(event.values["person"])


def _receipt(event: Event) -> str:
    return str(Receipt(event.arena_id, event.digest))


def _sentence(access: Access, event: Event, people: dict[int, User], stages: dict[int, str]) -> str:
    values, procedure = event.values, access.procedure
    return facts.KINDS[event.kind].says.format_map(
        {
            **values,
            "actor": access.identities.name_of(event.actor),
            "person": people.get(values.get("person"), "a guest"),
            "role": procedure.role(values["role"]).label if "role" in values else "",
            "stage": stages.get(values.get("stage"), "A phase"),
            "until": in_words(datetime.fromisoformat(values["until"])) if "until" in values else "",
            "on_item": f" from item {values['item']}" if values.get("item") else "",
            "late": ", late" if values.get("late") else "",
            "result": procedure.rule(values["result"]).label if "result" in values else "",
        }
    )
