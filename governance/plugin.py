"""Where the Senate plugs in, and what it does when something happens in an arena."""

from arena.base.after_migrate import AFTER_MIGRATE
from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.browse.queries.search import SEARCH_SECTIONS
from arena.browse.queries.sections import SIGNS_OF_USE
from arena.browse.queries.titles import ABOUT_ANOTHER
from arena.engine import Access, Arena, Hold, Item, convening, facts, hooks, reactions, subjects
from arena.experiments.actions.announcing import ON_RESULT
from arena.experiments.views.pages import EXPERIMENT_PANELS
from arena.knowledge.actions.hypotheses import BEFORE_PROMOTION
from arena.knowledge.news import HYPOTHESIS_WORK
from arena.knowledge.views.hypotheses import HYPOTHESIS_LINKS
from arena.ledger import books
from arena.people.models import User
from arena.reading import counts
from arena.reading.vacancies import VACANCIES
from arena.reading.waiting import DUTIES
from arena.records.database import VERIFY_CHECKS
from arena.setup.actions.mechanisms import CHANGE_REFERRALS
from arena.web.views.drawing import SHARED_REGIONS
from arena.web.views.viewer_regions import ARENA_PANELS, VIEWER_REGIONS
from governance import access as policy
from governance.actions import (
    appeal_panels,
    appeals,
    debts,
    escalation,
    gates,
    journal,
    priorities,
    proposals,
    sittings,
    treasury,
)
from governance.models import Appeal, Erasure, Payout, Proposal, Report, Term
from governance.queries.duties import duties, no_steward
from governance.queries.matters import about_another
from governance.queries.priorities import work_on
from governance.queries.search import find_proposals
from governance.views.knowledge import offers
from governance.views.panels import arena_panel, sides_region, voting_region
from governance.views.priorities import experiment_panels

AFTER_MIGRATE.add(gates.install_first_gates)
hooks.BEFORE_OPENING.add(gates.before_opening)
BEFORE_PROMOTION.add(gates.before_promotion)
HYPOTHESIS_LINKS.add(offers)
HYPOTHESIS_WORK.add(work_on)
EXPERIMENT_PANELS.add(experiment_panels)
ON_RESULT.add(priorities.close_on_result)
# The one that a bounty is for. It is chosen from the list of priorities.
subjects.SUBJECT_KINDS.add(subjects.SubjectKind("", "", lambda *_: [], is_copied=False), "priority")
CHANGE_REFERRALS.add(proposals.refer)
VERIFY_CHECKS.add(books.findings)
VERIFY_CHECKS.add(journal.findings)
DUTIES.add(duties)
counts.follow(Appeal, Erasure, Payout, Proposal, Report)
SIGNS_OF_USE.add(Term.objects.all, "senate")
counts.follow_new(Term)
VACANCIES.add(no_steward)
SEARCH_SECTIONS.add(find_proposals)
ARENA_PANELS.add(arena_panel)
SHARED_REGIONS.add(sides_region)
VIEWER_REGIONS.add(voting_region)
ABOUT_ANOTHER.add(about_another)
PERIODIC_JOBS.add(PeriodicJob(proposals.move_proposals_on, every_seconds=5))
PERIODIC_JOBS.add(PeriodicJob(appeals.move_appeals_on, every_seconds=5))
PERIODIC_JOBS.add(PeriodicJob(debts.collect_debts))


@reactions.on(facts.Proposed)
def proposed(arena: Arena, fact: facts.Proposed, by: User | None) -> None:
    if arena.procedure.outcome_rules[0].names_payees:
        priorities.follow_bounty(arena, arena.versions.get(number=fact.version))


@reactions.on(facts.Decided)
def decided(arena: Arena, fact: facts.Decided, by: User | None) -> None:
    if proposal := Proposal.objects.filter(arena=arena).first():
        sittings.conclude(proposal, arena)
    elif appeal := Appeal.objects.filter(arena=arena).first():
        appeals.conclude(appeal, arena)
    else:
        if not arena.outcomes.latest("pk").on_appeal:
            escalation.drop_pending(arena, "A new outcome has superseded that one.")
            escalation.escalate(arena)
            gates.review_outcome(arena)
        treasury.follow_outcome(arena)


@reactions.on(reactions.Contributed)
def voted(arena: Arena, news: reactions.Contributed, by: User | None) -> None:
    if arena.parent_url and news.contribution.role == sittings.SENATOR:
        Access.require(policy.why_not_vote(news.contribution.author, arena))


@reactions.on(reactions.CreditEarned)
def credited(arena: Arena, news: reactions.CreditEarned, by: User | None) -> None:
    treasury.cancel_proposed(arena, "The credit was worked out again.")
    treasury.propose_payout(arena, news.shares, unnamed=news.unnamed)


@reactions.on(facts.Final)
def final(arena: Arena, fact: facts.Final, by: User | None) -> None:
    escalation.settle_referral(arena)


@reactions.on(facts.Held)
def held(arena: Arena, fact: facts.Held, by: User | None) -> None:
    if fact.hold == Hold.Kind.SENATE:
        escalation.escalate(arena)


@reactions.on(facts.Voided)
def voided(arena: Arena, fact: facts.Voided, by: User | None) -> None:
    escalation.drop_pending(arena, "That outcome is void.")
    treasury.undo(arena, "The outcome is void.")


@reactions.on(reactions.Reopened)
def reopened(arena: Arena, news: reactions.Reopened, by: User | None) -> None:
    escalation.drop_pending(arena, "That outcome is being judged again.")
    treasury.undo(arena, "It is being judged again.")


@reactions.on(facts.StageOpened)
def opened(arena: Arena, fact: facts.StageOpened, by: User | None) -> None:
    is_vote = arena.has_own_ballot(fact.phase)
    if (
        is_vote
        and not arena.decided_at
        and (proposal := Proposal.objects.filter(arena=arena).first())
    ):
        sittings.freeze_roll(proposal, arena)


@reactions.on(facts.ItemRuled)
def amendment_adopted(arena: Arena, fact: facts.ItemRuled, by: User | None) -> None:
    """The text refers to it, and does not repeat it, so that it can still be withheld or erased."""
    proposal = Proposal.objects.filter(arena=arena).first()
    if proposal and fact.state == Item.State.ADMITTED:
        moved = arena.items.get(number=fact.item).contribution
        link = f"[{fact.name}]({arena.get_absolute_url()}#c-{moved and moved.key})"
        proposal.text = f"{proposal.text}\n\nAs amended by {link}.".strip()
        proposal.save(update_fields=["text"])
        convening.reword(arena, f"{fact.name} was adopted.", by=None, **sittings.wording(proposal))


@reactions.on(facts.Recused)
def recused(arena: Arena, fact: facts.Recused, by: User | None) -> None:
    if appeal := Appeal.objects.filter(arena=arena).first():
        appeal_panels.replace_panellist(appeal, arena, fact.person)
