"""A brief's summary, its earlier versions, and who may write the next."""

from django.db.models import Q

from arena.briefs.models import SummaryRevision
from arena.engine import Access, Arena, Outcome
from arena.knowledge.access import open_to
from arena.knowledge.queries.finding_basis import is_independent
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.knowledge.queries.relations import arenas_about
from arena.people.access import Viewer
from arena.people.models import User


def revisions(viewer: Viewer, found: HypothesisView) -> list[SummaryRevision]:
    rows = SummaryRevision.objects.filter(
        Q(withheld="") | Q(by=viewer.pk or 0),
        hypothesis__in=found.ids,
        outcome__arena__in=open_to(viewer),
    )
    return list(rows.select_related("by", "outcome__arena"))


def current(every: list[SummaryRevision]) -> SummaryRevision | None:
    return next((one for one in reversed(every) if one.outcome.stands and not one.withheld), None)


def reported_by(person: User, found: HypothesisView) -> list[Arena]:
    """The arenas on this question whose report this person writes, the latest first.

    A personal view changes nothing on a brief, so it gives no say over the summary.
    """
    linked = arenas_about(person, [f"hypothesis:{pk}" for pk in found.ids])
    ids = {one.arena_id for one in found.inquiries} | {one.arena_id for one in linked}
    seated = person.seats.filter(arena__in=ids).values("arena")
    decided = Arena.objects.filter(pk__in=seated, outcomes__state__in=Outcome.STANDING)
    return [
        arena
        for arena in decided.order_by("-decided_at")
        if not Access(person, arena).outcomes.why_not_report()
        if not arena.procedure.hypothesis or is_independent(arena)
    ]
