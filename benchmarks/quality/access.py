"""Which arenas can be assessed, and who may ask. The debate's own policy comes first."""

from django.db.models import Q

from arena.base.refusals import Refusal
from arena.catalogue.rules.shift import Shift
from arena.engine import Access, Arena
from benchmarks.quality.models import Review


def is_debate(arena: Arena) -> bool:
    """Whatever polls convictions before and after is one."""
    return arena.procedure.rule_of(Shift) is not None


def is_finished_debate(arena: Arena) -> bool:
    return arena.status == Arena.Status.DECIDED and is_debate(arena)


def left_in_its_lab(way: str = "") -> Q:
    """Of a review whose debate has been published, when it has not been itself."""
    lab = Arena.Audience.LAB
    return Q(**{f"{way}arena__audience": lab}) & ~Q(**{f"{way}debate__audience": lab})


def standing_review(debate: Arena) -> Review | None:
    """The one that rated it, or is under way."""
    latest = Review.objects.filter(~left_in_its_lab(), debate=debate).select_related("arena").last()
    return latest if latest and (latest.is_rated or not latest.arena.is_over) else None


def why_not_ask(access: Access, standing: Review | None) -> Refusal | None:
    if refusal := access.permissions.why_not_write():
        return refusal
    if not (is_finished_debate(access.arena) and access.visibility.sees_outcome):
        return Refusal("not-decided", "Only a finished debate can be assessed.")
    if standing:
        return Refusal("duplicate", "It is assessed once, and that has already been asked for.")
    return None
