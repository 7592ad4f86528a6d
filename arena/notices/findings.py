"""Those who tested a hypothesis are told what is later found of it."""

from django.db.models import Q

from arena.engine import AUDIENCE, Arena, Seat, reactions
from arena.knowledge.access import open_to
from arena.knowledge.actions.hypotheses import FindingMade
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import User


@reactions.on(FindingMade)
def found(arena: Arena, news: FindingMade, by: User | None) -> None:
    """It stands outside the arena, whose clerks could otherwise read who sat in the others."""
    inquiry, hypothesis = news.inquiry, news.inquiry.hypothesis
    earlier = hypothesis.inquiries.filter(outcome__isnull=False).values("arena")
    sat = Seat.objects.exclude(role=AUDIENCE).filter(
        Q(state=Seat.State.ACCEPTED) | Q(has_spoken=True)
    )
    before, now = (
        {seat.holder.principal for seat in seats.select_related("holder") if seat.holder}
        for seats in (sat.filter(arena__in=earlier), sat.filter(arena=arena))
    )
    people = User.objects.filter(pk__in=before - now)
    what = "a new finding" if inquiry.is_shared else "one person’s own view, which changes nothing"
    notify(
        [person for person in people if open_to(person).filter(pk=arena.pk).exists()],
        None,
        Notice.Kind.OUTCOME,
        f"Hypothesis {hypothesis.pk}, which you debated, has {what}: {inquiry.summary}",
        path=hypothesis.get_absolute_url(),
        once=f"finding-{inquiry.outcome_id}",
    )
