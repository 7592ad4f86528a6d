"""Writing a hypothesis down, relating it to others and to arenas, and following it."""

from dataclasses import dataclass

from django.db import transaction

from arena.base import clock, text
from arena.base.digests import random_key
from arena.base.refusals import Invalid, NotFound, Refusal, or_not_found
from arena.engine import Access, Arena, acting, spec, subjects
from arena.evidence.claims import term
from arena.knowledge import access as policy
from arena.knowledge.actions import sharing
from arena.knowledge.models import ArenaSubject, Follower, Hypothesis, HypothesisRelation
from arena.knowledge.news import HYPOTHESIS_USES
from arena.knowledge.queries import relations
from arena.knowledge.queries.hypotheses import HypothesisView, standing, standings
from arena.people.access import in_good_standing, member
from arena.people.models import User

MOST_BACKGROUND, MOST_RELATED, MOST_LINKED = 5_000, 50, 20
Kind = HypothesisRelation.Kind
# How one hypothesis can stand to another, and what that makes the other.
RELATIONS = {
    "has_part": "A part of this one",
    "part_of": "The whole of which this is a part",
    "rival_of": "A rival: another explanation of the same thing",
}


@dataclass(frozen=True)
class Wording:
    statement: str
    background: str = ""
    audience: str = "members"


@transaction.atomic
def write_down(*, actor: User, wording: Wording, request_key: str = "") -> Hypothesis:
    User.objects.select_for_update(no_key=True).get(pk=in_good_standing(actor).pk)
    key = text.one_line(request_key)[:100] or random_key()
    if made := Hypothesis.objects.filter(owner=actor, request_key=key).first():
        return made
    return _write(actor, Hypothesis(owner=actor, request_key=key, written_at=clock.now()), wording)


@transaction.atomic
def reword(*, actor: User, hypothesis: int, wording: Wording) -> Hypothesis:
    """Its statement is fixed once other work rests on it."""
    Hypothesis.objects.select_for_update(no_key=True).filter(pk=hypothesis).first()
    found = standing(in_good_standing(actor), hypothesis)
    Access.require(why_not_reword(actor, found))
    assert found.written is not None
    is_new = term(wording.statement) != term(found.statement)
    if is_new and any(is_used(found.id) for is_used in HYPOTHESIS_USES):
        message = "Other work rests on these words. Write the new ones down as a rival or a part."
        raise Invalid("statement", message)
    return _write(actor, found.written, wording)


def why_not_reword(person: User, found: HypothesisView) -> Refusal | None:
    if not (found.written and found.written.owner):
        return Refusal("debated", "It has the words of its debate, which only that can amend.")
    return policy.why_not_change(person, found.written, found.written.owner)


def _write(actor: User, row: Hypothesis, wording: Wording) -> Hypothesis:
    statement = text.checked(
        text.one_line(wording.statement),
        field="statement",
        most=spec.MOST_QUESTION,
        missing="Say what is claimed, in a sentence that could be proved wrong.",
    )
    if not any(map(str.isalpha, statement)):
        raise Invalid("statement", "That has no words. Say what is claimed, in a sentence.")
    if term(statement) != term(row.statement):
        for other in standings(actor):
            if other.id != row.pk and term(statement) in map(term, other.wordings):
                message = f"Hypothesis {other.id} already says this. Add to that one."
                raise Invalid("statement", message)
    row.statement = statement
    row.background = text.checked(wording.background, field="background", most=MOST_BACKGROUND)
    sharing.set_audience(actor, row, wording.audience)
    row.save()
    sharing.look_up_sources(row.background, actor)
    return row


@transaction.atomic
def withhold(*, actor: User, hypothesis: int, reason: str) -> None:
    written = policy.written_for(in_good_standing(actor)).filter(pk=hypothesis)
    sharing.withhold(actor, or_not_found(written.first()), reason)


@transaction.atomic
def relate(*, actor: User, hypothesis: int, kind: str, other: int) -> HypothesisRelation:
    """Any member may, under their name."""
    found, far = _both(actor, hypothesis, other)
    if kind not in RELATIONS:
        raise Invalid("kind", f"Choose {text.listing(RELATIONS, 'or')}.")
    known = relations.related(actor, found)
    if same := next((line for line in known if line.other.id == far.id), None):
        if same.kind == kind:
            return same.row
        raise Invalid("other", "These two are related in another way. Remove that first.")
    if max(len(known), len(relations.related(actor, far))) >= MOST_RELATED:
        raise Invalid("other", f"A hypothesis has at most {MOST_RELATED} parts and rivals.")
    if kind == "has_part":
        found, far, kind = far, found, Kind.PART
    if kind == Kind.PART and found.id in _wholes(actor, far):
        raise Invalid("other", "That would make a hypothesis a part of itself.")
    return HypothesisRelation.objects.create(
        hypothesis_id=found.id, kind=kind, other_id=far.id, by=actor
    )


