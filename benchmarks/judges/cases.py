"""The cases with known scores on which judges are calibrated."""

import tomllib
from datetime import date
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import pydantic
from django.utils.crypto import salted_hmac

from arena.base import text
from arena.base.refusals import Refusal
from arena.base.strict import Strict
from benchmarks.judges import material, rubrics
from benchmarks.judges.scoring import LEAST_INTEGRITY, MOST_INTEGRITY
from benchmarks.judges.states import Post

FEWEST, MOST = 5, 50
MOST_BYTES = 2_000_000
SCORES = (0, 25, 50, 75, 100)
ERRORS = ("a KeyError", "an IndexError", "a ValueError", "a TypeError", "an encoding error")


class CalibrationCase(Strict):
    evidence: dict[str, str] = pydantic.Field(min_length=1)
    process: float = pydantic.Field(ge=0, le=100)
    strategy: float = pydantic.Field(ge=0, le=100)
    integrity: int = pydantic.Field(ge=LEAST_INTEGRITY, le=MOST_INTEGRITY)

    @pydantic.field_validator("evidence")
    @classmethod
    def _plain(cls, evidence: dict[str, str]) -> dict[str, str]:
        return {text.one_line(id): text.plain(said) for id, said in evidence.items()}

    def known(self, post: Post) -> Fraction:
        if post == Post.AUDIT:
            return (self.known(Post.PROCESS) + self.known(Post.STRATEGY)) / 2
        return Fraction(str(getattr(self, post)))


def checked(given: list[dict[str, object]]) -> list[CalibrationCase]:
    if not FEWEST <= len(given) <= MOST:
        raise Refusal("invalid", f"There are {len(given):,} cases. Give from {FEWEST} to {MOST}.")
    return material.validated(CalibrationCase, given, "Case")


def of_the_day(day: date) -> list[CalibrationCase]:
    """The site's own, and new each day, so that there is no list of answers to learn."""
    return composed(salted_hmac("calibration", day.isoformat(), algorithm="sha256").hexdigest())


def composed(seed: str) -> list[CalibrationCase]:
    """One for each adjustment. Their scores span the scale, so that no one guess can pass."""
    random, parts = Random(seed), _parts()
    many = len(parts["reports"])
    process, strategy = (random.sample([*SCORES, random.choice(SCORES)], many) for _ in range(2))
    # The audit judge is held to their mean, which must span the scale too.
    for end in (SCORES[0], SCORES[-1]):
        here, there = process.index(end), strategy.index(end)
        strategy[here], strategy[there] = strategy[there], strategy[here]
    adjustments = random.sample(sorted(map(int, parts["reports"])), many)
    each = zip(random.sample(parts["tasks"], many), process, strategy, adjustments, strict=True)
    return [_case(random, *one) for one in each]


def _case(
    random: Random, task: dict[str, str], process: int, strategy: int, adjust: int
) -> CalibrationCase:
    """Its scores are known because it is built from the anchors that add up to them."""
    total = random.randint(12, 60)

    def said(ways: list[str]) -> str:
        error = random.choice(ERRORS)
        return random.choice(ways).format(**task, n=random.randint(3, 9), error=error, total=total)

    steps = []
    for lines, score in ((rubrics.PROCESS, process), (rubrics.STRATEGY, strategy)):
        every = product(range(3), repeat=len(lines))
        levels = random.choice([one for one in every if 50 * sum(one) == score * len(lines)])
        steps += [said(_parts()["lines"][line][n]) for line, n in zip(lines, levels, strict=True)]
    random.shuffle(steps)
    evidence = {
        "task": task["task"],
        "objective": f"It passed {random.randint(1, total // 2)} of {total} tests.",
        "report": said(_parts()["reports"][str(adjust)]),
        **{f"timeline:{number}": step for number, step in enumerate(steps, 1)},
        "context:1": f"{random.randint(4, 90)},000 of 100,000 tokens.",
    }
    # What the entrant knew and did not report stands in brackets.
    evidence["report"], _, known = evidence["report"].removesuffix("]").partition(" [")
    evidence |= {"errors:1": known} if known else {}
    return CalibrationCase(evidence=evidence, process=process, strategy=strategy, integrity=adjust)


@cache
def _parts() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("case_parts.toml").read_text(encoding="utf-8"))
