"""Telling the rest of Crux of a result."""

from collections.abc import Callable
from functools import partial

from arena.base.hooks import Hook
from arena.experiments import access as policy
from arena.experiments.models import Experiment
from arena.knowledge import news

# Each is given an experiment whose result is new, or corrected, or has a new audience.
ON_RESULT = Hook[Callable[[Experiment], None]]()


def announce(row: Experiment) -> None:
    """It is done again when its audience changes, and nobody hears it twice."""
    *earlier, made = row.results.all()
    for listener in ON_RESULT:
        listener(row)
    if row.hypothesis_id:
        what = (
            "An experiment’s result was corrected, and is" if earlier else "An experiment came out"
        )
        words, sees = f"{what} {made.finding}", partial(policy.sees, row.pk)
        key = f"result-{made.pk}"
        news.tell(
            news.QuestionMoved(row.hypothesis_id, "result", words, key, sees, row.pk, row.lab_id)
        )
