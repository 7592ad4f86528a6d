"""One arena of each panel mechanism, played through the real actions."""

from datetime import timedelta

from arena.base import clock
from arena.demo.panels import council, delphi, grants, joint, synthesis

PLAYS = [delphi.play, grants.play, council.play, joint.jury, joint.collaboration, synthesis.play]


def after() -> None:
    """Long enough ago for the time to appeal to have passed."""
    for play in PLAYS:
        with clock.set_to(clock.now() - timedelta(days=4)):
            play()
