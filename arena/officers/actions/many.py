"""One small action, taken on many rows of the docket."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from django.db import transaction

from arena.base.refusals import Refusal
from arena.base.text import count
from arena.officers.actions.clerking import remind
from arena.people.models import User
from arena.process.actions import outcomes
from arena.process.models import Arena


@dataclass(frozen=True)
class DocketStep:
    arena: int
    question: str
    words: str
    is_done: bool


def _remind(actor: User, arena: Arena, seats: Collection[str], reason: str) -> str:
    """A row without a seat stands for everyone who owes."""
    reminded = remind(actor=actor, arena=arena, reason=reason, only=seats if all(seats) else ())
    return f"A reminder to {count(len(reminded), 'person', 'people')}."


def _archive(actor: User, arena: Arena, seats: Collection[str], reason: str) -> str:
    outcomes.archive(actor=actor, arena=arena, reason=reason)
    return "To the archive, where nothing in it can change again."


VERBS: dict[str, Callable[[User, Arena, Collection[str], str], str]] = {
    "remind": _remind,
    "archive": _archive,
}


@transaction.atomic
def act_on_many(
    *, actor: User, verb: str, rows: Mapping[Arena, Collection[str]], reason: str, preview: bool
) -> list[DocketStep]:
    """Where it is refused, that is said and the rest go on. A preview is the same, undone."""
    steps = []
    for arena in sorted(rows, key=lambda arena: arena.pk):
        try:
            words = VERBS[verb](actor, arena, rows[arena], reason)
            steps.append(DocketStep(arena.pk, arena.question, words, True))
        except Refusal as refusal:
            if refusal.fields:
                raise
            steps.append(DocketStep(arena.pk, arena.question, refusal.message, False))
    transaction.set_rollback(preview)
    return steps
