"""The Senate's priorities: its experiments in its own order, and then those that name none."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from django.db.models import Q, QuerySet

from arena.arguments.queries.consequences import OpenCrux, open_cruxes
from arena.base.text import count, listing
from arena.engine import Arena, scopes
from arena.experiments.access import visible_experiments
from arena.experiments.queries import ExperimentView, experiments
from arena.knowledge.news import RelatedWork
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.people.access import Viewer
from governance.access import visible_priorities, visible_proposals
from governance.models import Priority

MOST_RANKED = 50


@dataclass(frozen=True)
class RankedPriority:
    """Its experiment, bounty and crux are there only if the viewer may see them."""

    priority: Priority
    rank: int | None
    experiment: ExperimentView | None
    bounty: Arena | None
    crux: OpenCrux | None

    @property
    def title(self) -> str:
        return self.experiment.row.title if self.experiment else self.priority.text

    @property
    def state(self) -> str:
        if self.priority.closed_at:
            return "closed"
        ranked = f"ranked {self.rank}" if self.rank else "listed"
        budget = f"a budget of {count(self.priority.budget, 'token')}" * bool(self.priority.budget)
        having = listing(filter(None, [budget, "a bounty" * bool(self.bounty)]))
        return f"{ranked}, with {having}" if having else ranked


def best_cruxes(viewer: Viewer, arenas: Iterable[int]) -> dict[int, OpenCrux]:
    """The open one of each arena that would close most, with the best of those first."""
    best: dict[int, OpenCrux] = {}
    ids = list(arenas)
    for crux in open_cruxes(viewer, ids, MOST_RANKED) if ids else []:
        best.setdefault(crux.arena, crux)
    return best


def priorities(viewer: Viewer) -> list[RankedPriority]:
    """The open ones. Those with no experiment go by their open crux, and then newest first."""
    rows = list(_rows(viewer).filter(closed_at=None))
    debates = {row: row.proposal.effect.get("arena") for row in rows if not row.experiment_id}
    best = best_cruxes(viewer, filter(None, debates.values()))
    rank = {arena: position for position, arena in enumerate(best)}
    placed = sorted((row for row in rows if row.experiment_id), key=lambda row: row.position or 0)
    rest = sorted(debates, key=lambda row: rank.get(debates[row], len(rank)))
    # Every member sees the proposal of an experiment, so its rank is the same for all.
    ahead = Priority.objects.filter(closed_at=None).exclude(experiment=None).order_by("position")
    ranks = {pk: n for n, pk in enumerate(ahead.values_list("pk", flat=True) if placed else [], 1)}
    return [
        replace(one, rank=ranks.get(one.priority.pk), crux=best.get(debates.get(one.priority, 0)))
        for one in _described(viewer, [*placed, *rest])
    ]


def closed_priorities(viewer: Viewer) -> list[RankedPriority]:
    rows = _rows(viewer).exclude(closed_at=None).order_by("-closed_at", "-pk")
    return _described(viewer, list(rows[:MOST_RANKED]))


def _rows(viewer: Viewer) -> QuerySet[Priority]:
    return visible_priorities(viewer).select_related("proposal", "bounty").defer("bounty__rules")


def _described(viewer: Viewer, rows: list[Priority]) -> list[RankedPriority]:
    wanted = [row.experiment_id for row in rows if row.experiment_id]
    planned = {one.id: one for one in experiments(viewer, wanted)} if wanted else {}
    offered = [row.bounty_id for row in rows if row.live_bounty]
    seen = set(scopes.visible_arenas(viewer).filter(pk__in=offered).values_list("pk", flat=True))
    return [
        RankedPriority(
            row,
            None,
            planned.get(row.experiment_id or 0),
            row.bounty if row.bounty_id in seen else None,
            None,
        )
        for row in rows
    ]


def work_on(viewer: Viewer, found: HypothesisView) -> Iterator[RelatedWork]:
    """What has been proposed about a hypothesis, its debates or its experiments."""
    planned = visible_experiments(viewer).filter(hypothesis__in=found.ids)
    about = (
        Q(kind="tier", effect__hypothesis__in=found.ids)
        | Q(kind="backlog", effect__arena__in=[one.arena_id for one in found.inquiries])
        | Q(kind="priority", effect__experiment__in=list(planned.values_list("pk", flat=True)))
    )
    proposals = list(visible_proposals(viewer).filter(about, withheld="")[:MOST_RANKED])
    adopted = set(
        Priority.objects.filter(proposal__in=proposals).values_list("proposal", flat=True)
    )
    listed = {one.priority.proposal_id: one for one in priorities(viewer)} if adopted else {}
    for one in proposals:
        kind, address = "Senate proposal", one.get_absolute_url()
        state = one.get_state_display().lower()
        if entry := listed.get(one.pk):
            kind, address, state = "Senate priority", entry.priority.get_absolute_url(), entry.state
        elif one.pk in adopted:
            kind, state = "Senate priority", "closed"
        yield RelatedWork(kind, one.title, address, state, one.arena_id)
