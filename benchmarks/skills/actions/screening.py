"""Keeps gold tasks, and the name of a skill, out of what is said in arenas about them."""

from arena.base.refusals import Refusal
from arena.people.models import User
from benchmarks.skills import access as policy
from benchmarks.skills import grading
from benchmarks.skills.models import Benchmark
from benchmarks.skills.queries.gold import known_to


def refuse_quotation(author: User, written: str) -> None:
    """Only the tasks that they know are compared, or anyone could guess at others here."""
    known = known_to(author).values_list("prompt", "answer") if written else []
    if grading.quotes(written, (one for pair in known for one in pair)):
        raise Refusal(
            "invalid", "This quotes a held-out task or its answer. Say it in other words."
        )


def refuse_owner(benchmark: Benchmark, author: User) -> None:
    if benchmark.is_blind and policy.owns(author, benchmark.version.skill):
        raise Refusal("own-case", "This is your skill, and its jury must not learn that yet.")
