"""Tying an arena to its hypothesis, and what a final outcome does to that."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.db.models import Max, Q
from django.urls import reverse

from arena.base import clock
from arena.base.hooks import Hook
from arena.base.refusals import Blocked, Invalid, Refusal
from arena.base.text import reason_given, shorten
from arena.catalogue.rules.assessment import AssessmentFigures
from arena.engine import (
    Access,
    Arena,
    ArenaState,
    Outcome,
    acting,
    facts,
    lock,
    models,
    reactions,
    record,
    subjects,
)
from arena.evidence.claims import term
from arena.knowledge import news
from arena.knowledge.access import open_to, visible_inquiries, written_for
from arena.knowledge.actions.indexing import index_edges
from arena.knowledge.models import (
    ArenaSubject,
    ArtifactLink,
    FindingBasis,
    Hypothesis,
    HypothesisRelation,
    Inquiry,
    Step,
    Tier,
)
from arena.knowledge.queries.finding_basis import basis_of, is_independent, judgement_of
from arena.knowledge.queries.hypotheses import HypothesisView, same_as, standing, standings
from arena.people.access import in_good_standing
from arena.people.models import User

DAYS_TO_FOLLOW_UP = 30
Kind = Step.Kind

# Each is given the arena whose finding is relied on, and says what is missing for that tier.
BEFORE_PROMOTION = Hook[Callable[[Arena, Tier, User | None], list[str]]]()


@dataclass(frozen=True)
class FollowUp:
    kind: models.Action.Kind
    title: str
    # The address of its form, given the arena's id.
    draft_at: Callable[[int], str]


@dataclass(frozen=True)
class FindingMade:
    """News of a finding, for those who tested its hypothesis before."""

    inquiry: Inquiry


FOLLOW_UPS = {
    "validate": FollowUp(
        models.Action.Kind.TASK,
        "Validate the hypothesis",
        lambda arena: f"{reverse('plan_experiment')}?arena={arena}",
    ),
    "challenge": FollowUp(
        models.Action.Kind.ARENA,
        "Challenge the hypothesis",
        lambda arena: reverse("follow_up", args=[arena, "challenge"]),
    ),
}


def take_up(arena: Arena) -> None:
    """It tests the hypothesis that it names, or one with the same words, or else a new one.

    This is done again when its question is amended, so that no finding lands on other words.
    """
    refs = arena.terms.subjects
    contested = subjects.ids_of("promotion", refs)
    named = list(dict.fromkeys([*subjects.ids_of("hypothesis", refs), *contested]))
    own = Inquiry.objects.filter(arena=arena).first()
    if own and named and own.hypothesis_id in {*named, *same_as(arena.proposer, named[0])}:
        return
    if own:
        named = []
    if len(named) > 1:
        raise Invalid("subjects", "A debate or trial tests one hypothesis.")
    if named:
        known = next((found.id for found in standings(arena.proposer, named)), None)
        if known is None:
            raise Invalid("subjects", f"There is no hypothesis {named[0]} that you may see.")
    else:
        known = _with_the_same_words(arena)
    if own and not known and not own.hypothesis.owner_id and own.hypothesis.inquiries.count() == 1:
        return
    tested = {
        "hypothesis_id": known or Hypothesis.objects.create().pk,
        "contests": bool(named and contested),
    }
    Inquiry.objects.update_or_create(arena=arena, defaults=tested)


def _with_the_same_words(arena: Arena) -> int | None:
    said = term(arena.question)
    longest = max(said.split(), key=len, default="")
    asked = visible_inquiries(arena.proposer).exclude(arena=arena)
    alike = (
        *written_for(arena.proposer)
        .filter(statement__icontains=longest)
        .values_list("pk", "statement"),
        *asked.filter(arena__question__icontains=longest).values_list(
            "hypothesis", "arena__question"
        ),
    )
    return next((pk for pk, words in alike if term(words) == said), None)


def is_used(hypothesis: int) -> bool:
    """By an arena, an artifact, or another hypothesis."""
    ends = Q(hypothesis=hypothesis) | Q(other=hypothesis)
    uses = (
        Inquiry.objects.filter(hypothesis=hypothesis),
        ArenaSubject.objects.filter(ref=f"hypothesis:{hypothesis}"),
        ArtifactLink.objects.filter(hypothesis=hypothesis),
        HypothesisRelation.objects.filter(ends, kind="duplicate_of", undone_at=None),
    )
    return any(rows.exists() for rows in uses)


def tell_of(arena: Arena, kind: news.MoveKind, words: str, key: str) -> None:
    """To whoever follows the hypothesis that this arena tests, and may see the arena."""
    for hypothesis in Inquiry.objects.filter(arena=arena).values_list("hypothesis", flat=True):
        is_seen_by, lab = partial(sees, arena.pk), arena.kept_in_lab
        news.tell(news.QuestionMoved(hypothesis, kind, words, key, is_seen_by, lab=lab))


def announce(inquiry: Inquiry) -> None:
    """It is done again when a lab publishes the finding, and nobody hears it twice."""
    if inquiry.assessed:
        reactions.tell(inquiry.arena, FindingMade(inquiry))
    if inquiry.is_shared:
        words, key = f"A new finding: {inquiry.summary}", f"finding-{inquiry.outcome_id}"
        tell_of(inquiry.arena, "finding", words, key)


def sees(arena: int, person: User) -> bool:
    return open_to(person).filter(pk=arena).exists()


def follow_outcome(arena: Arena) -> None:
    """Only an outcome that is final and free of holds counts. The caller holds the arena's lock."""
    inquiry, outcome = Inquiry.objects.filter(arena=arena).first(), arena.outcomes.last()
    if inquiry is None or outcome is None:
        return
    inquiry.arena, final = arena, outcome.state == Outcome.State.FINAL
    if inquiry.outcome_id and not (final and inquiry.outcome_id == outcome.pk):
        if inquiry.is_shared:
            key = f"lapsed-{inquiry.outcome_id}"
            tell_of(arena, "finding", "A finding no longer stands", key)
        inquiry.outcome = inquiry.found_at = None
        inquiry.save()
        inquiry.hypothesis.steps.filter(arena=arena).exclude(kind=Kind.EXACTLY).delete()
        index_edges(inquiry, arena)
    if final and not inquiry.outcome_id and not arena.holds.filter(released_at=None).exists():
        _find(inquiry, outcome)
    elif outcome.stands and outcome.final_at > clock.now() and is_independent(arena):
        tell_of(arena, "provisional", "A provisional synthesis", f"provisional-{outcome.pk}")


