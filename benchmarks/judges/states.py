"""Who sits in each post, and which state that puts the judging in. It knows no database."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from arena.base.text import listing


class Post(StrEnum):
    PROCESS = "process"
    STRATEGY = "strategy"
    INTEGRITY = "integrity"
    AUDIT = "audit"

    @property
    def label(self) -> str:
        return self.capitalize()


FIRST_PASS = (Post.PROCESS, Post.STRATEGY, Post.INTEGRITY)


class State(StrEnum):
    """From the best to the worst."""

    HEALTHY = "healthy"
    DEGRADED = "degraded"
    IMPAIRED = "impaired"
    EMERGENCY = "emergency"
    BROKEN = "broken"


EFFECTS = {
    State.HEALTHY: "Everything runs.",
    State.DEGRADED: "Scores are flagged, and tournaments wait.",
    State.IMPAIRED: "Scores are flagged and have less confidence. Tournaments and prizes wait.",
    State.EMERGENCY: "Runs queue. After four hours they are marked unscored.",
    State.BROKEN: "Scoring has halted, and runs queue.",
}


class Health(StrEnum):
    PASSED = "passed"
    DRIFTING = "drifting"
    FAILED = "failed"
    LAPSED = "lapsed"


@dataclass(frozen=True)
class Member:
    id: int
    post: Post
    family: str
    is_fallback: bool = False
    is_down: bool = False
    is_paused: bool = False
    health: Health = Health.PASSED

    @property
    def is_calibrated(self) -> bool:
        return self.health in (Health.PASSED, Health.DRIFTING)


@dataclass(frozen=True)
class PanelCondition:
    seated: dict[Post, Member]
    # Each state that applies, from the best to the worst, with why.
    reasons: dict[State, str]

    @property
    def state(self) -> State:
        return next(reversed(self.reasons), State.HEALTHY)

    @property
    def effects(self) -> list[tuple[State, str, str]]:
        return [(state, why, EFFECTS[state]) for state, why in self.reasons.items()]

    def restriction(self, *, tournament: bool, prize: bool) -> str:
        """What keeps this kind of contest waiting, while others may be scored."""
        impaired, degraded = map(self.reasons.get, (State.IMPAIRED, State.DEGRADED))
        if impaired and (tournament or prize):
            return f"The judging is impaired, so tournaments and prizes wait. {impaired}"
        if degraded and tournament:
            return f"The judging is degraded, so tournaments wait. {degraded}"
        return ""

    @property
    def halt(self) -> str:
        """What keeps every run waiting."""
        return self.reasons.get(State.BROKEN) or self.reasons.get(State.EMERGENCY, "")


def worst(*states: str) -> State:
    return max(map(State, states), key=list(State).index)


def assess(members: Sequence[Member]) -> PanelCondition:
    """A fallback can lose diversity and never mends it, so the primaries must differ too."""
    primary = {one.post: one for one in members if not one.is_fallback}
    if len(primary) < len(Post):
        return PanelCondition({}, {State.BROKEN: "No judges have been appointed."})
    seated: dict[Post, Member] = {}
    for one in sorted(members, key=lambda one: one.is_fallback):
        if not (one.is_down or one.is_paused) and (one.is_calibrated or not one.is_fallback):
            seated.setdefault(one.post, one)
    panels = [primary, primary | seated]
    foreign = [post for post, one in seated.items() if one.family != primary[post].family]
    reasons = {
        State.DEGRADED: foreign and f"{_named(foreign)} on a fallback from another family.",
        State.IMPAIRED: next(filter(None, map(_shared, panels)), ""),
        State.EMERGENCY: _outage(members, seated, primary),
        State.BROKEN: _broken(panels, seated, primary),
    }
    return PanelCondition(seated, {state: str(why) for state, why in reasons.items() if why})


def _named(posts: Sequence[Post]) -> str:
    labels = listing(post.label for post in Post if post in posts)
    return f"The {labels} {'judges are' if posts[1:] else 'judge is'}"


def _shared(panel: dict[Post, Member]) -> str:
    families = [one.family for one in panel.values()]
    alike = [post for post, one in panel.items() if families.count(one.family) > 1]
    return f"{_named(alike)} not of different families." if alike else ""


def _outage(
    members: Sequence[Member], seated: dict[Post, Member], primary: dict[Post, Member]
) -> str:
    """One family is enough, where that leaves a post with nobody."""
    if len(down := sorted({one.family for one in members if one.is_down})) > 1:
        return f"An outage has hit {listing(down)}."
    empty = [post for post in FIRST_PASS if post not in seated and primary[post].is_down]
    return f"{_named(empty)} down, with no fallback." if empty else ""


def _broken(
    panels: list[dict[Post, Member]], seated: dict[Post, Member], primary: dict[Post, Member]
) -> str:
    if any(len({panel[post].family for post in FIRST_PASS}) == 1 for panel in panels):
        return "All three judges are of one family."
    faults = {
        "halted, after failing calibration": [
            post for post, one in primary.items() if one.health == Health.FAILED
        ],
        "without a calibration from the last seven days": [
            post for post, one in seated.items() if one.health == Health.LAPSED
        ],
        "paused or retired, with no fallback": [
            post for post, one in primary.items() if one.is_paused and post not in seated
        ],
    }
    return " ".join(f"{_named(posts)} {fault}." for fault, posts in faults.items() if posts)
