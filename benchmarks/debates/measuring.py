"""One question, put to a model directly and through a debate."""

from dataclasses import dataclass
from time import monotonic

from django.db.models import QuerySet

from arena.agents import calling, playing, prompts, stress_tests
from arena.agents.models import AgentVersion, Call
from arena.agents.providers import Message, ProviderFailure
from arena.arguments.queries.reading import argument_of
from arena.base.refusals import Refusal
from arena.engine import Access, spec
from arena.evidence.quotations import QuotationResult
from arena.knowledge.models import Cited
from arena.people.models import User
from benchmarks.debates.questions import KnownQuestion

REPLY = {"probability": {"type": "integer", "minimum": 0, "maximum": 100}}
ASKED = "How likely is it, in percent, that the answer to this scientific question is yes?"


@dataclass(frozen=True)
class Attempted:
    answer: bool
    # Out of 100. None if it failed, or said that the evidence was too thin.
    probability: float | None
    seconds: float
    calls: int
    tokens: int
    # Why it failed.
    problem: str = ""
    points: int = 0
    unsupported: int = 0
    quotations: int = 0
    found: int = 0
    # Whether it cited the paper that answers the question.
    cited_its_paper: bool = False


def asked_directly(agent: AgentVersion, one: KnownQuestion) -> Attempted:
    """One call, with no literature."""
    said = f"{prompts.as_data(one.question)}\n\n{ASKED}\n\n{prompts.shape_of(REPLY)}"
    messages: list[Message] = [("system", "Reply with one JSON object."), ("user", said)]
    made, started, probability, problem = Call(agent=agent, about="direct"), monotonic(), None, ""
    try:
        reply = calling.read_object(calling.call(made, messages, prompts.schema_of(REPLY)).text)
        given = reply.get("probability")
        if type(given) in (int, float) and 0 <= reply["probability"] <= 100:
            probability = given
        else:
            problem = "It gave no probability from 0 to 100."
    except (ProviderFailure, calling.OverSpendingCap, Refusal) as failure:
        problem = str(failure)
    calls, tokens = _used(Call.objects.filter(pk=made.pk))
    return Attempted(bool(one.answer), probability, monotonic() - started, calls, tokens, problem)


def debated(person: User, one: KnownQuestion) -> Attempted:
    """A question is neither true nor false, so the claim is the question with a yes."""
    started = monotonic()
    arena = stress_tests.start(actor=person, claim=f"{one.question} Yes.", most_a_day=None)
    problem, seconds = playing.play(arena), monotonic() - started
    given = (
        (getattr(f, "probability", None) for f in arena.outcome_figures()) if not problem else ()
    )
    cited = Cited.objects.filter(arena=arena)
    replies = arena.comments.values_list("thread", flat=True)
    stored = [
        *(c for row in cited for c in row.checks),
        *(c for t in replies for c in t.get("checks", ())),
    ]
    points = argument_of(Access(person, arena)).points
    return Attempted(
        bool(one.answer),
        next((float(probability) for probability in given if probability), None),
        seconds,
        *_used(Call.objects.filter(arena=arena)),
        problem,
        points=len(points),
        unsupported=sum(spec.UNSUPPORTED in point.text for point in points),
        quotations=len(stored),
        found=sum(QuotationResult.of(check).is_found for check in stored),
        cited_its_paper=cited.filter(ref=one.ref).exists(),
    )


def _used(calls: QuerySet[Call]) -> tuple[int, int]:
    """How many calls, and how many tokens."""
    each = list(map(sum, calls.values_list("input_tokens", "output_tokens")))
    return len(each), sum(each)
