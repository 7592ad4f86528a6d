"""After every kind of action, the caches give each viewer what is drawn without them."""

from collections import Counter
from contextlib import ExitStack, suppress
from itertools import product
from random import Random

import pytest, time
from django.contrib.auth.models import AnonymousUser

from arena.base import clock
from arena.base.caches import MemoryCache
from arena.base.refusals import Refusal
from arena.process.access import Access
from arena.process.models import Arena
from arena.process.queries.installed import mechanism
from arena.reading import history
from arena.web.views.shared_regions import SharedRegions
from tests.conftest import START
from tests.fuzzing.moves import NAMES, Moves
from tests.fuzzing.remedies import PaidTable, Remedies
from tests.fuzzing.test_agreement import Run
from tests.fuzzing.trying import SEED, undone
from tests.governance.senate import Senate

pytestmark = pytest.mark.slow

REMEDIES = ["withhold", "erase", "recuse", "remand", "cut_the_prize", "void", "pay"]
MOVES = [*((Moves, name) for name in NAMES), *((Remedies, name) for name in REMEDIES)]
# What must be done first, for a move to have something to act on.
AFTER = {
    "all_accept_amendment": "amend",
    "drop_amendment": "amend",
    "answer_skip_request": "skip",
    "take_seat": "replace_someone",
    "seat_alternate": "add_seat",
    "handle_conflict": "disclose",
    "resolve_dispute": "dispute",
    "call_extra_judge": "dispute",
    "recount": "step_aside",
}
ALWAYS = ["withhold", "erase", "recuse"]
TRIES = 3
MECHANISMS = [
    "debate",
    "peer_review",
    "adversarial_trial",
    "adversarial_collaboration",
    "delphi",
    "grant_panel",
]


class Views:
    def __init__(self, table):
        self.table = table
        firsts = [group[0] for group in table.cast.values() if group]
        self.viewers = [AnonymousUser(), table.spectator, table.chair, table.clerk, *firsts]

    def now(self):
        state = history.ArenaHistory(Arena.objects.get(pk=self.table.arena.pk))
        readers = [Access(viewer, state.arena, state) for viewer in self.viewers]
        return [SharedRegions(one).regions for one in readers if one.visibility.sees_arena]

    def agree(self):
        cached = self.now()
        with pytest.MonkeyPatch.context() as without:
            without.setattr(MemoryCache, "get", lambda *_: None)
            without.setattr(MemoryCache, "put", lambda _, key, value: value)
            without.setattr(history, "RENDERER", "none that was stored")
            assert cached == self.now()


def test_after_every_kind_of_action(people):
    done = Counter()

    def try_what_is_left(table, views, wanted):
        """Each from where the table is, with the caches filled there."""
        script = table.random
        for (kind, name), attempt in product(MOVES, range(TRIES)):
            if wanted((kind, name), attempt):
                random = Random(f"{SEED} {name} {table.arena.sequence} {attempt}")
                with ExitStack() as frame, suppress(Refusal):
                    frame.enter_context(undone())
                    jump = [Run(table, random, frame).jump] if kind is Remedies else []
                    if name in AFTER:
                        getattr(Moves(table, random), AFTER[name])()
                        table.arena.refresh_from_db()
                        views.now()
                    getattr(kind(table, random, *jump), name)()
                    views.agree()
                    done[kind, name] += 1; print("OK",name,table.procedure.slug,table.arena.stages.last().phase,attempt,round(time.process_time(),1))
                table.arena.refresh_from_db()
        table.random = script

    with clock.set_to(START):
        Senate(people)
        for slug in MECHANISMS:
            with undone():
                table = PaidTable(mechanism(slug), people)
                views, phases = Views(table), set()
                for _ in table.steps():
                    if (stage := table.arena.stages.last()).phase not in phases:
                        phases.add(stage.phase)
                        views.agree()
                        try_what_is_left(table, views, lambda move, _: not done[move])
                views.agree()
                try_what_is_left(
                    table,
                    views,
                    lambda move, attempt: not done[move] or (move[1] in ALWAYS and not attempt),
                )

    print([name for kind, name in MOVES if not done[kind, name]])
    assert [name for kind, name in MOVES if not done[kind, name]] == []
