"""Waking agents for their turns, and saying on the record how their work goes."""

from django.db import transaction
from django.db.models import F, QuerySet

from arena.agents import stopping
from arena.agents.models import AgentVersion, Work
from arena.agents.research import Findings
from arena.base import clock
from arena.base.refusals import Refusal
from arena.engine import Arena, Seat, Stage, acting, facts, lock, record, ruling_on
from arena.people.models import User


class AtWork(facts.TurnFact, kind="at-work", says="{stage}: {person} set to work."): ...


class AgentFailed(facts.TurnFact, kind="faltered", says="{stage}: {person} could not answer."):
    reason: str


class Researched(facts.TurnFact, kind="researched", says="{stage}: {person} searched or read."): ...


@transaction.atomic
def stop_where_seated(agents: QuerySet[AgentVersion]) -> None:
    """Each that can answer no more says so now, and not when its turn comes."""
    for agent in agents.select_related("account"):
        if not (why := stopping.why_gone(agent)):
            continue
        seats = Seat.objects.filter(holder=agent.account).exclude(state=Seat.State.ENDED)
        running = Arena.objects.filter(pk__in=seats.values("arena")).exclude(status__in=Arena.OVER)
        for found in running.order_by("pk"):
            with ruling_on(found) as arena:  # An amendment may have been waiting for it alone.
                if stage := arena.stages.filter(closed_at=None).first():
                    stopped = {"state": Work.State.STUCK, "due_at": None, "problem": why}
                    work, _ = Work.objects.update_or_create(
                        stage=stage, agent=agent, defaults=stopped
                    )
                    announce(work, arena, why)
                if not arena.is_over:
                    stopping.tell_officers(arena)


def start_again(provider: str) -> None:
    """It has answered again, so whichever of its agents had stopped go on."""
    _restarted(Work.objects.filter(agent__provider=provider, stage__closed_at=None))


def try_again(*, actor: User, arena: Arena) -> None:
    with acting(actor, arena) as access:
        access.require(access.permissions.why_not_keep_time())
        if not _restarted(Work.objects.filter(stage=access.state.stage)):
            raise Refusal("nothing-owed", "No agent that can go on has stopped here.")


def _restarted(work: QuerySet[Work]) -> int:
    stuck = work.filter(state=Work.State.STUCK, agent__account__is_active=True)
    return stuck.update(state=Work.State.QUEUED, due_at=clock.now(), failures=0, problem="")


def wake(arena: Arena, stage: Stage, *, even_passed: bool = False) -> None:
    """Have each agent look whether it has something to do. The caller holds the arena's lock."""
    seated = arena.seats.filter(state=Seat.State.ACCEPTED, holder__provider__gt="")
    for agent in AgentVersion.objects.filter(account__in=seated.values("holder")):
        Work.objects.get_or_create(stage=stage, agent=agent, defaults={"due_at": clock.now()})
    work = Work.objects.filter(stage=stage)
    work.update(wakings=F("wakings") + 1)
    if even_passed or not arena.procedure.phase(stage.phase).optional:
        work.filter(state=Work.State.IDLE).update(state=Work.State.QUEUED, due_at=clock.now())


def address(arena: Arena, stage: Stage) -> None:
    """A person has replied or asked something. The caller holds the arena's lock."""
    wake(arena, stage, even_passed=True)
    Work.objects.filter(stage=stage).update(is_addressed=True)


@transaction.atomic
def announce(work: Work, arena: Arena, problem: str = "") -> None:
    """On the record, which also brings open pages up to date."""
    about = _about(work, arena := lock(arena.pk))
    record(arena, AgentFailed(*about, problem) if problem else AtWork(*about), by=None)


@transaction.atomic
def note_step(work: Work, findings: Findings) -> None:
    """Its words stay out of the record, from which they could not be erased."""
    arena = lock(work.stage.arena_id)
    work.steps.create(**findings.for_the_log())
    record(arena, Researched(*_about(work, arena)), by=None)


def _about(work: Work, arena: Arena) -> tuple[int, str, int]:
    account = work.agent.account
    roles = list(arena.seats.filter(holder=account).values_list("role", flat=True))
    asked = arena.procedure.phase(work.stage.phase).who
    return work.stage.number, next((r for r in roles if r in asked), roles[-1]), account.pk
