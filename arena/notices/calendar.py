"""A person's deadlines, as a feed that a calendar program can follow."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction

from arena.base import clock
from arena.base.digests import digest
from arena.notices.models import Preferences
from arena.people.models import User
from arena.reading.waiting import Duty, waiting_on


def feed(person: User, own: Preferences, absolute: Callable[[str], str]) -> bytes:
    """An entry keeps its id when its deadline moves, and goes once nothing is owed."""
    from icalendar import Calendar, Event  # Slow to import, and seldom needed.

    calendar = Calendar()
    calendar.add("prodid", "-//Crux//Deadlines//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", "Crux deadlines")
    duties = {
        digest([own.calendar_seed, duty.key])[:32]: duty
        for duty in waiting_on(person)
        if duty.due_at
    }
    revisions = _revisions(own, duties)
    for uid, duty in duties.items():
        assert duty.due_at is not None
        _, sequence, revised_at = revisions[uid]
        event = Event()
        event.add("uid", uid)
        event.add("sequence", sequence)
        event.add("dtstamp", datetime.fromisoformat(revised_at))
        event.add("dtstart", duty.due_at - timedelta(minutes=15))
        event.add("dtend", duty.due_at)
        event.add("summary", f"Closes: {duty.what}")
        event.add("description", duty.question)
        event.add("url", absolute(duty.address))
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _revisions(own: Preferences, duties: Mapping[str, Duty]) -> dict[str, Any]:
    """A program takes a change only with a higher SEQUENCE (RFC 5545, 3.8.7.4).

    One count serves the whole feed, so an entry that comes back after a pause is newer too.
    """
    said = {uid: digest([d.what, d.question, str(d.due_at)])[:12] for uid, d in duties.items()}
    if said == {uid: entry[0] for uid, entry in own.calendar_entries.items()}:
        return dict(own.calendar_entries)
    with transaction.atomic():
        own = Preferences.objects.select_for_update().get(pk=own.pk)
        kept = {uid: e for uid, e in own.calendar_entries.items() if e[0] == said.get(uid)}
        revised = [own.calendar_revision, clock.now().isoformat()]
        own.calendar_entries = {uid: kept.get(uid, [said[uid], *revised]) for uid in said}
        own.calendar_revision += 1
        own.save(update_fields=["calendar_entries", "calendar_revision"])
    return dict(own.calendar_entries)