def promote(*, actor: User, hypothesis: int) -> Tier:
    """Anyone may ask. The gates decide, on the arena that last assessed it."""
    found = standing(in_good_standing(actor), hypothesis)
    Access.require(why_not_promote(found))
    assert found.current is not None
    with acting(actor, found.current.arena) as access:
        _lock(hypothesis := found.current.hypothesis_id)
        Access.require(why_not_promote(found := standing(actor, hypothesis)))
        tier = Tier(found.tier + 1)
        if missing := _missing(access.arena, tier, actor):
            raise Blocked("gate", " ".join(missing))
        _step(hypothesis, access.arena, Kind.AT_LEAST, tier, "It passed the gates.")
        return tier


def why_not_promote(found: HypothesisView) -> Refusal | None:
    if found.tier == Tier.VALIDATED:
        return Refusal("validated", "It is already validated.")
    if found.falsified_by:
        return Refusal("falsified", "It has been falsified. Only a later outcome can reverse that.")
    if found.current is None:
        return Refusal(
            "not-decided",
            "It needs a final synthesis first, of a debate between independent people.",
        )
    if any(step.kind != Kind.AT_LEAST and _follows(step, found.current) for step in found.steps):
        return Refusal("demoted", "Its tier was set after its last debate, so it needs another.")
    if found.tier == Tier.DEBATED and found.current.verdict == "unresolved":
        return Refusal("unresolved", "Its last debate left it unresolved, so it needs another.")
    return None


