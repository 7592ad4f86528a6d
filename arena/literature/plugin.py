"""Where the literature plugs in. Importing a module adds its field."""

from django.conf import settings

from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.engine import Arena, hooks, reactions
from arena.evidence.models import TextAsk
from arena.evidence.services.searching import SEARCHES
from arena.literature import fields as fields
from arena.literature.actions import rechecking, searching
from arena.literature.queries import appraisals, checking

hooks.FIELD_STATES.add(appraisals.to_appraise, "appraisals")
hooks.QUOTATION_TESTS.add(checking.quotation_test)
for service in SEARCHES:
    PERIODIC_JOBS.add(PeriodicJob(searching.worker_for(service), slow=True))
PERIODIC_JOBS.add(PeriodicJob(searching.forget_old_searches, every_seconds=3600))
PERIODIC_JOBS.add(PeriodicJob(rechecking.check_where_texts_came, every_seconds=2, slow=True))


@reactions.on(reactions.PublicViewChanged)
def revealed(arena: Arena, *_: object) -> None:
    """What was sealed when its source's text came is checked now."""
    if settings.LOOKUPS:
        TextAsk.objects.filter(arena=arena.pk, due_at=None).update(is_news=True)
