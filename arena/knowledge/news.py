"""How the packages above say what they know of a hypothesis, and hear when it moves."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from arena.base.hooks import Hook
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.people.access import Viewer
from arena.people.models import User

MoveKind = Literal["finding", "provisional", "result", "retraction", "settlement", "revision"]


@dataclass(frozen=True)
class QuestionMoved:
    hypothesis: int
    kind: MoveKind
    # Such as "A new finding: 70% likely". It names nobody and quotes nobody.
    words: str
    # The same for the same news, so that nobody hears it twice.
    key: str
    # Whether someone may know of its cause.
    is_seen_by: Callable[[User], bool]
    experiment: int | None = None
    # The lab whose unpublished work its cause is.
    lab: int | None = None


@dataclass(frozen=True)
class QuestionChange:
    """A line of a brief's history."""

    at: datetime
    words: str
    address: str
    why: str = ""
    # It does not bear on whether the claim is true, so it gives way to those that do.
    is_minor: bool = False


@dataclass(frozen=True)
class RelatedWork:
    """A line of a brief's list of work, such as a "Senate proposal" that is "being voted on"."""

    kind: str
    title: str
    address: str
    state: str
    # If it is an arena, so that it is listed once.
    arena: int | None = None


# Each is called in the transaction of what moved it, which may hold an arena's lock.
ON_QUESTION_MOVED = Hook[Callable[[QuestionMoved], None]]()
HYPOTHESIS_CHANGES = Hook[Callable[[Viewer, HypothesisView], Iterable[QuestionChange]]]()
HYPOTHESIS_WORK = Hook[Callable[[Viewer, HypothesisView], Iterable[RelatedWork]]]()
# Each says whether something of its own rests on the words of the hypothesis with this id.
HYPOTHESIS_USES = Hook[Callable[[int], bool]]()


def tell(moved: QuestionMoved) -> None:
    for listener in ON_QUESTION_MOVED:
        listener(moved)
