"""Through random remands, voids, erasures, withholdings and recusals, every account of an
outcome is the same account."""

import csv
import json
from collections import Counter
from contextlib import ExitStack
from random import Random

import pytest
from django.db import transaction
from django.test import Client

from arena.base import clock
from arena.base.markdown_export import escaped
from arena.base.refusals import Refusal
from arena.ledger import books
from arena.process.actions.acting import lock
from arena.process.actions.progress import settle
from arena.process.models import Arena
from arena.process.queries.installed import mechanism
from arena.reading.waiting import waiting_on
from arena.records.checking import check
from arena.records.database import VERIFY_CHECKS, findings
from arena.records.exporting import export_of
from tests.cast import words
from tests.conftest import START
from tests.fuzzing.remedies import EDITS, RULINGS, SEQUELS, PaidTable, Remedies
from tests.fuzzing.test_mechanisms import PROCEDURES
from tests.fuzzing.trying import SEED, TIMES, undone
from tests.governance.senate import Senate
from tests.web.test_api import Api

pytestmark = pytest.mark.slow


class Run:
    """One chain of events from where the table is, which is undone afterwards."""

    def __init__(self, table, random, frame):
        self.table, self.random, self.frame = table, random, frame
        self.history = []

    def jump(self, moment):
        self.frame.enter_context(clock.set_to(moment))
        with transaction.atomic():
            settle(lock(self.table.arena.pk))
        self.table.arena.refresh_from_db()

    def try_one_of(self, moves):
        before = decisions(self.table.arena)
        for move in self.random.sample(moves, len(moves)):
            try:
                with transaction.atomic():
                    getattr(Remedies(self.table, self.random, self.jump), move)()
            except Refusal as refusal:
                print(f"{move} was refused: {refusal.message}")
                continue
            self.history.append(move)
            assert move not in EDITS or decisions(self.table.arena) == before
            return all_agree(self.table)
        return None


def decisions(arena):
    items = list(arena.item_changes.values_list("number", flat=True))
    return list(arena.outcomes.values_list("decision", "state", "share")), items


def all_agree(table):
    arena, client = Arena.objects.get(pk=table.arena.pk), Client()
    client.force_login(table.chair)
    page, report, record, sheet = (
        client.get(arena.get_absolute_url() + path)
        for path in ("", "export.md", "export.json", "export.csv")
    )
    told = Api(table.chair).get(f"arenas/{arena.pk}")
    assert {reply.status_code for reply in (page, report, record, sheet)} == {200}
    assert len({len(row) for row in csv.reader(sheet.text.splitlines(True))}) == 1
    assert findings(arena) == [] == [finding for one in VERIFY_CHECKS for finding in one()]
    verified = check(export_of(arena.pk, table.chair))
    assert verified.findings == []
    assert told["status"] == arena.status

    outcome, record = arena.outcomes.last(), json.loads(record.text)
    if shown := told["outcome"]:
        assert (shown["decision"], shown["state"]) == (outcome.decision, outcome.state)
        assert outcome.decision in words(page) and escaped(outcome.decision) in report.text
        sealed = {row["digest"]: row.get("parts", {}) for row in record["results"]}
        stored = {result.digest: result.figures for result in outcome.results.all()}
        for digest, figures in stored.items():  # They are left out once some of them are erased.
            assert sealed[digest].get("figures", {"value": figures})["value"] == figures
        if outcome.share_paid == 100 and not arena.tombstones.exists():
            assert [result["figures"] for result in shown["results"]] == list(stored.values())
    stands = outcome is not None and outcome.stands
    held = arena.holds.filter(released_at=None).exists()
    assert stands == (outcome is not None and (arena.status == "decided" or held))
    assert shown or not stands
    assert record["decision"] == (outcome.decision if stands else None)
    if shown and not stands:
        assert outcome.state in words(page).lower() and f"({outcome.state})" in report.text
        assert verified.undone and "Action:" not in report.text
    if outcome and not stands:
        assert not waiting_on(table.spares[0])
    the_books_agree(arena, outcome if stands else None)


def the_books_agree(arena, outcome):
    live = arena.payouts.filter(state__in=["proposed", "released"])
    assert len(live) <= bool(outcome)
    for payout in live:
        prize = arena.terms.stakes.payout_tokens * 1000 + payout.pledged
        assert payout.amount <= prize * outcome.share / 100 + payout.pledged
    for payout in arena.payouts.exclude(state="proposed"):
        assert books.balance(payout.reserve) == 0


def afterwards(random):
    """A void ends nearly everything, so it comes late."""
    steps = [["pay"], ["set_action"], EDITS, RULINGS, RULINGS]
    for moves in random.sample(steps, len(steps)):
        yield from [moves, SEQUELS] if moves == RULINGS else [moves]
    yield from (["void"], EDITS)


@pytest.mark.parametrize("slug", [procedure.slug for procedure in PROCEDURES])
def test_the_page_the_api_the_exports_the_books_and_verify_agree_after_each_step(people, slug):
    done = Counter()

    def branch(name, steps):
        script = table.random
        with ExitStack() as frame:
            frame.enter_context(undone())
            run = Run(table, Random(f"{SEED} {slug} {name}"), frame)
            try:
                for moves in steps(run.random):
                    run.try_one_of(moves)
            finally:
                print(name, run.history)
        table.random = script
        table.arena.refresh_from_db()
        done.update(run.history)

    with clock.set_to(START):
        Senate(people)
        table = PaidTable(mechanism(slug), people)
        midway = Random(f"{SEED} {slug}").randrange(2, 8)
        for answers, _ in enumerate(table.steps()):
            if answers == midway:
                branch("midway", lambda _: [EDITS, ["recuse"], EDITS])
        for number in range(TIMES):
            branch(number, afterwards)

    assert done.keys() & set(EDITS) and done.total() >= 3
