"""Planning an experiment, changing the plan, and starting or dropping it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from django.db import transaction

from arena.base import clock, text
from arena.base.digests import random_key
from arena.base.refusals import Invalid, Refusal, or_not_found
from arena.engine import Access, Arena, models, outcomes
from arena.experiments import access as policy
from arena.experiments.actions.announcing import announce
from arena.experiments.models import WITH_ITS_ARENA, Experiment
from arena.experiments.queries.origins import ExperimentOrigin, key_of, resolved
from arena.knowledge.actions import sharing
from arena.knowledge.actions.hypotheses import FOLLOW_UPS
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.access import in_good_standing
from arena.people.models import User

MOST_TITLE, MOST_DESIGN, MOST_POSITIVE = 300, 20_000, 1_000
MOST_COST, MOST_WEEKS = 10**11, 2_600
DESIGN = ("title", "design", "positive", "favours")


@dataclass(frozen=True)
class Plan:
    title: str
    design: str
    positive: str
    audience: str
    favours: bool = True
    cost: Decimal | None = None
    currency: str = ""
    weeks: int | None = None


def propose(
    *, actor: User, origin: ExperimentOrigin, plan: Plan, request_key: str = ""
) -> Experiment:
    """Its planner owns it. Planning one from an arena does that arena's task, to validate."""
    made = _create(actor, origin, plan, text.one_line(request_key)[:100] or random_key())
    if made.arena:
        _finish_task(actor, made.arena)
    return made


@transaction.atomic
def _create(actor: User, origin: ExperimentOrigin, plan: Plan, key: str) -> Experiment:
    User.objects.select_for_update(no_key=True).get(pk=in_good_standing(actor).pk)
    if made := actor.experiments.filter(request_key=key).first():
        return made
    found = resolved(actor, origin)
    if not (found.question or found.crux):
        raise Invalid("hypothesis", "Choose the question or the crux that it would settle.")
    row = Experiment(
        owner=actor,
        request_key=key,
        hypothesis_id=found.question.id if found.question else None,
        crux_id=found.crux.id if found.crux else None,
        arena=found.arena,
        suggestion=found.suggestion and key_of(found.suggestion),
    )
    _write(actor, row, plan)
    return row


def _finish_task(actor: User, arena: Arena) -> None:
    """Its report does not name the experiment, which fewer people may be able to see."""
    tasks = arena.actions.filter(kind=models.Action.Kind.TASK, done_at=None, lapsed_at=None)
    for task in tasks.filter(title__startswith=f"{FOLLOW_UPS['validate'].title}: "):
        with suppress(Refusal):  # It is someone else's to close.
            report = "An experiment has been planned."
            outcomes.complete_action(actor=actor, arena=arena, action=task.key, report=report)


@transaction.atomic
def revise(*, actor: User, experiment: int, plan: Plan) -> Experiment:
    """Commitments are to one design, so a new one ends them. Once it runs, the design is fixed."""
    row = locked(actor, experiment)
    Access.require(policy.why_not_manage(actor, row))
    before, audience = {name: getattr(row, name) for name in DESIGN}, row.audience_key
    _write(actor, row, plan)
    if changed := [name for name in DESIGN if before[name] != getattr(row, name)]:
        if row.state != Experiment.State.PLANNED:
            raise Invalid(changed[0], f"It is {row.state}, so its design can no longer change.")
        row.earlier_designs.append({**before, "until": clock.now().isoformat()})
        row.save(update_fields=["earlier_designs"])
        tell(row, committed(row, but=actor), "The design has changed, so commit yourself again")
        row.commitments.filter(replaced_at=None).update(replaced_at=clock.now())
    may_be_news = audience not in (row.audience_key, "members", "public")
    if may_be_news and row.state == Experiment.State.REPORTED:
        announce(row)
    return row


