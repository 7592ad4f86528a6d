"""How every point stood at the end."""

from collections import Counter

from arena.base.text import count, listing
from arena.engine import Figures, Rule, Tally, spec
from arena.methods.arguments import STATEMENTS, PointStatus, ReplyLink, Threads


class StatusFigures(Figures):
    # Of each point, and of each reply that states something.
    statuses: tuple[tuple[str, PointStatus], ...]

    @property
    def decision(self) -> None:
        return None

    @property
    def working(self) -> list[str]:
        points = Counter(
            status for label, status in self.statuses if "." not in label and label[0] != "Q"
        )
        if not points:
            return ["No points were marked."]
        each = listing(f"{points[status]} {status}" for status in PointStatus if points[status])
        return [f"Of {count(points.total(), 'point')}: {each}.", "A status is never a verdict."]


@spec.RULES.add
class PointStatuses(Rule):
    """It is given `points`, as labels, and `replies`, each as the parts of a `ReplyLink`."""

    rule: str = "point_statuses"

    figures = StatusFigures
    decides = False
    is_drawn_apart = True
    shown_with = "rules/working.html"

    @property
    def explanation(self) -> str:
        return (
            "A point is contested while an objection to it holds, and an objection holds until "
            "it is itself contested or withdrawn. A status is never a verdict."
        )

    def compute(self, tally: Tally) -> StatusFigures:
        given = tally.rule_inputs.measured
        replies = [ReplyLink(*reply) for reply in given.get("replies", [])]
        answered = (reply.to for reply in replies if reply.to and "." not in reply.to)
        sentences = (label for label in answered if not label.startswith("Q"))
        stated = (reply.label for reply in replies if reply.move in STATEMENTS)
        threads, labels = Threads(replies), [*given.get("points", []), *sentences, *stated]
        return StatusFigures(statuses=tuple({n: threads.status(n) for n in labels}.items()))
