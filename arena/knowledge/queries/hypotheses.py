"""Where each hypothesis stands, for one viewer."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from django.db.models import QuerySet
from django.urls import reverse

from arena.base.refusals import NotFound
from arena.engine import Arena, subjects
from arena.knowledge.access import visible_inquiries, written_for
from arena.knowledge.models import Hypothesis, HypothesisRelation, Inquiry, Step, Tier
from arena.people.access import Viewer
from arena.reading.history import open_arena
from arena.reading.transcript import outcome_cards

STATUSES = ("open", "shelved", "falsified")


@dataclass(frozen=True)
class HypothesisView:
    """It takes in the duplicates that were merged into it."""

    id: int
    inquiries: list[Inquiry]
    steps: list[Step]
    # As it was written down, if it was and the viewer may read that.
    written: Hypothesis | None = None
    duplicates: list["HypothesisView"] = field(default_factory=list)
    merges: list[HypothesisRelation] = field(default_factory=list)

    @property
    def ids(self) -> list[int]:
        return [self.id, *(duplicate.id for duplicate in self.duplicates)]

    @property
    def address(self) -> str:
        return reverse("hypothesis", args=[self.id])

    @property
    def statement(self) -> str:
        """A finding fixes it, since a question that has been scored cannot be amended."""
        if self.written:
            return self.written.statement
        return self._worded_by.arena.question

    @property
    def kept_in_lab(self) -> int | None:
        """The id of the lab whose unpublished words its statement is."""
        return self.written.lab_id if self.written else self._worded_by.arena.kept_in_lab

    @property
    def narrow_audience(self) -> str:
        """As a `Shared` row's key, if not every member may read its statement."""
        if lab := self.kept_in_lab:
            return f"lab:{lab}"
        if self.written:
            return "private" * (self.written.audience == "private" or bool(self.written.withheld))
        return "private" * self._worded_by.arena.is_private

    @property
    def start_preset(self) -> dict[str, str]:
        """For a link to a start screen, so that by default its words reach nobody new."""
        narrow = self.narrow_audience
        return {"audience": "invited" if narrow == "private" else narrow} if narrow else {}

    @property
    def _worded_by(self) -> Inquiry:
        return next(i for i in (*self.findings, *self.inquiries) if i.hypothesis_id == self.id)

    @property
    def wordings(self) -> list[str]:
        """Every way in which it has been put."""
        others = [duplicate.statement for duplicate in self.duplicates]
        asked = (inquiry.arena.question for inquiry in self.inquiries)
        return list(dict.fromkeys([self.statement, *others, *asked]))

    @property
    def keeper(self) -> int | None:
        """Whoever wrote it down, or else opened its first debate."""
        if self.written:
            return self.written.owner_id
        return next(i for i in self.inquiries if i.hypothesis_id == self.id).arena.proposer_id

    @property
    def last_taken_up(self) -> datetime:
        written = [self.written.written_at] if self.written and self.written.written_at else []
        return max([*written, *(inquiry.arena.proposed_at for inquiry in self.inquiries)])

    @cached_property
    def findings(self) -> list[Inquiry]:
        """Those that independent people reached. Nothing else changes where it stands."""
        found = (inquiry for inquiry in self.inquiries if inquiry.is_shared)
        if self.duplicates:
            return sorted(found, key=lambda inquiry: (inquiry.found_at, inquiry.findings_before))
        return sorted(found, key=lambda inquiry: inquiry.findings_before)

    @property
    def own_views(self) -> list[Inquiry]:
        return [i for i in self.inquiries if i.outcome_id and i.assessed and not i.is_shared]

    @property
    def weighed(self) -> list[Inquiry]:
        """Whose sources are counted. Until there is a finding, those of debates under way."""
        return self.findings or [one for one in self.running if not one.arena.agents]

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
    """Given a duplicate's id, it has the hypothesis that took that in."""
    wanted = None if ids is None else {pk for pk in ids if 0 < pk < 2**63}
    if wanted is not None and not wanted:
        return []
    merges, inquiries, written = _merges(), visible_inquiries(viewer), written_for(viewer)
    if wanted is not None:
        joined = _joined(wanted, merges)
        inquiries, written = inquiries.filter(hypothesis__in=joined), written.filter(pk__in=joined)
    found = _merged(_apart(inquiries, written), merges)
    return [one for one in found if wanted is None or not wanted.isdisjoint(one.ids)]


