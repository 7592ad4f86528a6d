"""Which runs a breach of blindness has reached."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache

from arena.agents.calling import read_data
from arena.agents.models import Call
from arena.base.text import matching
from arena.engine import Arena, ArenaState
from benchmarks.judges.models import Run
from benchmarks.judges.queries.dossiers import Dossier


def audit(since: datetime | None, phrases: Sequence[str]) -> dict[Run, bool]:
    """Each run that a judge has seen since then, and whether anything gave its entrant away."""
    calls = Call.objects.exclude(about="").filter(**({"at__gte": since} if since else {}))
    runs = Run.objects.filter(key__in=calls.values("about"), replaced=False)
    state_of, words = cache(lambda pk: ArenaState(Arena.objects.get(pk=pk))), matching(phrases)

    def leaks(run: Run) -> bool:
        dossier = Dossier(state_of(run.arena_id), run.item)
        said = (one for call in calls.filter(about=run.key) for one in _passed(call))
        return any(words.search(one) or dossier.names_the_entrant(one) for one in said)

    return {run: leaks(run) for run in runs}


def _passed(call: Call) -> list[str]:
    """The reply, and the evidence apart from the task."""
    if not call.input:
        return []
    evidence = read_data(call.input[1][1])
    return [call.output, *(said for id, said in evidence.items() if id != "task")]
