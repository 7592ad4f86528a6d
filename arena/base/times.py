"""Times and lengths of time, as people read them."""

from datetime import UTC, date, datetime, time
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.utils import timezone

from arena.base.text import count

ANYWHERE_ON_EARTH = "Etc/GMT+12"


@cache
def zone_choices() -> list[tuple[str, str]]:
    places = sorted(name for name in available_timezones() if "/" in name)
    return [
        ("UTC", "UTC"),
        (ANYWHERE_ON_EARTH, "Anywhere on Earth"),
        *((name, name.replace("_", " ")) for name in places if not name.startswith("Etc/")),
    ]


def in_words(moment: datetime) -> str:
    """The moment in the viewer's zone, which it names."""
    local = timezone.localtime(moment)
    zone = local.tzname() or ""
    if str(local.tzinfo) == ANYWHERE_ON_EARTH:
        zone = "AoE"
    elif zone.startswith(("+", "-")):
        zone = f"UTC{zone}"
    weekday, month, day, clock, year = local.ctime().split()
    return f"{weekday} {day} {month} {year}, {clock[:5]} {zone}"


def anywhere_on_earth(moment: datetime) -> str:
    """The end of a day Anywhere on Earth, named so for a viewer who is in another zone."""
    ends_a_day = moment.astimezone(UTC).time() == time(11, 59)
    if not ends_a_day or str(timezone.get_current_timezone()) == ANYWHERE_ON_EARTH:
        return ""
    day = moment.astimezone(ZoneInfo(ANYWHERE_ON_EARTH))
    return f" (end of {day.day} {day:%b}, Anywhere on Earth)"


def length(minutes: int) -> str:
    for size, unit in ((24 * 60, "day"), (60, "hour")):
        if minutes % size == 0:
            return count(minutes // size, unit)
    return count(minutes, "minute")


def end_of(day: date) -> datetime:
    """When something that is due on a day falls due."""
    return datetime.combine(day, time(23, 59), UTC)


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
