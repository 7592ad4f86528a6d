"""Where the library plugs in."""

from arena.base.fulltext import SEARCH_TEXTS
from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.evidence import imports, lookups, texts
from arena.evidence.library import searchable_text
from arena.evidence.models import Source

SEARCH_TEXTS.add(lambda one: searchable_text(one, one.names.values_list("ref", flat=True)), Source)
PERIODIC_JOBS.add(PeriodicJob(lookups.run_lookups, slow=True))
PERIODIC_JOBS.add(PeriodicJob(lookups.forget_old_asks, every_seconds=3600))
PERIODIC_JOBS.add(PeriodicJob(texts.run_fetches, slow=True))
PERIODIC_JOBS.add(PeriodicJob(texts.forget_old_texts, every_seconds=3600))
PERIODIC_JOBS.add(PeriodicJob(imports.run_imports, slow=True))
