"""Proposals that say something, or change a rule."""

from typing import Annotated, Any

from pydantic import Field, StringConstraints

from arena.base.refusals import Invalid, Refusal
from arena.base.text import listing
from arena.engine import Arena, installed, spec
from arena.people.actions import system_account
from arena.setup.actions import mechanisms
from governance.actions import gates
from governance.actions.journal import Mandate, minute
from governance.checks import CHECKS, OPENING, TRANSITIONS
from governance.effects.base import (
    PROPOSAL_KINDS,
    Choices,
    Id,
    Namer,
    ProposalEffect,
    arena_numbered,
    proposal_of,
)
from governance.models import Gate

GateName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9-]*$", max_length=40)]


@PROPOSAL_KINDS.add
class Resolution(ProposalEffect):
    key, label, takes_options = "resolution", "A plain resolution", True

    def describe(self, name: Namer) -> str:
        return "It states the Senate’s view, and changes nothing by itself."


class RuleChange(ProposalEffect):
    @property
    def needs_supermajority(self) -> bool:
        return True


@PROPOSAL_KINDS.add
class ChangePolicy(RuleChange):
    key, label, drawn_up_at = "policy", "Change a policy", "/policies/"

    name: str
    values: dict[str, Any] = Field(min_length=1)

    def check(self) -> None:
        if self.name not in spec.POLICIES:
            raise Invalid("name", f"Choose {listing(spec.POLICIES, 'or')}.")
        mechanisms.policy_changes(self.name, self.values)

    def describe(self, name: Namer) -> str:
        kind = spec.POLICIES[self.name]
        changes = (
            f"“{kind.model_fields[key].title}” becomes {'none' if value is None else value}"
            for key, value in self.values.items()
        )
        return f"In the policy on {kind.label.lower()}, {listing(changes)}."

    def apply(self, mandate: Mandate) -> None:
        mechanisms.change_policy(self.name, self.values, by=system_account())
        minute(self.describe(str), mandate)


@PROPOSAL_KINDS.add
class AdoptMechanism(RuleChange):
    key, label, drawn_up_at = "mechanism", "Adopt a mechanism", "/mechanisms/"

    source: str

    def check(self) -> None:
        mechanisms.checked_source(self.source)

    def describe(self, name: Namer) -> str:
        return f"The mechanism “{spec.parse(self.source).label}” is installed, for new proposals."

    def attachment(self) -> str:
        return self.source

    def apply(self, mandate: Mandate) -> None:
        made = mechanisms.install(mechanisms.checked_source(self.source), by=system_account())
        minute(f"Version {made.version} of “{made.procedure.label}” was adopted.", mandate)


def _mechanisms() -> dict[str, str]:
    return {"": "Every mechanism", **{m.slug: m.procedure.label for m in installed.startable()}}


@PROPOSAL_KINDS.add
class DefineGate(RuleChange):
    key, label, drawn_up_at = "gate", "Define a gate", "/senate/gates/"

    name: GateName = Field(title="Name", description="Small letters, digits and hyphens.")
    transition: Annotated[str, Choices(lambda: TRANSITIONS)] = Field(title="It stands before")
    mechanism: Annotated[str, Choices(_mechanisms)] = Field(default="", title="In")
    checks: dict[str, int] = {}

    def check(self) -> None:
        if self.transition not in TRANSITIONS:
            raise Invalid("transition", f"Choose {listing(TRANSITIONS, 'or')}.")
        if self.mechanism not in _mechanisms():
            raise Invalid("mechanism", "There is no such mechanism.")
        if not self.checks and not Gate.objects.filter(name=self.name).exists():
            raise Invalid("checks", "Give a new gate at least one check.")
        for key, least in self.checks.items():
            if key not in CHECKS:
                raise Invalid("checks", f"A check is one of {listing(CHECKS, 'or')}.")
            check, lowest = CHECKS[key], 0 if CHECKS[key].is_a_ceiling else 1
            if not lowest <= least <= check.most:
                raise Invalid(key, f"{check.label}: give from {lowest} to {check.most}.")
            if CHECKS[key].needs_outcome and self.transition == OPENING:
                raise Invalid(key, f"{CHECKS[key].label}: nothing has one before it opens.")

    def describe(self, name: Namer) -> str:
        if not self.checks:
            return f"The gate “{self.name}” is retired."
        where = _mechanisms().get(self.mechanism, self.mechanism).lower()
        needs = "; ".join(
            f"{CHECKS[key].label.lower()}: {CHECKS[key].bound} {n}"
            for key, n in self.checks.items()
        )
        step = TRANSITIONS[self.transition].lower()
        return f"The gate “{self.name}” stands before {step} ({where}). It asks for {needs}."

    def apply(self, mandate: Mandate) -> None:
        gates.define(self.name, self.transition, self.mechanism, self.checks, mandate)


@PROPOSAL_KINDS.add
class WaiveGate(RuleChange):
    key, label = "waiver", "Waive a gate"

    name: Annotated[GateName, Choices(lambda: {g.name: g.name for g in Gate.objects.all()})] = (
        Field(title="Gate")
    )
    arena: Id = Field(title="For the proceedings numbered")

    @property
    def about(self) -> Arena:
        return arena_numbered(self.arena)

    def check(self) -> None:
        if not Gate.objects.filter(name=self.name).exists():
            raise Invalid("name", "There is no such gate.")
        if self.about.waivers.filter(name=self.name).exists():
            raise Refusal("moved-on", "That gate has already been waived there.")

    def describe(self, name: Namer) -> str:
        return f"The gate “{self.name}” is waived for proceedings {self.arena}."

    def apply(self, mandate: Mandate) -> None:
        gates.waive(self.name, self.about, proposal_of(mandate))