def _wholes(viewer: User, part: HypothesisView) -> set[int]:
    seen, waiting = set[int](), [part]
    while waiting:
        for line in relations.related(viewer, waiting.pop()):
            if line.kind == Kind.PART and line.other.id not in seen:
                seen.add(line.other.id)
                waiting.append(line.other)
    return seen


@transaction.atomic
def merge(*, actor: User, hypothesis: int, other: int, reason: str) -> HypothesisRelation:
    """Whoever can see both then sees one, with the other's words. It can be undone."""
    duplicate, kept = _both(actor, hypothesis, other)
    Access.require(relations.why_not_merge(actor, duplicate))
    if duplicate.findings and not relations.keeps(actor, kept):
        raise Invalid(
            "other",
            "Its findings would move a hypothesis that is not yours. Ask a clerk or a moderator "
            "of the whole site to merge them.",
        )
    return HypothesisRelation.objects.create(
        hypothesis_id=duplicate.id,
        kind=Kind.DUPLICATE,
        other_id=kept.id,
        by=actor,
        reason=text.reason_given(reason, missing="Say why they are the same claim."),
    )


@transaction.atomic
def undo(*, actor: User, hypothesis: int, relation: int) -> None:
    """Of a relation or a merge. It is for whoever made it, or keeps either end."""
    found = standing(in_good_standing(actor), hypothesis)
    ends = {line.row: [line.other] for line in relations.related(actor, found)}
    for one in found.merges:
        ends[one] = [d for d in found.duplicates if d.id in (one.hypothesis_id, one.other_id)]
    row = or_not_found(next((row for row in ends if row.pk == relation), None))
    if row.by_id != actor.pk and not any(relations.keeps(actor, e) for e in (found, *ends[row])):
        raise Refusal("not-yours", "Only whoever made it, or keeps either of the two, can undo it.")
    row.undone_by, row.undone_at = actor, clock.now()
    row.save(update_fields=["undone_by", "undone_at"])


def _both(actor: User, hypothesis: int, other: int) -> tuple[HypothesisView, HypothesisView]:
    found = standing(in_good_standing(actor), hypothesis)
    far = next(iter(standings(actor, [other])), None)
    if far is None or far.id == found.id:
        raise Invalid("other", "Choose another hypothesis that you may see.")
    list(
        Hypothesis.objects.select_for_update(no_key=True)
        .filter(pk__in=[found.id, far.id])
        .order_by("pk")
    )
    return found, far


@transaction.atomic
def follow(*, actor: User, hypothesis: int, following: bool = True) -> None:
    found = standing(member(actor), hypothesis)
    if not following:
        actor.followed.filter(hypothesis__in=found.ids).delete()
    elif not relations.follows(actor, found):
        Follower.objects.get_or_create(person=actor, hypothesis_id=found.id)


def link_arena(*, actor: User, arena: Arena, hypothesis: int) -> None:
    """It is then listed on that hypothesis's brief. Its outcome moves no probability there."""
    with acting(actor, arena) as access:
        access.require(relations.why_not_link(access))
        if not (found := standings(actor, [hypothesis])):
            raise Invalid("hypothesis", "Choose a hypothesis that you may see.")
        if len(relations.questions_of(actor, arena.pk)) >= MOST_LINKED:
            raise Invalid("hypothesis", f"It can be linked to {MOST_LINKED} questions at most.")
        ArenaSubject.objects.get_or_create(
            arena=arena, ref=f"hypothesis:{found[0].id}", defaults={"linked_by": actor}
        )


def unlink_arena(*, actor: User, arena: Arena, hypothesis: int) -> None:
    """A hypothesis's keeper may take it off the brief, too."""
    with acting(actor, arena) as access:
        found = standing(in_good_standing(actor), hypothesis)
        if not relations.keeps(actor, found):
            access.require(relations.why_not_link(access))
        refs = [f"hypothesis:{pk}" for pk in found.ids]
        if not relations.arenas_about(actor, refs).filter(arena=arena).exists():
            raise NotFound
        ArenaSubject.objects.filter(arena=arena, ref__in=refs).delete()


def index_subjects(arena: Arena, by: User, before: spec.Terms | None = None) -> None:
    """What its terms newly name, as far as their author may see it. The caller holds its lock."""
    named, earlier = set(arena.terms.refs), set(before.refs if before else ())
    if dropped := earlier - named:
        ArenaSubject.objects.filter(arena=arena, ref__in=dropped, linked_by=None).delete()
    for ref in sorted(filter(subjects.is_ref, named - earlier)):
        kind, _, pk = ref.partition(":")
        if any(subjects.SUBJECT_KINDS[kind].linkable(by, (), int(pk))):
            ArenaSubject.objects.get_or_create(arena=arena, ref=ref)
