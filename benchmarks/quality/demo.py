"""The demo's finished debate, as assessed."""

from datetime import timedelta
from typing import Any

from arena.base import clock
from arena.demo.accounts import user
from arena.engine import Access, Arena, answering
from benchmarks.quality import actions
from benchmarks.quality.access import standing_review
from benchmarks.quality.models import WantedReview
from benchmarks.quality.queries.remarks import DebateRemark, remarks_in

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
    """The demo's other finished debates are left unrated, for a visitor to ask about."""
    WantedReview.objects.all().delete()
    debate = Arena.objects.get(request_key="1_amyloid")
    with clock.set_to(clock.now() - timedelta(minutes=20)):
        if not standing_review(debate):  # The worker has been first, if the demo was interrupted.
            actions.ask_for_review(actor=user("spectator"), arena=debate)
        review = debate.reviews.get()
        said, arena = remarks_in(Access(user("spectator"), debate)), review.arena
        for number, seat in enumerate(arena.seats.filter(turns__isnull=False).distinct()):
            assert seat.holder is not None
            given: dict[int | None, Any] = {
                item: _sway(said[key], number)
                if (key := review.remarks_by_item.get(item))
                else _marks(title, arena.terms.details_of(item), number)
                for item, title in arena.terms.numbered_items.items()
            }
            answering.submit(actor=seat.holder, arena=arena, phase="marks", given=given)


def _sway(remark: DebateRemark, assessor: int) -> dict[str, Any]:
    """The scripted assessors go by how it was answered, and the second is harder to please."""
    level = {"conceded": 2, "standing": 2, "contested": 1}.get(remark.standing, 0)
    return {"sway": ("nothing", "sharpened", "moved")[max(level - (assessor == 1), 0)]}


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