@transaction.atomic
def hand_over(*, actor: User, experiment: int, owner: User) -> None:
    row = locked(actor, experiment)
    Access.require(policy.why_not_manage(actor, row))
    if not owner.is_active or owner.guest_of or not policy.sees(row.pk, owner):
        raise Invalid("owner", f"{owner} cannot see it. Change who can see it first.")
    row.owner, row.request_key = owner, random_key()
    row.save(update_fields=["owner", "request_key"])
    tell(row, [owner] * (owner != actor), "An experiment has been handed to you")


@transaction.atomic
def start(*, actor: User, experiment: int) -> None:
    """That fixes its design, and closes commitments."""
    row = locked(actor, experiment)
    Access.require(policy.why_not_start(actor, row))
    row.state, row.started_at = Experiment.State.RUNNING, clock.now()
    row.save(update_fields=["state", "started_at"])


@transaction.atomic
def drop(*, actor: User, experiment: int, reason: str) -> None:
    """It stays on the brief, so that an unwelcome result cannot vanish without a trace."""
    row = locked(actor, experiment)
    Access.require(policy.why_not_drop(actor, row))
    row.why_dropped = text.reason_given(reason, missing="Say why it is dropped.")
    row.state, row.dropped_at = Experiment.State.DROPPED, clock.now()
    row.save(update_fields=["state", "dropped_at", "why_dropped"])
    tell(row, committed(row, but=actor), "An experiment that you committed on was dropped")


@transaction.atomic
def withhold(*, actor: User, experiment: int, reason: str) -> None:
    sharing.withhold(actor, locked(actor, experiment), reason)


def locked(actor: User, experiment: int) -> Experiment:
    Experiment.objects.select_for_update(no_key=True).filter(pk=experiment).first()
    visible = policy.visible_experiments(in_good_standing(actor))
    return or_not_found(visible.filter(pk=experiment).first())


def committed(row: Experiment, but: User | None = None) -> list[User]:
    standing = row.commitments.filter(replaced_at=None).select_related("person")
    return [one.person for one in standing if one.person != but]


def tell(row: Experiment, people: Iterable[User], words: str) -> None:
    seeing = [person for person in people if policy.sees(row.pk, person)]
    said = f"{words}. It is “{text.shorten(row.title, 120)}”"
    notify(seeing, None, Notice.Kind.FOLLOWED, said, path=row.get_absolute_url(), lab=row.lab_id)


def _write(actor: User, row: Experiment, plan: Plan) -> None:
    title = text.one_line(plan.title)
    row.title = text.checked(title, field="title", most=MOST_TITLE, missing="Name it.")
    row.design = text.checked(
        plan.design, field="design", most=MOST_DESIGN, missing="Say what would be done."
    )
    row.positive = text.checked(
        text.one_line(plan.positive),
        field="positive",
        most=MOST_POSITIVE,
        missing="Say what would count as a positive result.",
    )
    row.favours, row.weeks = plan.favours, plan.weeks
    if plan.weeks is not None and not 1 <= plan.weeks <= MOST_WEEKS:
        raise Invalid("weeks", f"Give from 1 to {MOST_WEEKS:,} weeks.")
    row.cost, row.currency = _price(plan)
    if plan.audience == WITH_ITS_ARENA and WITH_ITS_ARENA in policy.audiences(actor, row.arena):
        sharing.set_audience(actor, row, "private")
        row.audience = WITH_ITS_ARENA
    else:
        sharing.set_audience(actor, row, plan.audience)
    row.save()
    sharing.look_up_sources(row.design, actor)


def _price(plan: Plan) -> tuple[Decimal | None, str]:
    if plan.cost is None:
        return None, ""
    if not (plan.cost.is_finite() and 0 <= plan.cost <= MOST_COST):
        raise Invalid("cost", f"Give a cost from 0 to {MOST_COST:,}.")
    if not re.fullmatch("[A-Z]{3}", currency := plan.currency.strip().upper()):
        raise Invalid("currency", "Give the currency’s three letters, such as USD, EUR or GBP.")
    return round(plan.cost, 2), currency
