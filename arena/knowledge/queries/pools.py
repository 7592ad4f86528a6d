"""What the arenas behind some edges pooled, if they were syntheses."""

from collections.abc import Collection

from arena.catalogue.rules.synthesis_figures import SynthesisFigures
from arena.engine import models
from arena.evidence.citations import Citation, refs_in, with_entries
from arena.evidence.source_cache import SourceCache
from arena.knowledge.models import Inquiry
from arena.knowledge.queries.strength import OwnPool


def pools_in(arenas: Collection[int], source_cache: SourceCache) -> dict[int, OwnPool]:
    """By arena, from the outcome that is its finding."""
    found = Inquiry.objects.filter(arena__in=arenas).values("outcome")
    results = models.Result.objects.filter(outcome__in=found, figures__has_key="studies")
    pools = {}
    for result in results.select_related("arena"):
        figures = result.arena.procedure.rule(result.key).figures.model_validate(result.figures)
        if not (isinstance(figures, SynthesisFigures) and (span := figures.result)):
            continue
        named = [Citation(ref) for study in figures.counted for ref in refs_in(study.source)[:1]]
        null = 1 if figures.is_ratio else 0
        pools[result.arena_id] = OwnPool(
            len(figures.counted),
            has_withdrawn=any(one.is_withdrawn for one in with_entries(named, source_cache)),
            spans_no_effect=not figures.is_probability and span.low <= null <= span.high,
        )
    return pools
