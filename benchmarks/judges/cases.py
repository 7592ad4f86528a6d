"""The cases with known scores on which judges are calibrated."""

from fractions import Fraction
from functools import cache
from pathlib import Path

import pydantic

from arena.base import json_files, text
from arena.base.refusals import Refusal
from arena.base.strict import Strict
from benchmarks.judges import material
from benchmarks.judges.scoring import LEAST_INTEGRITY, MOST_INTEGRITY
from benchmarks.judges.states import Post

FEWEST, MOST = 5, 50
MOST_BYTES = 2_000_000


class Case(Strict):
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


def checked(given: list[dict[str, object]]) -> list[Case]:
    if not FEWEST <= len(given) <= MOST:
        raise Refusal("invalid", f"There are {len(given):,} cases. Give from {FEWEST} to {MOST}.")
    cases = []
    for number, one in enumerate(given, 1):
        try:
            cases.append(Case.model_validate(one))
        except pydantic.ValidationError as error:
            raise material.faulty(f"Case {number}", error) from None
    return cases


@cache
def shipped() -> list[Case]:
    """A model wrote and labelled these, by the rubrics' anchors."""
    content = Path(__file__).with_name("cases.json").read_bytes()
    return checked(json_files.objects(content, MOST_BYTES, "Case"))
