"""The families of skill. Each is a rubric of the mechanism that benchmarks them."""

import re

from arena.base.refusals import Invalid
from arena.process.models import Mechanism
from arena.process.procedure.schema import RubricSet
from arena.process.queries import catalogue
from benchmarks.skills.rules import Credit


def mechanism() -> Mechanism:
    return catalogue.with_rule(Credit)


def rubrics() -> dict[str, RubricSet]:
    return {rubric.label: rubric for rubric in mechanism().procedure.rubrics}


def named(given: str) -> str:
    """A family that covers several jobs goes by any one of them, too."""

    def folded(words: str) -> str:
        return " ".join(re.findall(r"[^\W_]+", words.casefold()))

    known = rubrics()
    for label in known:
        if folded(given) in map(folded, [label, *label.split(",")]):
            return label
    raise Invalid("family", f"Choose a family: {'; '.join(known).lower()}.")
