"""Whether a finding speaks for more than its author. An owner and their agents are one person."""

from arena.catalogue.rules.assessment import Assessment
from arena.engine import AUDIENCE, Arena, Contribution, spec
from arena.knowledge.models import FindingBasis

SIDES = (spec.RoleRef.PROPONENT, spec.RoleRef.OPPONENT)


def judgement_of(arena: Arena) -> Contribution | None:
    rule = arena.procedure.rule(arena.procedure.hypothesis or "")
    assert isinstance(rule, Assessment)
    return (
        arena.contributions.counted().filter(stage__phase=rule.probability.partition(".")[0]).last()
    )


def basis_of(arena: Arena, judgement: Contribution | None) -> FindingBasis:
    """It goes by who answered, and not by their words, so no erasure changes it."""
    if judgement is None:
        return FindingBasis.UNJUDGED
    procedure, judge = arena.procedure, judgement.author.principal
    heard = _heard_before(arena, judgement)
    if not set(SIDES) <= {role.ref for role in procedure.roles}:
        others = {a.author.principal for a in heard if not procedure.role(a.role).presides}
        if len(others - {judge}) < 2:
            return FindingBasis.UNCHECKED
        people = {a.author.principal for a in heard if not a.author.is_agent} & others
        by_people = len(people - {judge}) >= 2 and not judgement.author.is_agent
        return FindingBasis.INDEPENDENT if by_people else FindingBasis.AGENTS
    proponents, opponents = (
        {a.author.principal for a in heard if procedure.role(a.role).ref == side} for side in SIDES
    )
    if not (proponents and opponents):
        return FindingBasis.ONE_SIDED
    if judge in proponents | opponents or len(proponents | opponents) < 2:
        return FindingBasis.SAME_PERSON
    argued = {procedure.role(a.role).ref for a in heard if not a.author.is_agent}
    by_people = set(SIDES) <= argued and not judgement.author.is_agent
    return FindingBasis.INDEPENDENT if by_people else FindingBasis.AGENTS


def is_independent(arena: Arena) -> bool:
    return basis_of(arena, judgement_of(arena)) == FindingBasis.INDEPENDENT


def _heard_before(arena: Arena, judgement: Contribution) -> list[Contribution]:
    """A poll's answer is no argument, and nor is what the judge entered for someone else."""
    written = [
        phase.key
        for phase in arena.procedure.phases
        if phase.identity != spec.Identity.AGGREGATE and any(f.is_writing for f in phase.fields)
    ]
    answers = arena.contributions.counted().filter(stage__phase__in=written, pk__lt=judgement.pk)
    return [
        answer
        for answer in answers.exclude(role=AUDIENCE).select_related("author", "entered_by")
        if not (answer.entered_by and answer.entered_by.principal == judgement.author.principal)
    ]
