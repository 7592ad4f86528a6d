"""One arena of each panel, challenge and market mechanism, played through the real actions."""

from datetime import timedelta

from arena.base import clock
from arena.demo.accounts import SWITCHABLE
from arena.demo.panels import challenges, council, delphi, grants, joint, markets, synthesis
from arena.ledger import books
from arena.ledger.amounts import thousandths
from arena.ledger.models import ISSUED, Transfer

PLAYS = [
    *(delphi.play, grants.play, council.play, joint.jury, joint.collaboration, synthesis.play),
    *(challenges.bounty, challenges.open_bounty, challenges.predictions, challenges.pairwise),
    *(markets.open_market, markets.settled_market),
]


def after() -> None:
    """Long enough ago for the time to appeal to have passed."""
    with clock.set_to(clock.now() - timedelta(days=200)):
        wallets = {books.wallet(account.user().pk): thousandths(500) for account in SWITCHABLE}
        books.move("demo", Transfer.Kind.ISSUE, ISSUED, wallets, "To try the demo with", None)
    for play in PLAYS:
        with clock.set_to(clock.now() - timedelta(days=4)):
            play()
