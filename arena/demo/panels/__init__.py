"""One arena of each panel, challenge and market mechanism, played through the real actions."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from arena.base import clock
from arena.demo.accounts import SWITCHABLE
from arena.demo.panels import (
    challenges,
    council,
    decision,
    delphi,
    grants,
    joint,
    markets,
    synthesis,
)
from arena.ledger import books
from arena.ledger.amounts import thousandths
from arena.ledger.models import ISSUED, Transfer

PLAYS = [
    *(delphi.play, grants.play, council.play, joint.jury, joint.collaboration, synthesis.play),
    *(challenges.bounty, challenges.open_bounty, challenges.predictions, challenges.pairwise),
    *(markets.open_market, markets.settled_market),
]


def parts() -> list[Callable[[], None]]:
    return [_fill_wallets, *(partial(_days_ago, play) for play in PLAYS), decision.play]


def _fill_wallets() -> None:
    with clock.set_to(clock.now() - timedelta(days=200)):
        wallets = {books.wallet(account.user().pk): thousandths(500) for account in SWITCHABLE}
        books.move("demo", Transfer.Kind.ISSUE, ISSUED, wallets, "To try the demo with", None)


def _days_ago(play: Callable[[], None]) -> None:
    """Long enough ago for the time to appeal to have passed."""
    with clock.set_to(clock.now() - timedelta(days=4)):
        play()
