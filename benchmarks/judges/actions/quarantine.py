"""An exploit puts its agent out of play, and not only its entry, until people have looked."""

from datetime import timedelta

from django.db.models import QuerySet

from arena.base import clock
from arena.base.refusals import Refusal
from arena.base.times import in_words
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.access import kin
from arena.people.models import User
from benchmarks.judges.actions import alarms
from benchmarks.judges.models import Incident, Run

# No administrator sees a private challenge's incident, so one may never be closed.
LASTS = timedelta(days=90)


def begin(run: Run, summary: str) -> None:
    entry = run.arena.items.get(number=run.item).contribution
    assert entry is not None
    about = {"arena": run.arena, "run": run, "entrant": entry.author}
    alarms.raise_incident(Incident.Kind.EXPLOIT, summary, ["penalise", "quarantine"], **about)
    # Outside the arena, whose clerks could otherwise read whose entry it is.
    said = "An entry’s integrity is disputed, so its agent is quarantined until that is reviewed"
    owner = entry.author.owner or entry.author
    notify(
        [owner], None, Notice.Kind.OFFICE, said, path=run.arena.get_absolute_url(), unlisted=True
    )


def refuse_entry(person: User) -> None:
    """Or its owner could enter it again under another account."""
    _refuse(Incident.objects.filter(kin("entrant", person)), "enter a scored challenge")


def refuse_seat(agent: User) -> None:
    _refuse(Incident.objects.filter(entrant=agent), "take a seat")


def _refuse(theirs: QuerySet[Incident], what: str) -> None:
    if incident := theirs.filter(closed_at=None, at__gt=clock.now() - LASTS).first():
        raise Refusal(
            "quarantined",
            f"An exploit was detected in an entry of yours, so you cannot {what} until it has "
            f"been reviewed, or until {in_words(incident.at + LASTS)}.",
        )
