"""Where each hypothesis stands, for one viewer."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.urls import reverse

from arena.base import fulltext
from arena.base.refusals import NotFound
from arena.engine import Arena
from arena.knowledge.access import visible_inquiries
from arena.knowledge.models import Inquiry, Step, Tier
from arena.people.access import Viewer
from arena.reading.history import open_arena
from arena.reading.transcript import outcome_cards

STATUSES = ("open", "shelved", "falsified")


@dataclass(frozen=True)
class HypothesisView:
    id: int
    inquiries: list[Inquiry]
    steps: list[Step]

    @property
    def address(self) -> str:
        return reverse("hypothesis", args=[self.id])

    @property
    def statement(self) -> str:
        """A finding fixes it, since a question that has been scored cannot be amended."""
        return (self.findings or self.inquiries)[0].arena.question

    @cached_property
    def findings(self) -> list[Inquiry]:
        """Those that independent people reached. Nothing else changes where it stands."""
        found = (inquiry for inquiry in self.inquiries if inquiry.is_shared)
        return sorted(found, key=lambda inquiry: inquiry.findings_before)

    @property
    def own_views(self) -> list[Inquiry]:
        return [i for i in self.inquiries if i.outcome_id and i.assessed and not i.is_shared]

    @property
    def weighed(self) -> list[Inquiry]:
        """Whose sources are counted. Until there is a finding, those of debates under way."""
        return self.findings or self.running

    @property
    def findings_differ(self) -> bool:
        return len({f.upholds for f in self.findings if not f.is_unresolved}) > 1

    @cached_property
    def current(self) -> Inquiry | None:
        return self.findings[-1] if self.findings else None

    @property
    def running(self) -> list[Inquiry]:
        return [
            i
            for i in self.inquiries
            if not i.outcome_id and i.arena.status not in Arena.ENDED_EMPTY
        ]

    @property
    def falsified_by(self) -> Inquiry | None:
        last = next((finding for finding in reversed(self.findings) if finding.verdict), None)
        return last if last and last.verdict == "falsified" else None

    @property
    def status(self) -> str:
        if self.falsified_by:
            return "falsified"
        shelved = self.current and self.current.action == "archive" and not self.running
        return "shelved" if shelved else "open"

    @cached_property
    def changes(self) -> list[tuple[Step, Tier]]:
        """The steps that moved it, each with where to."""
        tier, moved = Tier.PROPOSED, []
        for step in self.steps:
            if step.after(tier) != tier:
                moved.append((step, tier := step.after(tier)))
        return moved

    @property
    def tier(self) -> Tier:
        return self.changes[-1][1] if self.changes else Tier.PROPOSED

    @property
    def is_contested(self) -> bool:
        return any(inquiry.contests for inquiry in self.running)

    @property
    def unresolved_by(self) -> Inquiry | None:
        last = self.current
        return last if last and last.is_unresolved and not self.falsified_by else None

    def figure(self, name: str) -> float:
        """For sorting. What has no score comes last."""
        return float(getattr(self.current, name, "") or -1)


def standings(viewer: Viewer, ids: Collection[int] | None = None) -> list[HypothesisView]:
    inquiries = visible_inquiries(viewer)
    if ids is not None:
        inquiries = inquiries.filter(hypothesis__in=[pk for pk in ids if pk < 2**63])
    return _standings(inquiries)


def standing(viewer: Viewer, hypothesis: int) -> HypothesisView:
    if not (found := standings(viewer, [hypothesis])):
        raise NotFound
    return found[0]


def open_points(viewer: Viewer, finding: Inquiry) -> dict[str, list[str]]:
    """Its uncertainties and experiments, as this viewer may read them."""
    panels = outcome_cards(open_arena(viewer, finding.arena_id))
    remarks = (remark for panel in panels for remark in getattr(panel.figures, "remarks", ()))
    return {remark.label: list(remark.points) for remark in remarks}


def _standings(visible: QuerySet[Inquiry]) -> list[HypothesisView]:
    inquiries, steps = defaultdict(list), defaultdict(list)
    for inquiry in visible.select_related("arena", "judge").defer("arena__rules"):
        inquiries[inquiry.hypothesis_id].append(inquiry)
    arenas = {None, *(inquiry.arena_id for group in inquiries.values() for inquiry in group)}
    every = (
        Step.objects.filter(hypothesis__in=inquiries)
        if len(inquiries) < 500
        else Step.objects.all()
    )
    for step in every:
        if step.arena_id in arenas:
            steps[step.hypothesis_id].append(step)
    return [HypothesisView(pk, group, steps[pk]) for pk, group in inquiries.items()]


ORDERS = {
    "recent": "Most recent",
    "probability": "Most likely",
    "composite": "Highest composite",
    "tier": "Most scrutinised",
}


def search(
    viewer: Viewer, q: str = "", tier: str = "", status: str = "", order: str = ""
) -> list[HypothesisView]:
    def matches(found: HypothesisView) -> bool:
        said = "\n".join(inquiry.arena.question for inquiry in found.inquiries)
        fits = tier in ("", found.tier.label) and status in ("", found.status)
        return fits and (not q.strip() or fulltext.matches(said, q))

    def rank(found: HypothesisView) -> tuple[float, ...]:
        first = found.figure(order) if order in ("probability", "composite") else 0
        return found.tier if order == "tier" else first, found.inquiries[-1].pk

    return sorted(filter(matches, standings(viewer)), key=rank, reverse=True)
