"""Merging two names in the causal graph, and undoing that."""

from collections.abc import Iterable

from django.db import transaction

from arena.base import clock
from arena.base.refusals import Invalid, Refusal, or_not_found
from arena.base.text import reason_given
from arena.engine import Arena
from arena.evidence.claims import term
from arena.knowledge.models import NameMerge
from arena.knowledge.queries import names
from arena.people.access import in_good_standing
from arena.people.models import User

NOT_YOURS = (
    "This is for those who sat in a debate that uses the name, a lead of its lab, "
    "or a clerk or moderator of the whole site."
)


@transaction.atomic
def merge(*, actor: User, name: str, kept: str, reason: str) -> NameMerge:
    """From then on, `name` is drawn as `kept`, for whoever can see where each comes from."""
    User.objects.select_for_update(no_key=True).get(pk=in_good_standing(actor).pk)
    edges = names.visible_edges(actor)
    known = names.names_in(edges)
    for field, words in (("name", name), ("kept", kept)):
        if names.key_of(words) not in known:
            raise Invalid(field, "No claim that you can see has that name.")
    synonyms = names.Synonyms(names.merges(actor))
    one, other = synonyms.alike(name), synonyms.alike(kept)
    if term(kept) in one:
        raise Invalid("kept", "These are already one thing.")
    pairs = [f"{a}\n{b}" for x, y in ((one, other), (other, one)) for a in x for b in y]
    if edges.filter(ends__in=pairs).exists():
        raise Invalid("kept", "A claim says that one acts on the other, so they are two things.")
    name_in = _widest(names.tended_by(actor).filter(pk__in=known[names.key_of(name)].arenas))
    if name_in is None:
        raise Refusal("not-yours", NOT_YOURS)
    kept_in = _widest(Arena.objects.filter(pk__in=known[names.key_of(kept)].arenas), near=name_in)
    return NameMerge.objects.create(
        name=names.key_of(name),
        name_in=name_in,
        kept=names.key_of(kept),
        kept_in=or_not_found(kept_in),
        by=actor,
        reason=reason_given(reason, missing="Say why they are one thing."),
    )


@transaction.atomic
def undo(*, actor: User, merge: int, reason: str) -> None:
    NameMerge.objects.select_for_update().filter(pk=min(merge, 2**62)).first()
    seen = names.merges(in_good_standing(actor))
    found = or_not_found(next((one for one in seen if one.row.pk == merge), None))
    if found.row.undone_at:
        raise Refusal("moved-on", "This has already been undone.")
    if not names.undoable_by(actor, [found]):
        raise Refusal("not-yours", NOT_YOURS)
    found.row.why_undone = reason_given(reason, missing="Say why they are two things.")
    found.row.undone_by, found.row.undone_at = actor, clock.now()
    found.row.save()


def _widest(arenas: Iterable[Arena], near: Arena | None = None) -> Arena | None:
    """The one that most people see. Of private ones, that which shares most with `near`."""

    def reach(arena: Arena) -> tuple[int, ...]:
        same_lab = near is not None and near.lab_id is not None and arena.lab_id == near.lab_id
        is_public = arena.audience == Arena.Audience.PUBLIC
        return is_public, not arena.is_private, arena == near, same_lab, -arena.pk

    return max(arenas, key=reach, default=None)
