"""Asking a model until it gives a reply that Crux can act on."""

from collections.abc import Callable
from typing import Any

from arena.agents import calling, prompts
from arena.agents.models import Call, Work
from arena.agents.providers import Message
from arena.base.hooks import Hook
from arena.base.refusals import Refusal
from arena.engine import Access

MOST_REPAIRS = 3
# Given some work and what it calls for, such as "skeptic" and "citing", each gives instructions.
MORE_INSTRUCTIONS = Hook[Callable[[Work, frozenset[str]], list[str]]]()


class NoValidAnswer(Exception):
    """It was told what was wrong as often as is allowed."""


def needs_of(access: Access, *tasks: str) -> frozenset[str]:
    """Its roles, each by its key and by its ref, and what it is about to do."""
    roles = access.member.own_roles
    return frozenset(
        [*tasks, *(r.key for r in roles), *(r.ref.removeprefix("role:") for r in roles)]
    )


class Conversation:
    """`goes_on` is asked before each call, and says whether there is still something to answer."""

    def __init__(
        self, work: Work, needs: frozenset[str], data: str, task: str, goes_on: Callable[[], bool]
    ) -> None:
        self.work, self.goes_on, self.repairs = work, goes_on, 0
        more = (said for source in MORE_INSTRUCTIONS for said in source(work, needs))
        opening = "\n\n".join(dict.fromkeys([data, work.agent.instructions, *more, task]))
        self.messages: list[Message] = [("system", prompts.PROTOCOL), ("user", opening)]

    def hold(
        self, replies: Callable[[], dict[str, Any]], act_on: Callable[[str, Any], str | None]
    ) -> None:
        """`replies` has the schema of each kind of reply, by its one key.

        `act_on` is given a kind and its content. It returns what to say next, or None to end.
        """
        while self.goes_on():
            made = Call(agent=self.work.agent, arena_id=self.work.stage.arena_id, work=self.work)
            offered = replies()
            said = calling.call(made, self.messages, prompts.schema_of(offered)).text
            try:
                reply = calling.read_object(said)
                if not (len(reply) == 1 and reply.keys() <= offered.keys()):
                    raise Refusal("invalid", f"Give one key, from: {', '.join(offered)}.")
                if (told := act_on(*next(iter(reply.items())))) is None:
                    return
            except Refusal as refusal:
                if refusal.code != "invalid":
                    raise
                if self.repairs == MOST_REPAIRS:
                    raise NoValidAnswer from None
                self.repairs += 1
                told = prompts.for_repair(refusal)
            self.messages += [("assistant", said or "…"), ("user", told)]