def _follows(step: Step, finding: Inquiry) -> bool:
    """Only the steps of one hypothesis are numbered together, and not those of its duplicates."""
    if step.hypothesis_id == finding.hypothesis_id:
        return step.number > finding.steps_before
    return finding.found_at is not None and step.at > finding.found_at


def set_tier(hypothesis: int, tier: Tier, reason: str, seen_with: Arena | None) -> None:
    """For the Senate, which has asked its own policy."""
    _lock(hypothesis)
    _step(hypothesis, seen_with, Kind.EXACTLY, tier, reason)


def _find(inquiry: Inquiry, outcome: Outcome) -> None:
    arena = inquiry.arena
    _lock(inquiry.hypothesis_id)
    result = outcome.results.get(key=arena.procedure.hypothesis or "")
    figures = AssessmentFigures.model_validate(result.figures)
    others = Inquiry.objects.filter(hypothesis=inquiry.hypothesis_id)
    inquiry.outcome, inquiry.found_at = outcome, clock.now()
    inquiry.findings_before = (others.aggregate(n=Max("findings_before"))["n"] or 0) + 1
    inquiry.steps_before = _steps(inquiry.hypothesis_id)
    inquiry.assessed = figures.round is not None
    inquiry.probability, inquiry.composite = figures.probability or "", figures.composite or ""
    lines = figures.scores.lines if figures.scores else ()
    inquiry.scores = [[line.dimension.label, line.score] for line in lines]
    inquiry.verdict, inquiry.action = figures.verdict_key or "", figures.action_key or ""
    _weigh(inquiry)
    if inquiry.is_shared:
        _move(inquiry)
    announce(inquiry)
    is_aside = arena.archived_at or inquiry.footing == FindingBasis.AGENTS
    if (follow_up := FOLLOW_UPS.get(inquiry.action)) and not is_aside:
        _set_action(inquiry, follow_up)


def _weigh(inquiry: Inquiry) -> None:
    arena = inquiry.arena
    judgement = judgement_of(arena) if inquiry.assessed else None
    inquiry.footing, inquiry.judge = basis_of(arena, judgement), None
    inquiry.adopted_by, inquiry.adopted_because = None, ""
    if judgement and Access(AnonymousUser(), arena).identities.sees_author(judgement):
        inquiry.judge = judgement.author
    inquiry.save()
    index_edges(inquiry, arena)


class Adopted(facts.Fact, kind="adopted", says="{actor} adopted the agents’ finding."): ...


class Disowned(facts.Fact, kind="disowned", says="{actor} took back their adoption."): ...


def adopt(*, actor: User, arena: Arena, reason: str) -> None:
    """The finding then counts as people's would, under the adopter's name."""
    with acting(actor, arena) as access:
        access.require(why_not_adopt(access))
        inquiry = Inquiry.objects.get(arena=arena)
        inquiry.arena, inquiry.footing, inquiry.adopted_by = (
            access.arena,
            FindingBasis.ADOPTED,
            actor,
        )
        missing = "Say what you checked. It is shown beside the finding."
        inquiry.adopted_because = reason_given(reason, missing=missing)
        _lock(inquiry.hypothesis_id)
        inquiry.steps_before = _steps(inquiry.hypothesis_id)
        inquiry.save()
        index_edges(inquiry, access.arena)
        _move(inquiry)
        record(access.arena, Adopted(), by=actor)
        announce(inquiry)


def disown(*, actor: User, arena: Arena) -> None:
    with acting(actor, arena) as access:
        access.require(access.permissions.why_not_write())
        inquiry = Inquiry.objects.filter(arena=arena, adopted_by=actor).first()
        if inquiry is None:
            raise Refusal("not-yours", "You have not adopted it.")
        tell_of(arena, "finding", "A finding no longer stands", f"disowned-{access.arena.sequence}")
        inquiry.footing, inquiry.adopted_by, inquiry.adopted_because = FindingBasis.AGENTS, None, ""
        inquiry.save()
        Step.objects.filter(arena=arena).exclude(kind=Kind.EXACTLY).delete()
        index_edges(inquiry, access.arena)
        record(access.arena, Disowned(), by=actor)


