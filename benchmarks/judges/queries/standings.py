"""How the scoring of one arena stands."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from arena.base.digests import digest
from arena.challenges.fields import ScoringSetup
from arena.challenges.queries import frozen
from arena.engine import Access, Arena, ArenaState, Phase, Seat, answers
from arena.people.models import User
from arena.reading.waiting import Duty
from benchmarks.judges import scoring, verdicts
from benchmarks.judges.access import handles, is_referee
from benchmarks.judges.fields import DisputedEntry
from benchmarks.judges.models import Contest, Incident, Measurement, Run
from benchmarks.judges.playbooks import next_step
from benchmarks.judges.queries.dossiers import rule_of
from benchmarks.judges.rules import AiJudgedFigures, AiJudgedRule
from benchmarks.judges.states import Post, State, worst
from benchmarks.judges.verdicts import EntryVerdict, JudgeMark, SealedRun


@dataclass(frozen=True)
class JudgingProgress:
    """What anyone may know while it runs: how many, and never which."""

    counts: list[tuple[str, int]]
    reasons: list[str]
    under_review: bool
    is_private: bool


@dataclass(frozen=True)
class ModelCohort:
    """The ranked entries that declared one model."""

    model: str
    scores: list[Fraction]
    signature: str

    @property
    def has_converged(self) -> bool:
        return scoring.have_converged(self.scores)


def current_runs(arena: Arena) -> QuerySet[Run]:
    return Run.objects.filter(arena=arena, replaced=False)


def with_marks(runs: QuerySet[Run]) -> QuerySet[Run]:
    return runs.prefetch_related("marks__judge__agent", "marks__preflight")


def as_measured(run: Run, taken: Measurement | None) -> SealedRun:
    if run.status != Run.Status.JUDGED or taken is None:
        return SealedRun(
            run=run.number, status="unscored" if run.status in Run.AT_REST else "waiting"
        )
    return marks_of(run, taken)


def marks_of(run: Run, taken: Measurement) -> SealedRun:
    marks = list(run.marks.all())
    return SealedRun(
        run=run.number,
        status="judged",
        correctness=taken.correctness,
        consistency=taken.consistency,
        marks={
            Post(mark.post): JudgeMark(
                model=mark.judge.agent.model,
                family=mark.judge.agent.family,
                ratings=mark.ratings,
                adjustment=mark.adjustment,
                confidence=mark.confidence,
            )
            for mark in marks
        },
        findings=tuple(sorted(run.findings)),
        state=worst(State.HEALTHY, *(mark.preflight.state for mark in marks)),
    )


def line_of(run: Run) -> EntryVerdict:
    """Before any ruling."""
    taken = Measurement.objects.filter(arena=run.arena, item=run.item).first()
    return verdicts.line(run.item, "", "", as_measured(run, taken), {})


def measured(arena: Arena) -> dict[str, Any]:
    """For the rule, by item. It leaves out any entry that a moderator has withheld."""
    state = ArenaState(arena)
    taken = {
        one.item: one for one in Measurement.objects.filter(arena=arena).defer("raw", "printed")
    }
    withheld = [
        i.number for i in state.exhibits if i.contribution and state.is_withheld(i.contribution)
    ]
    return {
        str(run.item): as_measured(run, taken.get(run.item)).model_dump(mode="json")
        for run in with_marks(current_runs(arena).exclude(item__in=withheld))
    }


def standings(arena: Arena) -> AiJudgedFigures:
    """As they would be now. Nothing here is redacted."""
    key = next(
        key for key, rule in arena.procedure.results.items() if isinstance(rule, AiJudgedRule)
    )
    figures = answers.compute(arena, key, up_to=arena.stages.latest("number"))
    assert isinstance(figures, AiJudgedFigures)
    return figures


def cohorts(state: ArenaState, lines: tuple[EntryVerdict, ...]) -> list[ModelCohort]:
    key = rule_of(state.arena).model.partition(".")[2]
    entries = {item.number: item.contribution for item in state.exhibits}
    groups = defaultdict(list)
    for line in lines:
        entry = entries[line.item]
        if line.exact and entry and entry.values.get(key) and not state.is_withheld(entry):
            groups[" ".join(entry.values[key].casefold().split())].append(line)
    return [
        ModelCohort(
            model,
            sorted(Fraction(line.exact or 0) for line in group),
            digest([state.arena.pk, sorted((line.item, line.run) for line in group)]),
        )
        for model, group in sorted(groups.items())
        if group[1:]
    ]


def is_done(arena: Arena) -> bool:
    """Every entry is ranked or left out, and any convergence has been reviewed."""
    now = standings(arena)
    if not now.is_settled:
        return False
    alike = {one.signature for one in cohorts(ArenaState(arena), now.lines) if one.has_converged}
    reviews = Incident.objects.filter(arena=arena, kind=Incident.Kind.CONVERGENCE)
    closed = dict(reviews.values_list("signature", "closed_at"))
    return all(closed.values()) and alike <= closed.keys()


def scoring_setup(access: Access, phase: Phase) -> ScoringSetup:
    rule = rule_of(access.arena)
    answers = frozen(access.state, rule.answers)
    return ScoringSetup(
        rule.metric, access.arena.lot_seed, key=answers["digest"] if answers else ""
    )


def matters(access: Access, phase: Phase) -> tuple[DisputedEntry, ...]:
    if not (access.state.phase == phase and is_referee(access) and access.visibility.sees_outcome):
        return ()
    return tuple(
        DisputedEntry(
            line.item,
            line.run,
            line.name,
            line.working,
            line.needs,
            reverse("run", args=[access.arena.pk, line.item, line.run]),
        )
        for line in standings(access.arena).lines
        if line.standing == "referred"
    )


def progress(access: Access) -> JudgingProgress | None:
    phase = access.state.phase
    if not (phase and phase.waits_for and access.procedure.rule_of(AiJudgedRule)):
        return None
    lines = {line.item: line.standing for line in standings(access.arena).lines}
    runs = list(current_runs(access.arena).filter(item__in=lines))

    def words(run: Run) -> str:
        referred = lines[run.item] == "referred" and run.status == Run.Status.JUDGED
        return "with the referee" if referred else run.get_status_display()

    reviews = Incident.objects.filter(kind=Incident.Kind.CONVERGENCE, closed_at=None)
    return JudgingProgress(
        counts=sorted(Counter(map(words, runs)).items()),
        reasons=sorted({run.why for run in runs if run.why}),
        under_review=reviews.filter(arena=access.arena).exists(),
        is_private=access.arena.is_private,
    )


def duties(person: User) -> Iterator[Duty]:
    judging = person.seats.filter(state=Seat.State.ACCEPTED, arena__status=Arena.Status.RUNNING)
    for contest in Contest.objects.filter(watched=True, arena__in=judging.values("arena")):
        access = Access(person, contest.arena)
        if (phase := access.state.phase) and phase.waits_for and matters(access, phase):
            yield Duty("Rule on an entry", access.arena.question, access.arena.get_absolute_url())
    waiting = Incident.objects.filter(closed_at=None).select_related("arena")
    own = waiting.filter(arena__in=person.seats.values("arena"))
    for incident in waiting if person.is_superuser else own:
        step = next_step(incident)
        if step and (step.is_operators or step.key == "replace") and handles(person, incident):
            yield Duty(step.label, incident.get_kind_display(), incident.get_absolute_url())
