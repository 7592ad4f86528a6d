"""Where the AI judges plug in, and what follows when something happens in a scored challenge."""

from arena.base import clock
from arena.base.append_only import updatable
from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.engine import Arena, facts, hooks, reactions, spec
from arena.people.models import User
from arena.reading import counts
from arena.reading.waiting import DUTIES
from arena.records.database import VERIFY_CHECKS
from arena.web.views.blocks import LIVE_BLOCKS
from benchmarks.judges import audit, scripted, worker
from benchmarks.judges.actions import alarms, quarantine, runs
from benchmarks.judges.fields import RefereeRuling, clears
from benchmarks.judges.models import Contest, Incident, Mark, Measurement, Run
from benchmarks.judges.queries import panel, preflight, standings
from benchmarks.judges.queries.standings import current_runs
from benchmarks.judges.rules import AiJudgedRule
from benchmarks.judges.views.runs import live_blocks

SCORING = hooks.AwaitedWork(
    standings.is_done, lambda: panel.panel().providers, scripted.stand_in, scripted.rehearse
)
for rule in ("scored_agents", "scored_bounty"):
    hooks.AWAITED_WORK.add(SCORING, rule)
    hooks.RULE_MEASUREMENTS.add(standings.measured, rule)
hooks.BEFORE_OPENING.add(preflight.before_opening)
hooks.FIELD_STATES.add(standings.scoring_setup, "work")
hooks.FIELD_STATES.add(standings.matters, "ruling")
LIVE_BLOCKS.add(live_blocks)
DUTIES.add(standings.duties)
counts.follow(Incident)
VERIFY_CHECKS.add(audit.findings)
PERIODIC_JOBS.add(PeriodicJob(worker.check_contests, every_seconds=30))
PERIODIC_JOBS.add(PeriodicJob(worker.calibrate_judges, slow=True))
PERIODIC_JOBS.add(PeriodicJob(worker.judge_due_runs, slow=True))


def _is_scoring(arena: Arena, phase: str) -> bool:
    return bool(arena.procedure.phase(phase).waits_for and arena.procedure.rule_of(AiJudgedRule))


@reactions.on(facts.StageOpened)
def opened(arena: Arena, fact: facts.StageOpened, by: User | None) -> None:
    if _is_scoring(arena, fact.phase):
        runs.start(arena)


@reactions.on(facts.StageClosed)
def closed(arena: Arena, fact: facts.StageClosed, by: User | None) -> None:
    if arena.procedure.rule_of(AiJudgedRule) and _is_scoring(
        arena, arena.stages.get(number=fact.stage).phase
    ):
        Run.objects.filter(arena=arena, status__in=Run.AT_REST).update(published=True)


@reactions.on(facts.Decided)
def decided(arena: Arena, fact: facts.Decided, by: User | None) -> None:
    """A run may have been replaced since the scoring closed."""
    if arena.procedure.rule_of(AiJudgedRule) and Contest.objects.filter(arena=arena).update(
        watched=True
    ):
        Run.objects.filter(arena=arena, status__in=Run.AT_REST).update(published=True)


@reactions.on(facts.Reviewed)
def reviewed(arena: Arena, fact: facts.Reviewed, by: User | None) -> None:
    if fact.ruling == "remanded" and arena.procedure.rule_of(AiJudgedRule):
        runs.judge_again(arena, current_runs(arena))


@reactions.on(reactions.Contributed)
def ruled(arena: Arena, news: reactions.Contributed, by: User | None) -> None:
    answer = news.contribution
    fields = arena.procedure.phase(answer.stage.phase).fields
    for ruling in (
        answer.values[field.key] for field in fields if isinstance(field, RefereeRuling)
    ):
        run = current_runs(arena).get(item=ruling["item"])
        run.resolved_at = clock.now()
        run.save(update_fields=["resolved_at"])
        for incident in run.incidents.filter(kind=Incident.Kind.EXPLOIT, closed_at=None):
            if clears(ruling):
                alarms.close(incident, "review", said="The referee found no exploit.")
            else:
                alarms.log(incident, "review", said="The referee upheld it.")
        runs.look_for_convergence(arena)


@reactions.on(reactions.Contributed)
def entered(arena: Arena, news: reactions.Contributed, by: User | None) -> None:
    is_entry = arena.procedure.phase(news.contribution.stage.phase).creates == "entry"
    if is_entry and arena.procedure.rule_of(AiJudgedRule):
        quarantine.refuse_entry(news.contribution.author)


@reactions.on(facts.Accepted)
def seated(arena: Arena, fact: facts.Accepted, by: User | None) -> None:
    if by and by.is_agent:
        quarantine.refuse_seat(by)


@reactions.on(facts.Erased)
def erased(arena: Arena, fact: facts.Erased, by: User | None) -> None:
    """Any reason, finding or output may quote it, and so may a pass that is under way."""
    if not arena.procedure.rule_of(AiJudgedRule):
        return
    with updatable(Mark), updatable(Measurement):
        Mark.objects.filter(run__arena=arena).update(reasons=[])
        Measurement.objects.filter(arena=arena).update(printed=[])
    every = Run.objects.filter(arena=arena)
    every.exclude(job="").update(job="", due_at=clock.now())
    for run in every.exclude(findings={}):
        every.filter(pk=run.pk).update(findings=dict.fromkeys(run.findings, spec.ERASED))
