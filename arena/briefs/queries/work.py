"""All the work on a question, whatever its mechanism."""

from collections.abc import Iterable
from dataclasses import dataclass

from arena.engine import Arena, Outcome
from arena.knowledge.news import HYPOTHESIS_WORK, RelatedWork
from arena.knowledge.queries import relations
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.people.access import Viewer
from arena.people.models import User


@dataclass(frozen=True)
class WorkLine:
    work: RelatedWork
    is_provisional: bool = False
    may_unlink: bool = False


def work_on(
    viewer: Viewer, found: HypothesisView, refs: Iterable[str], tests: Iterable[int]
) -> list[WorkLine]:
    """`refs` are its experiments', and `tests` the arenas that test its cruxes. Newest first."""
    own = {f"hypothesis:{pk}" for pk in found.ids}
    linked = list(relations.arenas_about(viewer, [*own, *refs]))
    tested = {one.arena_id for one in found.inquiries if one.arena.status not in Arena.ENDED_EMPTY}
    others = [one for source in HYPOTHESIS_WORK for one in source(viewer, found)]
    ids = {*tested, *tests, *(one.arena_id for one in linked)} - {one.arena for one in others}
    outcomes = {one.arena_id: one for one in Outcome.objects.filter(arena__in=ids)}
    keeps = isinstance(viewer, User) and relations.keeps(viewer, found)
    removable = {
        one.arena_id
        for one in linked
        if one.ref in own and one.arena_id not in tested
        if keeps or (viewer.pk and one.linked_by_id == viewer.pk)
    }
    return [
        *(
            _line(arena, outcomes.get(arena.pk), found.statement, arena.pk in removable)
            for arena in Arena.objects.filter(pk__in=ids).order_by("-proposed_at")
        ),
        *map(WorkLine, others),
    ]


def _line(arena: Arena, outcome: Outcome | None, statement: str, may_unlink: bool) -> WorkLine:
    outcome = outcome if arena.status == Arena.Status.DECIDED else None
    state = outcome.headline if outcome else arena.get_status_display()
    is_the_claim = arena.question == statement
    title = f"On this claim, from {arena.proposed_at:%b %Y}" if is_the_claim else arena.question
    work = RelatedWork(arena.kind, title, arena.get_absolute_url(), state, arena.pk)
    return WorkLine(work, bool(outcome and outcome.state == Outcome.State.PROVISIONAL), may_unlink)
