"""Versions of the terms, and when one comes into force. The caller holds the arena's lock."""

from datetime import timedelta

from arena.base.refusals import Refusal
from arena.people.models import User
from arena.process import facts, reactions
from arena.process.actions import cases
from arena.process.actions.record import record
from arena.process.actions.turns import extend
from arena.process.models import Arena, Seat, Version
from arena.spec import AUDIENCE, Terms
from arena.spec.comparing import differences


def add_version(actor: User, arena: Arena, terms: Terms, reason: str) -> Version:
    number = arena.versions.count() + 1
    amends = arena.version if number > 1 else None
    version = Version(
        arena=arena,
        number=number,
        amends=amends,
        rules=terms.as_json(),
        reason=reason,
        author=actor,
    ).append()
    record(arena, facts.Proposed(number, version.digest), by=actor)
    return version


def adopt_if_accepted(arena: Arena) -> None:
    """Until everyone seated has accepted a material amendment, the old terms hold."""
    if arena.pending_version is None:
        return
    terms = arena.versions.get(number=arena.pending_version).terms
    if refusal := why_too_late(arena, terms):
        drop(arena, refusal.message, by=None)
        return
    material = any(difference.material for difference in differences(arena.terms, terms))
    behind = arena.seats.exclude(role=AUDIENCE).exclude(accepted_version=arena.pending_version)
    seats = behind.select_related("holder")
    if material and any(seat.must_accept(arena.pending_version) for seat in seats):
        return
    before = arena.procedure
    arena.adopt(terms)
    arena.version, arena.pending_version = arena.pending_version, None
    if material:
        arena.overridden = []
    arena.save()
    record(arena, facts.InForce(arena.version), by=None)
    if stage := arena.stages.filter(closed_at=None).first():
        more = terms.procedure.phase(stage.phase).minutes - before.phase(stage.phase).minutes
        extend(arena, stage, stage.due_at + timedelta(minutes=more), "By amendment.", by=None)
    cases.suggest(arena)
    reactions.tell(arena, reactions.PublicViewChanged())


def drop(arena: Arena, reason: str, *, by: User | None) -> None:
    assert arena.pending_version is not None
    record(arena, facts.Dropped(reason, arena.pending_version), by=by)
    arena.pending_version = None
    arena.save(update_fields=["pending_version"])


def why_too_late(arena: Arena, terms: Terms) -> Refusal | None:
    """An amendment never changes what an answer that is already in was about."""
    old, new = arena.procedure, terms.procedure
    if arena.is_over or arena.decided_at:
        return Refusal("too-late", "The proceedings ended first.")
    if arena.audience == Arena.Audience.LAB and terms.lab != arena.terms.lab:
        message = "It is a lab’s work, and leaves the lab only when the lab publishes it."
        return Refusal("lab", message, {"audience": message})
    seated = arena.seats.exclude(state=Seat.State.ENDED).filter(holder__provider__gt="")
    if arena.terms.providers and seated.exclude(holder__provider__in=terms.providers).exists():
        return Refusal("too-late", "An agent of that provider is seated. Swap it out first.")
    for seat in arena.seats.exclude(state=Seat.State.ENDED).filter(holder__owner__isnull=False):
        if barred := terms.why_no_agent(new.role(seat.role)):
            return Refusal("too-late", barred)
    if arena.status == Arena.Status.GATHERING:
        return None
    if new.settings != old.settings or terms.links != arena.terms.links:
        return Refusal("too-late", "Once it has opened, the settings of its rule are fixed.")
    fixed = [(one.listed_items, one.picked, one.is_casual) for one in (terms, arena.terms)]
    if fixed[0] != fixed[1]:
        return Refusal(
            "too-late", "Once it has opened, its items and whether it has stakes are fixed."
        )
    scored = [phase.key for phase in old.phases if any(f.type == "rubric" for f in phase.fields)]
    judged_on = (new.rubric, terms.question) != (old.rubric, arena.question)
    if judged_on and arena.contributions.filter(stage__phase__in=scored).exists():
        return Refusal("too-late", "Scores have been given, so the question and rubric are fixed.")
    if arena.stages.filter(round__gt=new.most_rounds).exists():
        return Refusal("too-late", f"It is already past that {old.words.round}.")
    if terms.is_high_stakes and not arena.terms.is_high_stakes:
        return Refusal("too-late", "Its seats were not checked for high stakes before it opened.")
    if terms.stakes.irreversible and not terms.appeal_hours:
        return Refusal("too-late", "Irreversible stakes need time for an appeal.")
    return None
