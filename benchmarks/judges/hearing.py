"""Asks one judge for one mark."""

from collections.abc import Callable
from dataclasses import dataclass

from arena.agents import calling, prompts
from arena.agents.conversation import MOST_REPAIRS, NoValidAnswer
from arena.agents.models import Call
from arena.agents.providers import Message
from arena.base import text
from arena.base.refusals import Refusal
from arena.engine import Arena
from benchmarks.judges import rubrics
from benchmarks.judges.models import Judge
from benchmarks.judges.states import Post


@dataclass(frozen=True)
class JudgeReply:
    opinion: rubrics.Opinion
    reported_model: str
    # All that it said, with any reply that went back for repair.
    said: str


def hear(
    judge: Judge,
    evidence: rubrics.Evidence,
    about: str,
    arena: Arena | None,
    before_each_call: Callable[[], None],
) -> JudgeReply:
    """A persona's instructions are for a seat, so only an agent's own are sent with the rubric."""
    post, agent, said = Post(judge.post), judge.agent, list[str]()
    shown, own = rubrics.shown_to(post, evidence), "" if agent.persona else agent.instructions
    messages: list[Message] = [
        ("system", f"{own}\n\n{rubrics.instructions(post)}".lstrip()),
        ("user", rubrics.prompt(shown)),
    ]
    for _ in range(MOST_REPAIRS + 1):
        before_each_call()
        made = Call(agent=agent, arena=arena, about=about)
        reply = calling.call(made, messages, rubrics.schema(post, shown))
        said.append(reply.text)
        try:
            opinion = rubrics.read(post, calling.read_object(reply.text), shown)
        except Refusal as refusal:
            messages += [("assistant", reply.text or "…"), ("user", prompts.for_repair(refusal))]
        else:
            points = (reason["point"] for reason in opinion.reasons)
            return JudgeReply(
                opinion, text.one_line(reply.model)[:200], "\n".join([*said, *points])
            )
    raise NoValidAnswer
