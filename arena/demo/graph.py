"""Two speakers in the demo's first debate call its outcome by different names."""

from arena.demo.accounts import user
from arena.knowledge.actions import names


def after() -> None:
    names.merge(
        actor=user("synthesizer"),
        name="cognitive and functional decline",
        kept="clinical decline",
        reason="Both speakers mean worsening on the CDR-SB.",
    )