def why_not_adopt(access: Access) -> Refusal | None:
    if refusal := access.permissions.why_not_write():
        return refusal
    waiting = Inquiry.objects.filter(arena=access.arena, footing=FindingBasis.AGENTS)
    if not (access.visibility.sees_outcome and waiting.exclude(outcome=None).exists()):
        return Refusal("nothing-to-adopt", "There is no final finding of agents here to adopt.")
    if access.person is None or access.person.is_agent or access.person.guest_of:
        return Refusal("agent", "A person with an account adopts a finding.")
    roles = [access.procedure.role(seat.role) for seat in access.state.seats_of(access.person)]
    if any(role.is_party for role in roles):
        return Refusal("own-case", "You argued a side here, so someone else must adopt it.")
    return None


def weigh_old_findings() -> None:
    """After a migrate. Release 0.1.0 let every finding count, and misread some claims.

    It reads arenas through the access policy, which a migration's models cannot do.
    """
    for inquiry in Inquiry.objects.filter(footing="", outcome__isnull=False):
        with transaction.atomic():
            inquiry.arena = lock(inquiry.arena_id)
            _weigh(inquiry)
            if not inquiry.is_shared:
                Step.objects.filter(arena=inquiry.arena).exclude(kind=Kind.EXACTLY).delete()


def _move(inquiry: Inquiry) -> None:
    arena, hypothesis = inquiry.arena, inquiry.hypothesis_id
    if inquiry.contests and not inquiry.upholds:
        reason = "Its promotion was contested, and not upheld."
        _step(hypothesis, arena, Kind.ONE_LOWER, Tier.PROPOSED, reason)
        return
    if not _missing(arena, Tier.DEBATED, None):
        _step(
            hypothesis, arena, Kind.AT_LEAST, Tier.DEBATED, "A debate ended, and passed the gates."
        )
    if inquiry.verdict == "falsified":
        _step(hypothesis, arena, Kind.AT_MOST, Tier.DEBATED, "A debate falsified it.")


def _set_action(inquiry: Inquiry, follow_up: FollowUp) -> None:
    """It quotes nobody, since an action's title cannot be erased."""
    arena = inquiry.arena
    action, new = arena.actions.get_or_create(
        kind=follow_up.kind,
        title=shorten(f"{follow_up.title}: {arena.question}", 200),
        lapsed_at=None,
        defaults={
            "owner": ArenaState(arena).presider or arena.proposer,
            "due_on": clock.now().date() + timedelta(days=DAYS_TO_FOLLOW_UP),
            "irreversible": False,
            "draft_at": follow_up.draft_at(arena.pk),
        },
    )
    if new:
        record(
            arena,
            facts.ActionSet(action.title, action.owner_id, str(action.due_on), False),
            by=None,
        )


def _missing(arena: Arena, tier: Tier, by: User | None) -> list[str]:
    return [words for gate in BEFORE_PROMOTION for words in gate(arena, tier, by)]


def _lock(hypothesis: int) -> None:
    """It is taken after an arena's lock, and never before."""
    Hypothesis.objects.select_for_update(no_key=True).get(pk=hypothesis)


def _steps(hypothesis: int) -> int:
    return Step.objects.filter(hypothesis=hypothesis).aggregate(n=Max("number"))["n"] or 0


def _step(hypothesis: int, arena: Arena | None, kind: Step.Kind, tier: Tier, reason: str) -> None:
    place: dict[str, Any] = {"hypothesis_id": hypothesis, "number": _steps(hypothesis) + 1}
    Step.objects.create(**place, arena=arena, kind=kind, tier=tier, reason=reason)
