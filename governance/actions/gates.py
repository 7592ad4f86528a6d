"""Defining, running and waiving gates."""

from fractions import Fraction

from arena.base.refusals import Invalid, Refusal
from arena.base.text import listing
from arena.engine import Arena, Hold, acting, results, ruling_on
from arena.knowledge.models import Tier
from arena.methods.averages import trimmed
from arena.people.models import User
from governance.actions.journal import Mandate, lock_journal, minute
from governance.checks import CHECKS, FIRST_GATES, OPENING, OUTCOME, TRANSITIONS
from governance.models import Gate, GateRun, Proposal
from governance.queries.gates import gates_on


def define(
    name: str, transition: str, mechanism: str, least: dict[str, int], mandate: Mandate
) -> Gate:
    lock_journal()
    version = Gate.objects.filter(name=name).count() + 1
    minute(f"Version {version} of the gate “{name}” was defined.", mandate)
    gate = Gate.objects.create(
        name=name, version=version, transition=transition, mechanism=mechanism, checks=least
    )
    held = Hold.objects.filter(
        kind=Hold.Kind.GATE, released_at=None, arena__status=Arena.Status.DECIDED
    )
    for hold in held.select_related("arena") if version > 1 else []:
        with ruling_on(hold.arena) as arena:
            review_outcome(arena)
    return gate


def waive(name: str, arena: Arena, proposal: Proposal) -> None:
    with ruling_on(arena) as locked:
        locked.waivers.create(name=name, proposal=proposal)
        if locked.status == Arena.Status.DECIDED and _held(locked):
            review_outcome(locked)


def run(arena: Arena, transition: str, *, by: User | None = None, keep: bool = True) -> list[str]:
    """What is missing. The Senate's own votes pass no gate, or one could keep it from acting."""
    exempt = arena.procedure.convened and transition in (OPENING, OUTCOME)
    blocking = []
    for gate in [] if exempt else gates_on(arena, transition):
        missing = [
            words for key, least in gate.checks.items() if (words := _lack(arena, key, least))
        ]
        waived = bool(missing) and arena.waivers.filter(name=gate.name).exists()
        if keep:
            GateRun.objects.create(gate=gate, arena=arena, by=by, missing=missing, waived=waived)
        if missing and not waived:
            blocking.append(f"The gate “{gate.name}” is not passed. {' '.join(missing)}")
    return blocking


def before_promotion(arena: Arena, tier: Tier, run_by: User | None) -> list[str]:
    return run(arena, str(tier.label), by=run_by)


def install_first_gates() -> None:
    for name, checks in FIRST_GATES.items():
        Gate.objects.get_or_create(
            name=name, version=1, defaults={"transition": name, "checks": checks}
        )


def before_opening(arena: Arena, run_by: User | None) -> list[str]:
    return run(arena, OPENING, by=run_by, keep=run_by is not None)


def review_outcome(arena: Arena, by: User | None = None) -> list[str]:
    """Hold the outcome for as long as a gate fails. The caller holds the arena's lock."""
    missing, held = run(arena, OUTCOME, by=by), _held(arena)
    if held and held.reason != " ".join(missing):
        results.release(arena, held, "The gates were run again.", by=None)
    if missing and not _held(arena):
        results.hold(arena, Hold.Kind.GATE, " ".join(missing))
    return missing


def enforce(*, actor: User, arena: Arena, transition: str) -> list[str]:
    """Run a step's gates now. It never reopens an outcome that has become final."""
    with acting(actor, arena) as access:
        access.require(access.permissions.why_not_write())
        if transition not in TRANSITIONS:
            raise Invalid("transition", f"Choose {listing(TRANSITIONS, 'or')}.")
        if (
            not (access.member.manages or access.member.is_officer)
            or not access.visibility.sees_outcome
        ):
            raise Refusal("not-presiding", "Only its own officers can run its gates.")
        if transition != OPENING and access.arena.status != Arena.Status.DECIDED:
            raise Refusal("not-decided", "That step needs a standing outcome.")
        outcome = access.state.outcome
        if transition == OUTCOME and outcome and outcome.state == outcome.State.PROVISIONAL:
            return review_outcome(access.arena, actor)
        return run(access.arena, transition, by=actor)


def _held(arena: Arena) -> Hold | None:
    return arena.holds.filter(kind=Hold.Kind.GATE, released_at=None).first()


def _lack(arena: Arena, key: str, bound: int) -> str | None:
    if key not in CHECKS:
        return f"The check “{key}” is no longer installed."
    check = CHECKS[key]
    found = check.measure(arena)
    if found is not None and (found <= bound if check.is_a_ceiling else found >= bound):
        return None
    has = "none" if found is None else trimmed(Fraction(found), 2)
    wanted = f"{'may have' if check.is_a_ceiling else 'needs'} {bound}"
    return f"{check.label}: it has {has}, and {wanted}. {check.explain(arena)}".strip()
