"""Tells the arenas that relied on a source when it is retracted, or comes into doubt."""

import logging

from arena.base import clock
from arena.engine import Arena, facts, record, ruling_on
from arena.evidence.identifiers import Identifier
from arena.evidence.models import Source
from arena.evidence.works import FLAGGED, SourceStanding
from arena.knowledge.actions.hypotheses import tell_of
from arena.knowledge.models import Cited

logger = logging.getLogger(__name__)


def announce_retractions() -> None:
    """Each arena is told once, so this can be cut short and run again."""
    for source in Source.objects.filter(is_news=True):
        refs = list(source.names.values_list("ref", flat=True))
        cited = Cited.objects.filter(ref__in=refs if source.standing in FLAGGED else [])
        # Whoever cited it afterwards was warned as they wrote.
        cited = cited.filter(cited_at__lte=source.troubled_at or clock.now())
        live = cited.exclude(arena__status__in=Arena.ENDED_EMPTY)
        relied = {
            row.arena: row.ref
            for row in live.select_related("arena")
            if "rejected" not in row.verdicts
        }
        try:
            for arena, ref in relied.items():
                _alert(arena, ref, refs, source.standing)
        except Exception:
            logger.exception("The news of source %s will be told again.", source.pk)
            continue
        Source.objects.filter(pk=source.pk, standing=source.standing).update(is_news=False)


def _alert(arena: Arena, ref: str, refs: list[str], standing: str) -> None:
    with ruling_on(arena, catch_up=False) as locked:
        if locked.alerts.filter(ref__in=refs, standing=standing).exists():
            return
        locked.alerts.create(ref=ref, standing=standing)
        concern = standing == SourceStanding.CONCERN
        news = (
            "is under an expression of concern"
            if concern
            else f"has been {SourceStanding(standing).label}"
        )
        record(locked, facts.SourceFlagged(Identifier.from_ref(ref).label, news), by=None)
        key = f"alert-{locked.alerts.latest('pk').pk}"
        tell_of(locked, "retraction", f"A source that it relied on {news}", key)
