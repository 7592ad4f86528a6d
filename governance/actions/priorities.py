"""The Senate's list of experiments: a place on it, a bounty for one, and its end."""

from django.db import transaction

from arena.base import clock
from arena.base.refusals import Invalid, or_not_found
from arena.base.text import count, reason_given
from arena.engine import Access, Arena, models, subjects
from arena.experiments.models import Experiment
from arena.knowledge.models import Inquiry
from arena.people.models import User
from governance import access as policy
from governance.actions.journal import Mandate, lock_journal, minute
from governance.models import Priority, Proposal
from governance.queries import backlog


def adopt(proposal: Proposal, experiment: int, budget: int, place: int) -> None:
    """It replaces the same experiment's entry, and any from the backlog on its question."""
    lock_journal()
    still_open = Priority.objects.filter(closed_at=None)
    ranked = list(still_open.exclude(experiment=None).order_by("position"))
    earlier = next((one for one in ranked if one.experiment_id == experiment), None)
    bounty = earlier.live_bounty if earlier else None
    if bounty and budget < (promised := bounty.terms.stakes.payout_tokens):
        raise Invalid("budget", f"Its bounty already offers {count(promised, 'token')}.")
    made = Priority.objects.create(
        proposal=proposal,
        text=proposal.title,
        experiment_id=experiment,
        budget=budget,
        bounty=bounty,
    )
    at = place - 1 if place else ranked.index(earlier) if earlier else len(ranked)
    ranked = [one for one in ranked if one != earlier]
    ranked.insert(at, made)
    for position, one in enumerate(ranked, 1):
        one.position = position
    Priority.objects.bulk_update(ranked, ["position"])
    question = Experiment.objects.filter(pk=experiment).values("hypothesis")
    debates = list(Inquiry.objects.filter(hypothesis__in=question).values_list("arena", flat=True))
    asked = still_open.filter(proposal__kind=backlog.KIND, proposal__effect__arena__in=debates)
    replaced = asked | still_open.filter(experiment=experiment).exclude(pk=made.pk)
    why = f"Proposal {proposal.pk} took its place."
    replaced.update(closed_at=clock.now(), why_closed=why, bounty=None)


@transaction.atomic
def close(*, actor: User, priority: int, reason: str) -> None:
    """Its bounty, if it has one, goes on under its own terms."""
    lock_journal()
    row = or_not_found(policy.visible_priorities(actor).filter(pk=priority).first())
    Access.require(policy.why_not_close(actor, row))
    row.why_closed = reason_given(reason, missing="Say why it is closed.")
    row.closed_at = clock.now()
    row.save(update_fields=["closed_at", "why_closed"])
    # Every member reads the journal.
    shown = "" if row.proposal.audience in Arena.PRIVATE else row.why_closed
    minute(f"The priority of proposal {row.proposal_id} was closed.", Mandate(shown, actor))


def close_on_result(experiment: Experiment) -> None:
    still_open = Priority.objects.filter(experiment=experiment, closed_at=None)
    still_open.update(closed_at=clock.now(), why_closed="Its experiment has a result.")


def follow_bounty(arena: Arena, version: models.Version) -> None:
    """Takes up a bounty that names a priority, and keeps every version of it within the budget."""
    terms = version.terms
    named = subjects.ids_of("priority", terms.subjects) if version.number == 1 else []
    for pk in named[:1]:
        rows = Priority.objects.select_for_update(no_key=True).filter(pk=pk)
        if not (row := rows.first()) or not policy.visible_priorities(version.author).contains(row):
            raise Invalid("subjects", f"There is no priority {pk} that you may see.")
        Access.require(policy.why_not_offer_bounty(version.author, row))
        rows.update(bounty=arena)
    for row in Priority.objects.filter(bounty=arena):
        if terms.stakes.payout_tokens > row.budget:
            budget = count(row.budget, "token")
            raise Invalid("payout_tokens", f"The Senate’s budget for this is {budget}.")
