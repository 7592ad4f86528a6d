"""A hypothesis's parts and rivals, and the arenas that are about it."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from arena.base import plain_sql
from arena.base.refusals import Refusal
from arena.engine import Access, Arena, Office, scopes, subjects
from arena.knowledge.access import open_to, why_not_change
from arena.knowledge.models import ArenaSubject, Follower, HypothesisRelation
from arena.knowledge.queries.hypotheses import HypothesisView, same_as, standings
from arena.people.access import Viewer, why_suspended
from arena.people.models import User

Kind = HypothesisRelation.Kind


@dataclass(frozen=True)
class RelatedHypothesis:
    row: HypothesisRelation
    # `part_of`, `has_part` or `rival_of`, as this hypothesis stands to the other.
    kind: str
    other: HypothesisView


def related(viewer: Viewer, found: HypothesisView) -> list[RelatedHypothesis]:
    ends = Q(hypothesis__in=found.ids) | Q(other__in=found.ids)
    rows = HypothesisRelation.objects.filter(ends, undone_at=None).exclude(kind=Kind.DUPLICATE)
    far = {
        row: row.other_id if row.hypothesis_id in found.ids else row.hypothesis_id
        for row in rows.select_related("by")
    }
    seen = {pk: one for one in standings(viewer, set(far.values())) for pk in one.ids}
    lines: dict[tuple[str, int], RelatedHypothesis] = {}
    for row, pk in far.items():
        if pk in seen and pk not in found.ids:
            kind = "has_part" if row.kind == Kind.PART and pk == row.hypothesis_id else row.kind
            lines.setdefault((kind, seen[pk].id), RelatedHypothesis(row, kind, seen[pk]))
    return list(lines.values())


def arenas_about(viewer: Viewer, refs: Iterable[str]) -> QuerySet[ArenaSubject]:
    rows = ArenaSubject.objects.filter(ref__in=list(refs), arena__in=open_to(viewer))
    return rows.exclude(arena__status__in=Arena.ENDED_EMPTY).select_related("arena")


def questions_of(viewer: Viewer, arena: int) -> list[HypothesisView]:
    refs = plain_sql.column("SELECT ref FROM knowledge_arenasubject WHERE arena_id = %s", arena)
    return standings(viewer, subjects.ids_of("hypothesis", refs))


def follows(viewer: Viewer, found: HypothesisView) -> bool:
    return Follower.objects.filter(person=viewer.pk or 0, hypothesis__in=found.ids).exists()


def followers(hypothesis: int, among: Iterable[int]) -> list[User]:
    """Those who follow any of these, and for whom that is the same as this one."""
    rows = Follower.objects.filter(hypothesis__in=list(among)).select_related("person")
    following = (row for row in rows if row.hypothesis_id in same_as(row.person, hypothesis))
    return list(dict.fromkeys(row.person for row in following))


def keeps(person: User, found: HypothesisView) -> bool:
    """Its keeper, a lead of its lab, or a clerk or moderator of the whole site."""
    written = found.written
    if written and written.owner and not why_not_change(person, written, written.owner):
        return True
    offices = (Office.Kind.CLERK, Office.Kind.MODERATOR)
    return found.keeper == person.pk or any(scopes.holds_site_wide(person, k) for k in offices)


def why_not_merge(person: User, duplicate: HypothesisView) -> Refusal | None:
    if not keeps(person, duplicate):
        return Refusal(
            "not-yours",
            "Only whoever wrote it down or first debated it can merge it into another, or else "
            "a clerk or moderator of the whole site.",
        )
    return why_suspended(person)


def why_not_link(access: Access) -> Refusal | None:
    """An arena's own people say what it is about."""
    if not (access.member.clerks or access.member.is_viewer(access.arena.proposer_id)):
        return Refusal("not-presiding", "Only its proposer, its chair or a clerk can link it.")
    if access.procedure.hypothesis:
        return Refusal("tests-one", "It tests a hypothesis of its own. Merge that, or relate it.")
    return why_suspended(access.member.person) if access.member.person else None
