"""An agent's turn: it is asked, may search, and answers through the same actions as a person."""

from collections.abc import Callable
from typing import Any

from arena.agents import calling, prompts, research
from arena.agents.models import Call, Work
from arena.agents.providers import Message
from arena.base.refusals import Refusal
from arena.engine import Access, answering, spec
from arena.reading.history import open_arena

MOST_SEARCHES = 4
MOST_REPAIRS = 3


class NoValidAnswer(Exception):
    """It was told what was wrong as often as is allowed."""


class AgentTurn:
    """`goes_on` is asked before each call, and says whether the turn is still there to answer."""

    def __init__(self, work: Work, access: Access, goes_on: Callable[[], bool]) -> None:
        self.work, self.access, self.goes_on = work, access, goes_on
        self.phase = access.procedure.phase(work.stage.phase)
        self.prompt = prompts.prompt_for(access)
        self.replies = dict(self.prompt.replies)
        self.messages: list[Message] = [
            ("system", f"{work.agent.instructions}\n\n{prompts.PROTOCOL}"),
            ("user", self.prompt.text),
        ]
        self.searches, self.shown = 0, set[str]()
        self.who: dict[str, Any] = {
            "actor": work.agent.account,
            "arena": access.arena,
            "phase": self.phase.key,
        }

    def run(self) -> None:
        repairs = 0
        while self.goes_on():
            made = Call(agent=self.work.agent, arena=self.access.arena, work=self.work)
            said = calling.call(made, self.messages, prompts.schema_of(self.replies)).text
            try:
                if (told := self._act_on(*self._read(said))) is None:
                    return
            except Refusal as refusal:
                if refusal.code != "invalid":
                    raise
                if (repairs := repairs + 1) > MOST_REPAIRS:
                    raise NoValidAnswer from None
                told = prompts.for_repair(refusal)
            self.messages += [("assistant", said or "…"), ("user", told)]

    def _read(self, said: str) -> tuple[str, Any]:
        reply = calling.read_object(said)
        if not (len(reply) == 1 and reply.keys() <= self.replies.keys()):
            raise Refusal("invalid", f"Give one key, from: {', '.join(self.replies)}.")
        return next(iter(reply.items()))

    def _act_on(self, kind: str, given: Any) -> str | None:
        """What to tell it next, or None if that ends the turn."""
        if kind == "search":
            return self._search(given)
        if kind == "answer":
            self._answer(given)
        elif kind == "decline":
            answering.decline(reason=str(given), **self.who)
        elif kind == "sign" and given is True:
            answering.sign(edition=self.prompt.edition, **self.who)
        elif kind != "pass":
            raise Refusal("invalid", "To sign, give true. Otherwise decline, with your reason.")
        return None

    def _search(self, given: Any) -> str:
        asked = given if isinstance(given, dict) else {}
        if asked.get("in") not in ("library", "pubmed") or not isinstance(asked.get("words"), str):
            raise Refusal("invalid", "A search has `in`, which is library or pubmed, and `words`.")
        found = research.search(self.access, asked["in"], asked["words"])
        self.shown.update(one["ref"] for one in found if isinstance(one, dict))
        self.searches += 1
        if self.searches < MOST_SEARCHES:
            return f"{prompts.as_data(found)}\nSearch again, or answer."
        del self.replies["search"]
        return f"{prompts.as_data(found)}\nThat was your last search. Now answer."

    def _answer(self, given: Any) -> None:
        answers, stage = self._by_item(given), self.work.stage
        access = open_arena(self.work.agent.account, stage.arena_id)
        access.require(access.turns.why_not_answer(self.phase, stage.round))
        cleaned = answering.validate(access, self.phase, answers)
        cited = {
            c.ref
            for values in cleaned.values()
            for c in spec.citations_in(self.phase.fields, values)
        }
        if faults := research.unresolved(access, sorted(cited), self.shown):
            raise Refusal("invalid", "A citation does not resolve.", faults)
        answering.submit(given=answers, round=stage.round, edition=self.prompt.edition, **self.who)
        if self.phase.is_joint:
            answering.sign(edition=self.prompt.edition + 1, **self.who)
        elif self.phase.answers == "repeatable" and not self.phase.is_ongoing:
            answering.finish(round=stage.round, **self.who)

    def _by_item(self, given: Any) -> answering.Answers:
        if not isinstance(given, dict):
            raise Refusal("invalid", "An answer is an object.")
        if not self.phase.is_packed:
            return {self.prompt.item: given}
        parts = {
            str(number or "whole"): number for number in self.access.turns.asked_items(self.phase)
        }
        if given.keys() - parts.keys() or not all(isinstance(v, dict) for v in given.values()):
            raise Refusal("invalid", f"Give an object for each of: {', '.join(parts)}.")
        return {parts[name]: values for name, values in given.items()}
