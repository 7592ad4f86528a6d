"""A person's deadlines, as a feed that a calendar program can follow."""

from collections.abc import Callable
from datetime import timedelta

from arena.base import clock
from arena.base.digests import digest
from arena.people.models import User
from arena.process.queries.waiting import waiting_on


def feed(person: User, absolute: Callable[[str], str]) -> bytes:
    """An entry keeps its id when its deadline moves, and goes once nothing is owed."""
    from icalendar import Calendar, Event  # Slow to import, and seldom needed.

    calendar = Calendar()
    calendar.add("prodid", "-//Crux//Deadlines//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", "Crux deadlines")
    for duty in waiting_on(person):
        if duty.due_at:
            event = Event()
            event.add("uid", digest([person.pk, duty.address, duty.what])[:32])
            event.add("dtstamp", clock.now())
            event.add("dtstart", duty.due_at - timedelta(minutes=15))
            event.add("dtend", duty.due_at)
            event.add("summary", f"Closes: {duty.what}")
            event.add("description", duty.question)
            event.add("url", absolute(duty.address))
            event.add("transp", "TRANSPARENT")
            calendar.add_component(event)
    return bytes(calendar.to_ical())
