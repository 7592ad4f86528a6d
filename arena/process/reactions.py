"""How facts travel up. A handler runs in the action's own transaction, under the arena's lock.

So whatever it queues is queued exactly when the action happened, and if it fails, so does that.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from arena.base.hooks import Hook
from arena.people.actions import IssuedLink
from arena.people.models import User
from arena.process.models import Arena, Comment, Contribution, Stage

Handler = TypeVar("Handler", bound=Callable[..., None])

# By the kind of news. `on` adds to them.
_handlers = defaultdict[type, Hook[Callable[..., None]]](Hook)


@dataclass(frozen=True)
class TurnsDealt:
    """Who owes what may have changed. It follows from the record, so it is no event."""

    stage: Stage


@dataclass(frozen=True)
class Contributed:
    """An answer is in. A handler that refuses it undoes it."""

    contribution: Contribution


@dataclass(frozen=True)
class CommentAdded:
    """A comment of any kind is in."""

    comment: Comment


@dataclass(frozen=True)
class Unseated:
    """A recusal has emptied these roles' seats. Whoever convened the arena may fill them."""

    roles: frozenset[str]


@dataclass(frozen=True)
class Reopened:
    """The outcome has been sent back, and nothing may follow from it."""


@dataclass(frozen=True)
class OfficeEnded:
    """An office of the whole site, so that it is about no one arena."""


@dataclass(frozen=True)
class TieNoticed:
    """This judge has a tie to a party of which no officer here may be told."""

    person: User


@dataclass(frozen=True)
class CreditEarned:
    """A payout should be proposed: thousandths by payee, some of whom must not be named."""

    shares: Mapping[int, int]
    unnamed: frozenset[int]


@dataclass(frozen=True)
class PublicViewChanged:
    """What a spectator can read may have changed, so any copy of that must be made again."""


@dataclass(frozen=True)
class StageCounted:
    """With the answers that count in it."""

    stage: Stage
    answers: list[Contribution]


@dataclass(frozen=True)
class LinkAddressed:
    """A personal link is meant for an email address. Its secret must stay out of the record."""

    issued: IssuedLink


def on(*kinds: type) -> Callable[[Handler], Handler]:
    """The handler is given the arena, the fact and its actor."""

    def register(handler: Handler) -> Handler:
        for kind in kinds:
            _handlers[kind].add(handler)
        return handler

    return register


def tell(arena: Arena | None, news: Any, by: User | None = None) -> None:
    for handler in _handlers[type(news)]:
        handler(arena, news, by)
