"""The keys of a proposal or an amendment, and how they become the engine's terms."""

import re
from dataclasses import replace
from fractions import Fraction
from math import gcd
from typing import Any

from ninja import Field
from pydantic import ValidationError

from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.text import listing, one_line
from arena.ledger.amounts import MOST_TOKENS
from arena.people.api.operations import In
from arena.process.actions.seating import Occupant
from arena.process.models import Mechanism
from arena.process.queries import installed
from arena.setup.forms.rubric_editor import scale_ends
from arena.spec import AppealTerms, Procedure, Role, RubricSet, Stakes
from arena.spec.phases import MOST_ROUNDS
from arena.spec.roles import JUDGES
from arena.spec.schema import MOST_DIMENSIONS
from arena.spec.terms import LONGEST_APPEAL_HOURS, LabTerms, LinkedSubject
from arena.web.api.occupants import occupant_named

GENERIC_TEMPLATE = "challenge_arena"
TEMPLATE = re.compile(r"process_template:([a-z][a-z0-9_]{0,39})(?:@v([0-9]{1,5}))?")
NO_CONFLICT = re.compile(
    r"(none|no|n/a|no conflicts?( of interest)?)?([ _](declared|known))?\.?", re.I
)


class Assignment(In):
    actor_ref: str = Field(
        description="`user:NAME`, `persona:NAME`, `role:NAME` for its group, `link` or `open`."
    )
    role_ref: str = Field(description="Such as `role:opponent`, or a role's key in the mechanism.")


class JudgeAssignment(Assignment):
    role_ref: str = "role:judge"
    conflict_disclosure: str = Field(default="", description="`none`, or what the conflict is.")
    alternate: bool = False


class RubricIn(In):
    name: str = Field(min_length=1, max_length=120)
    weight: float = Field(gt=0, le=1000, description="Only the ratios matter.")
    scale: str = "0-5"
    lower_is_better: bool = False
    evidence: str = Field(default="", max_length=200, description="What a score must come with.")


class RoundIn(In):
    name: str = Field(description="A phase's key or label.")
    duration_hours: float | None = Field(default=None, ge=5 / 60 - 1e-4, le=90 * 24)
    required_outputs: list[str] = Field(
        default=[], max_length=20, description="Fields to require. A new name adds a text field."
    )


class StakesIn(In):
    payout_tokens: int = Field(default=0, ge=0, le=MOST_TOKENS)
    reputation: bool = False
    requires_senate: bool = False
    sanction: bool = False
    policy_change: bool = False


class AppealIn(In):
    window_hours: int | None = Field(default=None, ge=0, le=LONGEST_APPEAL_HOURS)
    route: str | None = Field(default=None, max_length=120)


class ChangesIn(In):
    question: str | None = None
    audience: str | None = Field(
        default=None, description="`invited`, `lab`, `members` or `public`."
    )
    lab: int | None = Field(default=None, description="With the audience `lab`: one of yours.")
    background: str | None = None
    subject_refs: list[str] | None = None
    links: dict[str, LinkedSubject] = Field(
        default={}, description="By the mechanism's keys: a `ref`, or `why_none`."
    )
    items: list[str] | None = Field(default=None, description="Such as a trial's charges.")
    item_details: list[dict[str, str | int]] | None = Field(
        default=None, description="The columns of each item, such as its `section` or `amount`."
    )
    settings: dict[str, str | int] = Field(
        default={}, description="Of its rules, such as `budget`."
    )
    mechanism_basis: str | list[str] | None = None
    exit_criteria: str | None = None
    outcome_plan: str | None = None
    rubrics: list[RubricIn] | None = Field(default=None, min_length=1, max_length=MOST_DIMENSIONS)
    signal_weight: float | None = Field(default=None, ge=0, le=1000)
    rounds: list[RoundIn] = []
    most_rounds: int | None = Field(default=None, ge=1, le=MOST_ROUNDS)
    providers: list[str] | None = Field(
        default=None, description="Whose agents may be seated later. Those named now are added."
    )
    private_help: bool | None = Field(
        default=None, description="With drafts. By default, only where points get replies."
    )
    may_be_shared: bool | None = Field(
        default=None, description="Whether a link may show its report to outsiders. By default, no."
    )
    stakes: StakesIn | None = None
    appeal_policy: AppealIn | None = None

    def choices(self, procedure: Procedure, appeal: AppealTerms) -> dict[str, Any]:
        """The arguments of `Changes`."""
        same = ("question", "audience", "background", "items", "exit_criteria", "outcome_plan")
        if self.lab is not None and self.audience not in (None, "lab"):
            raise Invalid("lab", "A lab goes with the audience `lab`.")
        basis, policy = self.mechanism_basis, self.appeal_policy
        rounds = {
            _phase(procedure, r.name, f"rounds.{n}.name"): r for n, r in enumerate(self.rounds)
        }
        return {
            **{
                name: getattr(self, name)
                for name in (*same, "most_rounds", "settings", "links", "providers", "private_help")
            },
            **({} if self.lab is None else {"audience": "lab", "lab": LabTerms(id=self.lab)}),
            "may_be_shared": self.may_be_shared,
            "details": self.item_details,
            "subjects": self.subject_refs,
            "basis": "; ".join(basis) if isinstance(basis, list) else basis,
            "stakes": self.stakes and Stakes(**self.stakes.model_dump()),
            "appeal": policy and appeal.model_copy(update=policy.model_dump(exclude_none=True)),
            "rubric": self._rubric(procedure),
            "minutes": {
                k: round(r.duration_hours * 60) for k, r in rounds.items() if r.duration_hours
            },
            "required": {key: given.required_outputs for key, given in rounds.items()},
        }

    def _rubric(self, procedure: Procedure) -> RubricSet | None:
        if self.rubrics is None:
            if self.signal_weight is None or not procedure.rubrics:
                return None
            if not self.signal_weight.is_integer():
                raise Invalid(
                    "signal_weight", "Beside the mechanism's own weights, give a whole number."
                )
            return procedure.rubrics[0].model_copy(
                update={"signal_weight": round(self.signal_weight)}
            )
        *weights, signals = _whole(
            [*(line.weight for line in self.rubrics), self.signal_weight or 0]
        )
        dimensions = []
        for n, (line, weight) in enumerate(zip(self.rubrics, weights, strict=True)):
            low, high = scale_ends(line.scale, f"rubrics.{n}.scale")
            name = one_line(line.name.replace("_", " "))
            dimensions.append(
                {
                    "label": name[:1].upper() + name[1:],
                    "weight": weight,
                    "low": low,
                    "high": high,
                    "lower_is_better": line.lower_is_better,
                    "evidence": one_line(line.evidence),
                }
            )
        try:
            whole = {"label": "The proposer’s", "dimensions": dimensions, "signal_weight": signals}
            return RubricSet.model_validate(whole)
        except ValidationError as error:
            raise Invalid("rubrics", f"{error.errors()[0]['msg']}.") from None


