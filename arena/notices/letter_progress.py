"""How far the emails with an arena's letters have got. It counts them, and names nobody."""

from dataclasses import dataclass

from django.db.models import Count, Q

from arena.engine import Access
from arena.notices.models import Notice

LETTER = "There is a decision, and a letter for you"


@dataclass(frozen=True)
class LetterProgress:
    total: int
    sent: int
    waiting: int
    # Those of the waiting that have failed at least once.
    delayed: int

    @property
    def given_up(self) -> int:
        return self.total - self.sent - self.waiting


def letter_progress(access: Access) -> LetterProgress | None:
    """None where no letter was emailed, or the viewer may not know.

    After a new outcome, the count would tell someone who is recused how many decisions changed.
    """
    if access.items.why_no_letters() or not access.visibility.sees_outcome:
        return None
    queued = Q(mail=Notice.Mail.QUEUED)
    counts = Notice.objects.filter(arena=access.arena, person=None, text=LETTER).aggregate(
        total=Count("pk"),
        sent=Count("pk", filter=Q(mail=Notice.Mail.SENT)),
        waiting=Count("pk", filter=queued),
        delayed=Count("pk", filter=queued & ~Q(error="")),
    )
    return LetterProgress(**counts) if counts["total"] else None
