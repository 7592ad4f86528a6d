"""Where skills plug in, and what follows when something happens in a benchmark or a review."""

from arena.agents.actions import ON_AGENTS_CHANGED
from arena.agents.conversation import MORE_INSTRUCTIONS
from arena.base.after_migrate import AFTER_MIGRATE
from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.browse.queries.search import SEARCH_SECTIONS
from arena.browse.queries.sections import SIGNS_OF_USE
from arena.engine import Arena, facts, hooks, reactions
from arena.people.models import User
from arena.people.views.profiles import PROFILE_PANELS
from arena.reading import counts
from arena.records.database import VERIFY_CHECKS
from arena.web.views.viewer_regions import ARENA_PANELS
from benchmarks.skills import audit, scripted, senate, worker  # noqa: F401
from benchmarks.skills.actions import credit, dispatch, gold, juries, loading, reviews, screening
from benchmarks.skills.models import Benchmark, Checkpoint, GoldSet, Skill
from benchmarks.skills.queries import evidence, personal_data, skills
from benchmarks.skills.rules import Credit, Signable
from benchmarks.skills.views import benchmarks, dividends
from governance.queries.personal_data import PERSONAL_DATA

hooks.AWAITED_WORK.add(
    hooks.AwaitedWork(evidence.is_ready, list, lambda: None, scripted.rehearse), "attempts"
)
hooks.RULE_MEASUREMENTS.add(evidence.counts, "attempts")
hooks.RULE_MEASUREMENTS.add(evidence.as_settled, "reuse")
ARENA_PANELS.add(benchmarks.arena_panel)
PROFILE_PANELS.add(dividends.profile_panel)
SEARCH_SECTIONS.add(skills.find)
SIGNS_OF_USE.add(lambda: Skill.objects.filter(is_shipped=False), "skills")
counts.follow_new(Skill)
PERSONAL_DATA.add(personal_data.held)
VERIFY_CHECKS.add(audit.findings)
MORE_INSTRUCTIONS.add(loading.load)
AFTER_MIGRATE.add(loading.install)
ON_AGENTS_CHANGED.add(loading.follow_agents)
PERIODIC_JOBS.add(PeriodicJob(dispatch.start_the_next, every_seconds=600))
PERIODIC_JOBS.add(PeriodicJob(worker.dispatch_due_benchmarks, slow=True))
PERIODIC_JOBS.add(PeriodicJob(worker.run_credit_cycles, every_seconds=30))


def _patched_in(arena: Arena) -> Benchmark | None:
    is_review = arena.procedure.phases[0].creates == "version"
    return Benchmark.objects.filter(patch_review=arena).first() if is_review else None


def _approved_in(arena: Arena) -> GoldSet | None:
    is_held = arena.terms.stakes.requires_senate
    return GoldSet.objects.filter(review=arena).first() if is_held else None


def _concerns_tasks(arena: Arena) -> bool:
    return bool(arena.procedure.rule_of(Signable) or _approved_in(arena) or _patched_in(arena))


@reactions.on(facts.Tallied)
def tallied(arena: Arena, fact: facts.Tallied, by: User | None) -> None:
    if fact.result != arena.procedure.outcome[0] or not (benchmark := evidence.benchmark_of(arena)):
        return
    figures = evidence.signed_figures(arena)
    assert figures is not None
    if benchmark.pk == arena.pk:
        credit.settle(benchmark, figures)
    else:
        credit.revise(Checkpoint.objects.get(arena=arena), figures)


@reactions.on(facts.Decided, facts.Withdrawn)
def ended(arena: Arena, fact: facts.Fact, by: User | None) -> None:
    if arena.procedure.rule_of(Credit):
        dispatch.close(arena)


@reactions.on(reactions.Contributed)
def contributed(arena: Arena, news: reactions.Contributed, by: User | None) -> None:
    answer = news.contribution
    if _concerns_tasks(arena):
        fields = arena.procedure.phase(answer.stage.phase).fields
        written = "\n".join(field.writing(answer.values.get(field.key)) for field in fields)
        screening.refuse_quotation(answer.author, written.strip())


@reactions.on(facts.Commented, facts.CommentedPrivately)
def commented(arena: Arena, fact: facts.Commented, by: User | None) -> None:
    if by and _concerns_tasks(arena):
        if benchmark := evidence.benchmark_of(arena):
            screening.refuse_owner(benchmark, by)
        screening.refuse_quotation(by, arena.comments.latest("pk").text)


@reactions.on(reactions.Unseated)
def unseated(arena: Arena, news: reactions.Unseated, by: User | None) -> None:
    if not arena.is_over and (benchmark := evidence.benchmark_of(arena)):
        juries.refill(benchmark, arena, news.roles)


@reactions.on(facts.Accepted)
def accepted(arena: Arena, fact: facts.Accepted, by: User | None) -> None:
    if by and (benchmark := _patched_in(arena)):
        reviews.took_a_seat(benchmark, arena, fact.role, by)


@reactions.on(facts.Final, facts.Held, facts.HoldReleased, facts.Voided, facts.Withdrawn)
def reviewed(arena: Arena, fact: facts.Fact, by: User | None) -> None:
    if found := _approved_in(arena):
        gold.follow_review(found, arena)
    if benchmark := _patched_in(arena):
        reviews.offer_patch(benchmark)
