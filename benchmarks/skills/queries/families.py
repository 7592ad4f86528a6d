"""The families of skill. Each is a rubric of the mechanism that benchmarks them."""

import re
from collections.abc import Iterable

from arena.base.refusals import Invalid, Refusal
from arena.catalogue.built_in import built_in
from arena.engine import installed, models, spec
from benchmarks.skills.reading.manifests import SkillManifest
from benchmarks.skills.rules import Credit


def mechanism() -> models.Mechanism:
    return installed.with_rule(Credit)


def rubrics() -> dict[str, spec.RubricSet]:
    return {rubric.label: rubric for rubric in mechanism().procedure.rubrics}


def named(given: str, known: Iterable[str] | None = None) -> str:
    """A family that covers several jobs goes by any one of them, too."""

    def folded(words: str) -> str:
        return " ".join(re.findall(r"[^\W_]+", words.casefold()))

    labels = list(rubrics() if known is None else known)
    for label in labels:
        if folded(given) in map(folded, [label, *label.split(",")]):
            return label
    raise Invalid("family", f"Choose a family: {'; '.join(labels).lower()}.")


def of(manifest: SkillManifest, otherwise: str, known: Iterable[str] | None = None) -> str:
    try:
        return named(manifest.family or otherwise, known)
    except Refusal as refusal:
        line = f", line {manifest.family_line}" * bool(manifest.family)
        raise Invalid("family", f"{manifest.name}{line}: {refusal.message}") from None


def built_in_labels() -> list[str]:
    """For a check that has no database."""
    shipped = next(one for one in built_in().values() if one.rule_of(Credit))
    return [rubric.label for rubric in shipped.rubrics]
