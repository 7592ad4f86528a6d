"""For `crux verify`: the ledgers hold what was signed and awarded, and no attempt has changed."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import Sum

from arena.engine import lock
from arena.ledger import books
from arena.ledger.amounts import PER_TOKEN
from benchmarks.skills.actions.dividends import account_of
from benchmarks.skills.models import Benchmark, Dividend, Skill
from benchmarks.skills.queries import evidence, skills
from benchmarks.skills.rules import Attempts


def findings() -> list[str]:
    found = []
    for pk in Benchmark.objects.values_list("pk", flat=True):
        with transaction.atomic():
            lock(pk)
            found += [f"Benchmark {pk}: {fault}" for fault in _faults(Benchmark.objects.get(pk=pk))]
    for pk in Skill.objects.values_list("pk", flat=True):
        with transaction.atomic():
            skill = Skill.objects.select_for_update(no_key=True).get(pk=pk)
            balances = [one.balance for one in skills.standing_benchmarks(skill)]
            if skill.credit != (sum(balances) if balances else None):
                found.append(f"The credit of the skill {skill.name} is not that of its benchmarks.")
    for person, total in Dividend.objects.order_by().values_list("person").annotate(Sum("amount")):
        if books.balance(account_of(person)) != total:
            found.append(f"The dividends of member {person} are not those in the books.")
    return found


def _faults(benchmark: Benchmark) -> Iterator[str]:
    arena = benchmark.arena
    keys = [key for key, rule in arena.procedure.results.items() if isinstance(rule, Attempts)]
    if any(r.figures != evidence.counts(arena) for r in arena.results.filter(key__in=keys)):
        yield "its skill, tasks or answers are not those that the jury was shown."
    revisits = (one.arena for one in benchmark.checkpoints.all() if one.arena)
    signed = (
        figures.credit for one in (arena, *revisits) if (figures := evidence.signed_figures(one))
    )
    latest = [0, *(round(one * PER_TOKEN) for one in signed if one is not None)][-1]
    if benchmark.credit != latest:
        yield "its credit is not that which was last signed."
    if books.balance(benchmark.account) != benchmark.balance:
        yield "its account does not hold its credit, less decay and appeals."
