"""Mechanisms and policies. A change makes a new version, and running arenas keep theirs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from pydantic import ValidationError

from arena.base import text
from arena.base.hooks import Hook
from arena.base.refusals import NotFound, Refusal
from arena.base.strict import invalid
from arena.catalogue.built_in import built_in, built_in_sources
from arena.people.access import administrator
from arena.people.actions import install_usual_groups
from arena.people.models import User
from arena.process.models import Mechanism, Policy
from arena.process.queries.installed import policies
from arena.spec import Procedure, parse
from arena.spec.files import MOST_BYTES
from arena.spec.policies import POLICIES


@dataclass(frozen=True)
class Referred:
    """The change was not made, but proposed, at this address."""

    path: str


# A body above the administrator may take a change over. It is given "policy" or "mechanism".
CHANGE_REFERRALS = Hook[Callable[[User, str, dict[str, Any]], Referred | None]]()


def publish(*, actor: User, source: str) -> Mechanism | Referred:
    source = checked_source(source)
    referred = _refer(actor, "mechanism", {"source": source})
    return referred or install(source, by=administrator(actor))


def checked_source(source: str) -> str:
    if len(source.encode(errors="replace")) > MOST_BYTES:
        raise Refusal("too-big", f"A mechanism file is at most {MOST_BYTES:,} bytes.")
    procedure = parse(text.plain(source))
    shipped = built_in().get(procedure.slug)
    if shipped and shipped.convened and _frame(procedure) != _frame(shipped):
        message = "The Senate runs on this one, so its roles, phases and deciding rule must stay."
        raise Refusal("faulty-mechanism", message)
    return text.plain(source)


def _frame(procedure: Procedure) -> object:
    """Wording and lengths of time may change."""
    phases = [(p.key, p.who, [(f.key, f.type) for f in p.fields]) for p in procedure.phases]
    roles = [(role.key, role.ref, role.seats) for role in procedure.roles]
    rules = [(rule.rule, rule.inputs()) for rule in procedure.outcome_rules]
    blindings = [
        (blinding.key, blinding.blind, blinding.secret) for blinding in procedure.blindings
    ]
    return procedure.convened, phases, roles, rules, blindings


def _refer(actor: User, kind: str, change: dict[str, Any]) -> Referred | None:
    return next(filter(None, (refer(actor, kind, change) for refer in CHANGE_REFERRALS)), None)


@transaction.atomic
def install(source: str, *, by: User | None = None, shipped: bool = False) -> Mechanism:
    """The file gets the next version, unless it says the same as the latest."""
    procedure = parse(source)
    earlier = Mechanism.objects.filter(slug=procedure.slug).order_by("version").last()
    if earlier and not shipped:
        renumbered = procedure.model_copy(update={"version": earlier.version})
        if renumbered.as_json() == earlier.procedure.as_json():
            return earlier
    version = max(procedure.version, earlier.version + 1 if earlier else 1)
    return Mechanism.objects.create(
        slug=procedure.slug,
        version=version,
        rules=procedure.model_copy(update={"version": version}).as_json(),
        source=source,
        shipped_as=procedure.version if shipped else None,
        installed_by=by,
    )


def install_built_in() -> None:
    installed = set(Mechanism.objects.values_list("slug", "shipped_as"))
    for source in built_in_sources():
        procedure = parse(source)
        if (procedure.slug, procedure.version) not in installed:
            install(source, shipped=True)
    install_usual_groups()


@transaction.atomic
def set_policy(*, actor: User, name: str, values: Mapping[str, Any]) -> Referred | None:
    changes = policy_changes(name, values)
    if changes and (referred := _refer(actor, "policy", {"name": name, "values": changes})):
        return referred
    change_policy(name, changes, by=administrator(actor))
    return None


def policy_changes(name: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of these values that are valid, and differ from the policy as it stands."""
    if name not in POLICIES:
        raise NotFound
    current = policies()[name].setting.model_dump(mode="json")
    try:
        setting = POLICIES[name].model_validate({**current, **values})
    except ValidationError as error:
        raise invalid(error) from None
    return {k: value for k, value in setting.model_dump(mode="json").items() if value != current[k]}


def change_policy(name: str, values: Mapping[str, Any], *, by: User) -> None:
    if changes := policy_changes(name, values):
        current = policies()[name]
        stored = current.setting.model_dump(mode="json") | changes
        Policy.objects.create(name=name, version=current.version + 1, values=stored, set_by=by)
