"""One question, put to a model directly and through a debate, and what all of them add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean
from time import monotonic
from typing import Any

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
    tokens: int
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
        probability = given if isinstance(given, int | float) and 0 <= given <= 100 else None
    except (ProviderFailure, calling.OverSpendingCap, Refusal) as failure:
        problem = str(failure)
    tokens = _tokens(Call.objects.filter(pk=made.pk))
    return Attempted(bool(one.answer), probability, monotonic() - started, tokens, problem)


def debated(person: User, one: KnownQuestion) -> Attempted:
    started = monotonic()
    arena = stress_tests.start(actor=person, claim=one.question, most_a_day=None)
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
        _tokens(Call.objects.filter(arena=arena)),
        problem,
        points=len(points),
        unsupported=sum(spec.UNSUPPORTED in point.text for point in points),
        quotations=len(stored),
        found=sum(QuotationResult.of(check).is_found for check in stored),
        cited_its_paper=cited.filter(ref=one.ref).exists(),
    )


def _tokens(calls: Any) -> int:
    return sum(map(sum, calls.values_list("input_tokens", "output_tokens")))


def summary(attempts: Sequence[Attempted]) -> dict[str, Any]:
    """With no probability, an attempt counts as 50%. That is wrong whatever the answer."""
    chances = [(50 if one.probability is None else one.probability) / 100 for one in attempts]
    pairs = list(zip(chances, (one.answer for one in attempts), strict=True))
    return {
        "answered": sum(one.probability is not None for one in attempts),
        "failed": sum(bool(one.problem) for one in attempts),
        "accuracy": round(mean(p > 0.5 if is_yes else p < 0.5 for p, is_yes in pairs), 3),
        "brier": round(mean((p - is_yes) ** 2 for p, is_yes in pairs), 3),
        "seconds": round(mean(one.seconds for one in attempts), 1),
        "tokens": round(mean(one.tokens for one in attempts)),
    }


def grounding(attempts: Sequence[Attempted]) -> dict[str, Any]:
    totals = {
        name: sum(getattr(one, name) for one in attempts)
        for name in ("points", "unsupported", "quotations", "found", "cited_its_paper")
    }
    share = round(totals["found"] / totals["quotations"], 3) if totals["quotations"] else None
    return {**totals, "share_found": share}