def same_as(viewer: Viewer, hypothesis: int) -> list[int]:
    """Its id and its duplicates', or none if the viewer may not see it."""
    return [pk for found in standings(viewer, [hypothesis]) for pk in found.ids]


def same_for_anyone(hypothesis: int) -> set[int]:
    """Every id that some viewer might have merged with this one."""
    return _joined({hypothesis}, _merges())


def standing(viewer: Viewer, hypothesis: int) -> HypothesisView:
    if not (found := standings(viewer, [hypothesis])):
        raise NotFound
    return found[0]


def named_in(viewer: Viewer, number: str) -> HypothesisView | None:
    """The one that an address names by its id, if the viewer may see it."""
    return next(
        iter(standings(viewer, subjects.ids_of("hypothesis", [f"hypothesis:{number}"]))), None
    )


def open_points(viewer: Viewer, finding: Inquiry) -> dict[str, list[str]]:
    """Its uncertainties and experiments, as this viewer may read them."""
    panels = outcome_cards(open_arena(viewer, finding.arena_id))
    remarks = (remark for panel in panels for remark in getattr(panel.figures, "remarks", ()))
    return {remark.label: list(remark.points) for remark in remarks}


def _apart(visible: QuerySet[Inquiry], written: QuerySet[Hypothesis]) -> dict[int, HypothesisView]:
    inquiries, steps = defaultdict(list), defaultdict(list)
    for inquiry in visible.select_related("arena", "judge", "adopted_by").defer("arena__rules"):
        inquiries[inquiry.hypothesis_id].append(inquiry)
    words = {row.pk: row for row in written.select_related("owner", "lab")}
    ids = [*inquiries, *words.keys() - inquiries.keys()]
    arenas = {None, *(inquiry.arena_id for group in inquiries.values() for inquiry in group)}
    for step in Step.objects.filter(hypothesis__in=ids) if len(ids) < 500 else Step.objects.all():
        if step.arena_id in arenas:
            steps[step.hypothesis_id].append(step)
    return {pk: HypothesisView(pk, inquiries[pk], steps[pk], words.get(pk)) for pk in ids}


def _merges() -> list[HypothesisRelation]:
    kind = HypothesisRelation.Kind.DUPLICATE
    return list(HypothesisRelation.objects.filter(kind=kind, undone_at=None))


def _joined(ids: set[int], merges: list[HypothesisRelation]) -> set[int]:
    pairs = [{merge.hypothesis_id, merge.other_id} for merge in merges]
    while more := {pk for pair in pairs if pair & ids for pk in pair} - ids:
        ids = ids | more
    return ids


def _merged(
    apart: dict[int, HypothesisView], merges: list[HypothesisRelation]
) -> list[HypothesisView]:
    """A merge holds only for someone who sees both its ends. So it gives nothing away."""
    whole, taken_by = dict(apart), {pk: pk for pk in apart}
    for merge in merges:
        gone, kept = taken_by.get(merge.hypothesis_id), taken_by.get(merge.other_id)
        if gone is None or kept is None or gone == kept:
            continue
        duplicate, target = whole.pop(gone), whole[kept]
        taken_by |= dict.fromkeys(duplicate.ids, kept)
        whole[kept] = replace(
            target,
            inquiries=sorted([*target.inquiries, *duplicate.inquiries], key=lambda one: one.pk),
            steps=sorted([*target.steps, *duplicate.steps], key=lambda one: (one.at, one.number)),
            duplicates=[*target.duplicates, *(apart[pk] for pk in duplicate.ids)],
            merges=[*target.merges, *duplicate.merges, merge],
        )
    return list(whole.values())
