"""An agent answers the points that are put to it, or concedes them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from arena.agents import grounding, prompts
from arena.agents.conversation import Conversation, NoValidAnswer, needs_of
from arena.agents.models import Work
from arena.agents.research import Research
from arena.arguments import actions
from arena.arguments.access import ReplyPermissions
from arena.arguments.queries.awaiting import awaiting
from arena.arguments.queries.statements import ArgumentStatement
from arena.base.refusals import Refusal
from arena.engine import Access, hooks
from arena.methods.arguments import Move

MOST_AT_ONCE = 5
MOVES = (Move.CONCEDE, Move.REBUT, Move.UNDERCUT, Move.ANSWER)
TASK = (
    "These await your answer. Concede what has been shown: that is no defeat. Rebut what is "
    "false, undercut what its evidence does not show, and answer each question. Say one or two "
    "sentences on each, with a passage wherever you assert a fact."
)


def owed(work: Work, policy: ReplyPermissions) -> dict[str, list[str]]:
    """The moves that it could make, by the label of each thing that it has not yet been asked."""
    access = policy.access
    if access.procedure.replies is None:
        return {}
    earlier = Work.objects.filter(stage__arena=access.arena, agent=work.agent_id)
    put = {label for labels in earlier.values_list("put_to_it", flat=True) for label in labels}
    moves = {
        one.label: [
            str(move)
            for move in MOVES
            if any(policy.why_not(speaker, one, move) is None for speaker in policy.own)
        ]
        for one in awaiting(policy).all
        if one.label not in put
    }
    return dict([one for one in moves.items() if one[1]][:MOST_AT_ONCE])


class AgentReplies:
    def __init__(
        self,
        work: Work,
        access: Access,
        reading: tuple[Research, list[dict[str, Any]]],
        goes_on: Callable[[], bool],
    ) -> None:
        self.work, self.access, (self.research, shown) = work, access, reading
        policy = ReplyPermissions(access)
        self.moves, self.argument = owed(work, policy), policy.argument
        statements = self.argument.statements
        data = {
            "claim": access.terms.question,
            "awaiting you": [self._described(statements[label]) for label in self.moves],
            "literature": shown,
        }
        seat = ", ".join(role.label for role in access.member.own_roles)
        task = f"Your seat: {seat}. {TASK}\n\n{prompts.shape_of(self._replies())}"
        needs = needs_of(access, "replying")
        self.conversation = Conversation(work, needs, prompts.as_data(data), task, goes_on)

    def run(self) -> None:
        """What it cannot answer stays unanswered, and holds nothing up."""
        with suppress(NoValidAnswer):
            self.conversation.hold(self._replies, self._act_on)
        if self.conversation.goes_on():
            self.work.put_to_it += self.moves
            self.work.save(update_fields=["put_to_it"])

    def _described(self, said: ArgumentStatement) -> dict[str, Any]:
        target = self.argument.statements.get(said.to)
        about = {"in reply to": self._described(target)} if target else {}
        return {"label": said.label, "by": said.deed, "says": said.words, **about}

    def _replies(self) -> dict[str, Any]:
        def shape(moves: list[str]) -> dict[str, Any]:
            evidence = grounding.evidence_schema(self.research.passages, 1)
            parts = {"move": {"enum": moves}, "says": grounding.SENTENCES, "evidence": evidence}
            return prompts.holding(parts)

        return {"replies": prompts.holding({label: shape(m) for label, m in self.moves.items()})}

    def _act_on(self, kind: str, given: Any) -> None:
        """Each is checked before any is sent."""
        is_first = not self.conversation.repairs
        test = hooks.quotation_test(self.access)
        checked = grounding.Grounding(self.research.passages, test, strict=is_first)
        ready = {}
        for label, moves in self.moves.items():
            one = given.get(label) if isinstance(given, dict) else None
            if not (isinstance(one, dict) and one.get("move") in moves):
                checked.faults[label] = f"Answer it, with a move from: {', '.join(moves)}."
            else:
                ready[label] = one["move"], checked.reply(label, one)
        checked.refuse_if_faulty()
        for label, (move, text) in ready.items():
            with suppress(Refusal):  # Replies may have closed, or its quota run out.
                actions.reply(
                    actor=self.work.agent.account,
                    arena=self.access.arena,
                    to=actions.ReplyTarget(label),
                    move=move,
                    text=text,
                )
