"""The mechanisms and policies that a proposal can start from."""

import re
from dataclasses import dataclass

from django.db.models import TextField
from django.db.models.functions import Cast

from arena.base.refusals import or_not_found
from arena.process.models import Arena, Mechanism, Policy
from arena.spec import AppealTerms, Terms
from arena.spec.policies import POLICIES, PolicyValues
from arena.spec.rules import Rule
from arena.spec.tailoring import formatted


@dataclass(frozen=True)
class PolicyInForce:
    name: str
    version: int
    setting: PolicyValues


def mechanisms() -> list[Mechanism]:
    """The latest version of each, the lightest procedures first."""
    unparsed = Mechanism.objects.defer("rules").annotate(stored_rules=Cast("rules", TextField()))
    latest: dict[str, Mechanism] = {m.slug: m for m in unparsed.order_by("version")}
    return sorted(latest.values(), key=_place)


def _place(mechanism: Mechanism) -> tuple[bool, bool, bool, str]:
    """Among the casual ones, those that take any claim lead, each before its variants."""
    rules = mechanism.procedure
    if rules.casual:
        return False, rules.convened, not rules.hypothesis, mechanism.slug
    return True, rules.convened, False, rules.label


def startable() -> list[Mechanism]:
    return [known for known in mechanisms() if not known.procedure.convened]


def with_rule(kind: type[Rule]) -> Mechanism:
    """What a package convenes. It knows it by its rule, and not by its name."""
    return next(m for m in mechanisms() if m.procedure.convened and m.procedure.rule_of(kind))


def mechanism(slug: str, version: int | None = None) -> Mechanism:
    versions = Mechanism.objects.filter(slug=slug).order_by("version")
    return or_not_found((versions.filter(version=version) if version else versions).last())


def recommended(deciding: str) -> Mechanism:
    """The mechanism whose keywords begin most of these words. With none, the lightest.

    A keyword of several words counts twice.
    """
    words = re.findall(r"\w+", deciding.casefold())

    def fit(candidate: Mechanism) -> int:
        keywords = candidate.procedure.keywords
        phrases = sum(" " in one and f" {one}" in f" {' '.join(words)}" for one in keywords)
        return sum(word.startswith(keywords) for word in words) + 2 * phrases

    return max(startable(), key=fit)


def policies() -> dict[str, PolicyInForce]:
    standing = {name: PolicyInForce(name, 1, kind()) for name, kind in POLICIES.items()}
    for edit in Policy.objects.filter(name__in=POLICIES).order_by("version"):
        setting = POLICIES[edit.name].model_validate(edit.values)
        standing[edit.name] = PolicyInForce(edit.name, edit.version, setting)
    return standing


def starting_terms(chosen: Mechanism, format: str | None = None) -> Terms:
    procedure, standing = chosen.procedure, policies()
    is_open = procedure.casual or any(role.joins_in for role in procedure.roles)
    terms = Terms(
        question="",
        audience=Arena.Audience.MEMBERS.value if is_open else Arena.Audience.INVITED.value,
        procedure=procedure,
        basis=procedure.basis,
        exit_criteria=procedure.exit_criteria,
        outcome_plan=procedure.outcome_plan,
        appeal=AppealTerms(**standing["appeal"].setting.model_dump()),
        **standing["dispute"].setting.model_dump(),
        **standing["budget"].setting.model_dump(),
        policies=tuple(f"{p.setting.label}, version {p.version}" for p in standing.values()),
    )
    return formatted(terms, format)
