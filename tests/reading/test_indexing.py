"""What is indexed turn by turn is what a reading of the whole arena would give."""

import pytest

from arena.process.models import Index
from arena.process.queries.installed import mechanism
from arena.reading.indexing import reindex
from arena.tools.rehearsal import Rehearsal

pytestmark = pytest.mark.postgres


def copies(arena):
    cited = arena.cited.order_by("pk").values_list("turn", "ref", "where", "title", "verdicts")
    return set(Index.objects.get(arena=arena).search.split()), list(cited)


@pytest.mark.parametrize("slug", ["debate", "adversarial_trial"])
def test_the_index_keeps_up_with_each_turn(db, slug):
    rehearsal, compared = Rehearsal(mechanism(slug)), 0
    rehearsal.words = lambda label: f"Scripted word{rehearsal.random.getrandbits(30)}."
    for _ in rehearsal.steps():
        stage = rehearsal.arena.stages.last()
        if not stage.contributions.exists():
            kept = copies(rehearsal.arena)
            reindex(rehearsal.arena)
            assert copies(rehearsal.arena) == kept
            compared += bool(kept[1])

    assert compared >= 2
