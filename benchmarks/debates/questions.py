"""Questions with known answers, and a library that stands in for the literature on them."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from arena.base.refusals import Refusal, refuse_over
from arena.base.text import decode
from arena.evidence import library
from arena.evidence.models import Name
from arena.evidence.works import work
from arena.people.models import User

T = TypeVar("T")
MOST_BYTES = 20_000_000
ANSWERS = {"yes": True, "no": False, "maybe": None}


@dataclass(frozen=True)
class KnownQuestion:
    ref: str
    question: str
    # The paragraphs of its paper's abstract, without the conclusion.
    evidence: tuple[str, ...]
    # None for "maybe".
    answer: bool | None


def read(content: bytes) -> list[KnownQuestion]:
    """JSON lines, each with a `pmid`, a `question`, its `evidence` and a `label`."""
    refuse_over(content, MOST_BYTES)
    lines = enumerate(re.split(r"\r\n?|\n", decode(content)), 1)
    if not (found := [_question(number, line) for number, line in lines if line.strip()]):
        raise Refusal("empty", "This file has no questions.")
    return found


def _question(number: int, line: str) -> KnownQuestion:
    try:
        given = {key.strip().lower(): value for key, value in json.loads(line).items()}
    except (ValueError, AttributeError, RecursionError):
        raise Refusal("invalid", f"Line {number} is not one whole JSON object.") from None

    def part(key: str, needs: str, read: Callable[[Any], T]) -> T:
        try:
            return read(given[key])
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Refusal("invalid", f"Line {number} needs “{key}”: {needs}.") from None

    return KnownQuestion(
        part("pmid", "a PubMed number", lambda pmid: f"pmid:{int(pmid)}"),
        part("question", "some text", str.strip),
        part("evidence", "some text, or a list of paragraphs", _paragraphs),
        part("label", "yes, no or maybe", lambda label: ANSWERS[label.strip().lower()]),
    )


def _paragraphs(evidence: Any) -> tuple[str, ...]:
    return tuple(map(str.strip, [evidence] if isinstance(evidence, str) else evidence))


def stock_library(questions: list[KnownQuestion], by: User) -> None:
    """Every paper is there for every question. Its title is its question, as in PubMedQA."""
    works = [work(title=one.question, refs=[one.ref]) for one in questions]
    library.enter(works, by)
    for one, listed in zip(questions, works, strict=True):
        library.learn(
            Name.objects.get(ref=one.ref), replace(listed, abstract=one.evidence), "PubMed"
        )
