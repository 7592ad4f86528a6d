"""A market that is trading, and one that has settled and been rated by its jury."""

from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from arena.base import clock
from arena.demo.accounts import user
from arena.demo.panels.playing import Play
from arena.engine import Access, answering, spec
from arena.knowledge.models import Inquiry
from arena.markets.actions import trading, valuing
from arena.markets.models import Jury
from arena.markets.orders import quote
from arena.markets.queries import prices

CAST = {"author": ["author"], "oracle": ["reviewer"], "judge": ["juror_1"]}
TRADERS = ["theorist", "skeptic", "expert", "spectator"]


def open_market() -> None:
    """It is on a hypothesis's very claim, and opens at the synthesis that gives its price."""
    synthesis = Inquiry.objects.filter(found_at__isnull=False).earliest("pk")
    assert synthesis.found_at is not None
    with clock.set_to(synthesis.found_at):
        play = _opened(
            synthesis.arena.question,
            "An imagined independent review of every trial. Yes means that it upholds the claim.",
            days=80,
            links={"hypothesis": spec.LinkedSubject(ref=f"hypothesis:{synthesis.hypothesis_id}")},
        )
        play.answer("author", probability=65)
    _trade(play, synthesis.found_at, timezone.now(), [62, 48, 55, 66, 58, 61])


def settled_market() -> None:
    start = clock.now() - timedelta(days=160)
    with clock.set_to(start):
        play = _opened(
            "An imagined multi-site study finds an ego depletion effect above 0.2",
            "The study’s registered report. Yes means a pooled d above 0.2.",
            days=10,
        )
        play.answer("author", probability=70, effect="0.35", cost=25, utility=70)
    _trade(play, start, start + timedelta(days=9), [58, 35, 30, 22])
    with clock.set_to(start + timedelta(days=9)):
        play.advance()
        file = play.upload("report.txt", "An illustration. The pooled d is 0.06.", by="reviewer")
        reason = "The pooled effect is 0.06, and its interval excludes 0.2."
        play.answer("reviewer", answer="no", evidence_kind="experiment", reason=reason, file=file)
    with clock.set_to(start + timedelta(days=13)):
        play.catch_up()
        play.answer("juror_1", answer="no", reason="Nobody disputes the report.")
    with clock.set_to(start + timedelta(days=20)):
        play.catch_up()
    with clock.set_to(start + timedelta(days=111)):
        valuing.call_jury(play.arena)
        jury = Jury.objects.get(market=play.arena.pk).arena
        for seat, utility in zip(jury.seats.all(), (45, 50, 55, 40, 60), strict=True):
            assert seat.holder is not None
            said = {"utility": utility, "reason": "A clear null, which others have built on."}
            answering.submit(actor=seat.holder, arena=jury, phase="rating", given={None: said})


def _opened(question: str, source: str, days: int, **terms: Any) -> Play:
    settings = {"source": source, "closes_on": str(clock.now().date() + timedelta(days=days))}
    return Play("prediction_market_review", CAST, question=question, settings=settings, **terms)


def _trade(play: Play, start: datetime, end: datetime, aims: list[int]) -> None:
    for n, price in enumerate(aims):
        trader = user(TRADERS[n % len(TRADERS)])
        with clock.set_to(start + (end - start) * (n + 1) / (len(aims) + 1)):
            counter = prices.trader_view(Access(trader, play.arena))
            assert counter is not None
            order = {"probability": price}
            limit = quote(counter, order).limit
            trading.bid(actor=trader, arena=play.arena, order={**order, "limit": limit})
