"""The geometry of the history chart."""

from collections.abc import Sequence

from arena.knowledge.models import Inquiry


def history(findings: Sequence[Inquiry]) -> list[tuple[int, int, Inquiry]]:
    """The place of each probability, on a chart that is 400 by 120."""
    given = [finding for finding in findings if finding.probability][-12:]
    return [
        (40 + 340 * (2 * n + 1) // (2 * len(given)), round(110 - 0.9 * float(f.probability)), f)
        for n, f in enumerate(given)
    ]
