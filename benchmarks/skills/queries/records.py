"""A benchmark's record, which can be cited, and what became of its patch."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from arena.agents.calling import spent
from arena.agents.models import AgentVersion, Call, dollars
from arena.base.refusals import NotFound
from arena.engine import Access, Arena, ArenaState, Contribution
from arena.ledger.amounts import written
from arena.ledger.statements import statement
from benchmarks.skills import access as policy
from benchmarks.skills.fields import signed
from benchmarks.skills.models import Benchmark
from benchmarks.skills.queries import evidence
from benchmarks.skills.rules import Credit


@dataclass(frozen=True)
class Posting:
    at: datetime
    memo: str
    amount: str
    balance: str


@dataclass(frozen=True)
class Revisit:
    day: int
    arena: int | None
    due_at: datetime | None


@dataclass(frozen=True)
class SkillRecord:
    id: int
    skill: int
    name: str
    family: str
    version: int
    skill_digest: str
    run_by: str
    tasks: int
    budget: str
    spent: str
    state: str
    settled_at: datetime | None
    score: str | None
    credit: str | None
    working: list[str]
    # Of the signed result, as it is in the arena's record.
    digest: str
    postings: list[Posting]
    checkpoints: list[Revisit]
    patch_waits: bool
    patch_review: int | None
    patched_in: int | None

    @property
    def citation(self) -> str:
        when = f", {self.settled_at:%Y-%m-%d}" if self.settled_at else ""
        found = f"credit {self.credit}, {self.state}" if self.credit else self.state
        return (
            f"Crux skill benchmark {self.id}: {self.name}, version {self.version}{when}: {found}."
        )


def visible_benchmark(access: Access) -> Benchmark:
    found = evidence.benchmark_of(access.arena)
    if not (found and found.pk == access.arena.pk and policy.sees_record(access, found)):
        raise NotFound
    return found


def record(benchmark: Benchmark) -> SkillRecord:
    arena, version = benchmark.arena, benchmark.version
    figures = evidence.signed_figures(arena)
    result = arena.results.filter(key=arena.procedure.outcome[0]).first()
    hosted = AgentVersion.objects.filter(account=benchmark.runner).first()
    return SkillRecord(
        id=benchmark.pk,
        skill=version.skill_id,
        name=version.skill.name,
        family=version.skill.family,
        version=version.number,
        skill_digest=version.digest,
        run_by=f"Crux, with the model {hosted.model}" if hosted else "its owner, through the API",
        tasks=benchmark.attempts.count(),
        budget=dollars(benchmark.budget),
        spent=dollars(spent(Call.objects.filter(arena=arena))),
        state=_state(benchmark),
        settled_at=benchmark.settled_at,
        score=signed(Fraction(figures.score)) if figures and figures.score else None,
        credit=signed(figures.credit) if figures and figures.credit is not None else None,
        working=figures.working if figures else [arena.status_reason],
        digest=result.digest if result else "",
        postings=[
            Posting(
                line.transfer.at, line.transfer.memo, written(line.amount), written(line.balance)
            )
            for line in statement(benchmark.account).reverse()
        ],
        checkpoints=[
            Revisit(one.day, one.arena_id, one.due_at) for one in benchmark.checkpoints.all()
        ],
        patch_waits=benchmark.patch_due_at is not None,
        patch_review=benchmark.patch_review_id,
        patched_in=benchmark.patched.number if benchmark.patched else None,
    )


def proposed_patch(arena: Arena) -> tuple[Contribution, str] | None:
    rule = arena.procedure.outcome_rules[0]
    if not (isinstance(rule, Credit) and rule.patch):
        return None
    return _last_words(arena, *rule.patch.split("."))


def accepted_patch(benchmark: Benchmark) -> str:
    """Its text as peer review finally accepted it, or nothing."""
    review = benchmark.patch_review
    if review is None or not is_accepted(review):
        return ""
    phase = review.procedure.phases[0]
    found = _last_words(review, phase.key, phase.fields[0].key)
    return found[1] if found else ""


def is_accepted(review: Arena) -> bool:
    """Finally, and with no hold left."""
    is_free = Access(review.proposer, review).outcomes.why_not_irreversible() is None
    return is_free and bool(review.outcome_figures()[0].favourable)


def _last_words(arena: Arena, phase: str, key: str) -> tuple[Contribution, str] | None:
    answer = arena.contributions.counted().filter(stage__phase=phase).last()
    if answer and answer.values.get(key) and not ArenaState(arena).is_withheld(answer):
        return answer, answer.values[key]
    return None


def _state(benchmark: Benchmark) -> str:
    if benchmark.settled_at is None:
        return "no result"
    if benchmark.share == 100:
        return "standing"
    return f"{benchmark.share}% stands after appeal" if benchmark.share else "invalidated on appeal"
