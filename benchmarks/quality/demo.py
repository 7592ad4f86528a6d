"""The demo's finished debate, as assessed."""

from datetime import timedelta
from typing import Any

from arena.base import clock
from arena.demo.accounts import user
from arena.engine import Arena, answering
from benchmarks.quality import actions

# By the turn's title.
STRENGTHS = {
    "Theorist": ["citations", "mechanism", "falsifiable", "uncertainty"],
    "Skeptic": ["citations", "evidence_quality", "counterargument", "falsifiable"],
    "Domain Expert": ["citations", "evidence_quality", "uncertainty", "mechanism"],
    "Synthesizer": [
        "citations",
        "evidence_quality",
        "uncertainty",
        "falsifiable",
        "counterargument",
    ],
}


def after() -> None:
    with clock.set_to(clock.now() - timedelta(minutes=20)):
        debate = Arena.objects.get(request_key="1_amyloid")
        review = actions.ask_for_review(actor=user("spectator"), arena=debate)
        for number, seat in enumerate(review.seats.filter(turns__isnull=False).distinct()):
            assert seat.holder is not None
            given: dict[int | None, Any] = {
                item: _marks(title, review.terms.details_of(item), number)
                for item, title in review.terms.numbered_items.items()
            }
            answering.submit(actor=seat.holder, arena=review, phase="marks", given=given)


def _marks(title: str, details: dict[str, Any], assessor: int) -> dict[str, Any]:
    if "round" in details:
        return {"cruxes": "narrowing"}
    if "polls" in details:
        return {
            "evidence": 70 + 10 * assessor,
            "reason": "Minds moved on the trials’ effect sizes.",
        }
    strengths = STRENGTHS[title.partition(": ")[2]]
    failings = ["one_study"] * (title.endswith("Theorist") and assessor == 0)
    kept = strengths[:-1] if assessor == 1 else strengths
    return {"strengths": kept, "failings": failings, "moderation": "stands"}