class ProposalIn(ChangesIn):
    mechanism_kind: str | None = Field(default=None, description="A mechanism's slug.")
    template_ref: str | None = Field(default=None, description="As `process_template:SLUG@v1`.")
    clone_of: int | None = Field(default=None, description="An arena whose terms to start from.")
    format: str | None = Field(default=None, description="One of the mechanism's formats.")
    blinding: str | None = Field(default=None, description="One of the mechanism's blindings.")
    role_assignments: list[Assignment] = []
    judges: list[JudgeAssignment] = []
    override: str = Field(default="", description="Why it should go ahead despite any warning.")

    def mechanism(self) -> Mechanism:
        named = TEMPLATE.fullmatch(self.template_ref or f"process_template:{GENERIC_TEMPLATE}")
        if named is None:
            raise Invalid("template_ref", "Give it as process_template:SLUG@v1.")
        generic = named[1] == GENERIC_TEMPLATE
        if generic and named[2] not in (None, "1"):
            raise Invalid("template_ref", f"{GENERIC_TEMPLATE} has only version 1.")
        if not generic and self.mechanism_kind not in (None, named[1]):
            raise Invalid("template_ref", "It names another mechanism than mechanism_kind does.")
        slug = one_line(self.mechanism_kind or "") if generic else named[1]
        try:
            return installed.mechanism(slug, None if generic or not named[2] else int(named[2]))
        except NotFound:
            known = listing((m.slug if generic else m.ref for m in installed.mechanisms()), "or")
            raise Invalid(
                "mechanism_kind" if generic else "template_ref", f"Choose {known}."
            ) from None

    def seats(self, procedure: Procedure) -> tuple[dict[str, list[Occupant]], dict[str, str]]:
        """The occupants of each role, and the key of the request that each role came from."""
        seats: dict[str, list[Occupant]] = {}
        origins = {}
        for key, assignments in (
            ("role_assignments", self.role_assignments),
            ("judges", self.judges),
        ):
            for n, given in enumerate(assignments):
                role = role_named(procedure, given.role_ref, f"{key}.{n}.role_ref")
                who = occupant_named(given.actor_ref, f"{key}.{n}.actor_ref")
                if isinstance(given, JudgeAssignment):
                    if not role.judges:
                        raise Invalid(f"{key}.{n}.role_ref", f"A {role.label} is not a judge.")
                    conflict = conflict_in(given.conflict_disclosure)
                    who = replace(who, alternate=given.alternate, conflict=conflict)
                seats.setdefault(role.key, []).append(who)
                origins[f"seats.{role.key}"] = key if seats[role.key][1:] else f"{key}.{n}"
        return seats, origins


def renamed(refusal: Refusal, origins: dict[str, str]) -> Refusal:
    """The refusal, with its fields under the names that the request gave them."""
    names = {"subjects": "subject_refs", "basis": "mechanism_basis", **origins}
    fields = {names.get(name, name): message for name, message in refusal.fields.items()}
    return Refusal(refusal.code, refusal.message, fields)


def conflict_in(disclosure: str) -> str:
    return "" if NO_CONFLICT.fullmatch(one_line(disclosure)) else disclosure


def role_named(procedure: Procedure, ref: str, field: str) -> Role:
    """Any judge's ref names the mechanism's judges, whether it calls them jurors or reviewers."""
    key = ref.removeprefix("role:").replace("-", "_")
    for matches in (
        lambda role: role.ref == ref,
        lambda role: role.key == key,
        lambda role: role.judges and ref in JUDGES,
    ):
        if found := next(filter(matches, procedure.roles), None):
            return found
    raise Invalid(field, f"This mechanism has {listing(role.ref for role in procedure.roles)}.")


def _phase(procedure: Procedure, name: str, field: str) -> str:
    def plainly(text: str) -> str:
        return re.sub(r"[\W_]", "", text.casefold()).removesuffix("s")

    for phase in procedure.phases:
        if plainly(name) in (plainly(phase.key), plainly(phase.label)):
            return phase.key
    raise Invalid(field, f"Choose {listing((phase.key for phase in procedure.phases), 'or')}.")


def _whole(weights: list[float]) -> list[int]:
    """Whole numbers in the same ratio, to three decimals: 0.35 and 0.65 become 35 and 65."""
    thousandths = [round(Fraction(str(weight)) * 1000) for weight in weights]
    common = max(unit for unit in (1, 10, 1000) if gcd(*thousandths) % unit == 0)
    return [weight // common for weight in thousandths]
