"""Work that a turn has asked of a group. One member claims it, and answers."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.base.refusals import Refusal, or_not_found
from arena.base.text import checked, plain
from arena.people.models import User
from arena.process import facts
from arena.process.access import Access
from arena.process.actions import comments
from arena.process.actions.acting import acting
from arena.process.actions.record import record
from arena.process.models import Comment, Request
from arena.process.queries.requests import open_requests


def claim(*, actor: User, request: str) -> None:
    with _working_on(actor, request):
        pass


def answer(*, actor: User, request: str, text: str) -> None:
    """The answer is shown with the turn that asked."""
    with _working_on(actor, request) as (access, asked):
        text = checked(
            text, field="text", most=comments.MOST_CHARACTERS, missing="Write the answer."
        )
        asked.answer = comments.append(actor, access, Comment.Kind.REPLY, text, asked.contribution)
        asked.save(update_fields=["answer"])


@contextmanager
def _working_on(actor: User, key: str) -> Iterator[tuple[Access, Request]]:
    """Being in the group is what lets the actor in, even where the arena is private."""
    asked = or_not_found(open_requests(actor).filter(key=plain(key)).first())
    with acting(actor, asked.arena, by_link=True) as access:
        access.require(access.permissions.why_not_write())
        asked.refresh_from_db()
        if asked.answer_id or asked.claimed_by not in (None, actor):
            raise Refusal("claimed", f"{asked.claimed_by} has taken this up.")
        if asked.claimed_by is None:
            asked.claimed_by = actor
            asked.save(update_fields=["claimed_by"])
            record(access.arena, facts.Claimed(asked.group.handle), by=actor)
        yield access, asked
