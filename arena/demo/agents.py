"""The demo's agents. No model is called: a script fills in whatever schema it is given."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arena.agents import actions
from arena.agents.calling import read_data
from arena.agents.failures import ProviderFailure
from arena.agents.models import AgentVersion
from arena.agents.providers import Message, ModelReply
from arena.demo import paper
from arena.demo.accounts import BY_KEY

SCRIPTED = "This is scripted: no model wrote it, and it has not read the claim."
LINES = {
    "theorist": "A real Theorist would give the mechanism here, and what it predicts.",
    "skeptic": "A real Skeptic would name the weakest step here, and the best rival explanation.",
    "expert": "A real Domain Expert would weigh both sides’ sources here.",
    "synthesizer": "A real Synthesizer would say here what was established, and what is left.",
}
# It has read nothing, so it claims nothing about a source.
NEUTRAL = ("conclude", "context", "other", "assumption")
# With these, and sides that differ on how likely it is, a crux is found.
IF_SETTLED = {"if_true": 80, "if_false": 20}
# The titles of the demo's papers have the first two words, and their texts the others.
SOUGHT = "model-written illustration trial difference"


def after() -> None:
    for persona, label in actions.PERSONAS.items():
        given = actions.Configuration(
            name=f"Demo Scripted {label}",
            provider="a script",
            family="scripted",
            model="script-1",
            persona=persona,
            input_price=0,
            output_price=0,
        )
        actions.create(actor=BY_KEY["administrator"].user(), given=given)
    paper.open_to_everyone()


def reply(
    agent: AgentVersion, messages: Sequence[Message], schema: Mapping[str, Any]
) -> ModelReply:
    """It searches once, for the demo's own papers, and quotes a passage of one as context."""
    offered = {key: shape for one in schema["anyOf"] for key, shape in one["properties"].items()}
    if "claims" in offered:
        raise ProviderFailure("in the demo, a script stands in for it", passing=False)
    words = f"{SCRIPTED} {LINES.get(agent.persona, '')}".strip()
    said: dict[str, Any] = {"sign": True}
    if "search" in offered and len(messages) == 2:
        said = {"search": {"words": SOUGHT, "contrary": False}}
    elif "sign" not in offered:
        kind = next(iter(offered))
        numbers = {"likely": 20 if agent.persona == "skeptic" else 70, **IF_SETTLED}
        lines = ScriptedLines(words, (*NEUTRAL, *_passage(agent, messages)), numbers)
        said = {kind: lines.fill(offered[kind])}
    return ModelReply(json.dumps(said), agent.model, 0, 0)


def _passage(agent: AgentVersion, messages: Sequence[Message]) -> list[str]:
    """The Skeptic takes another source than the rest, since the demo's Senate asks for two."""
    has_searched = messages[2:] and SOUGHT in messages[2][1]
    found = read_data(messages[3][1]).get("sources", []) if has_searched else []
    firsts = [next(iter(one["passages"])) for one in found if one["passages"]]
    return firsts[-1:] if agent.persona == "skeptic" else firsts[:1]


@dataclass(frozen=True)
class ScriptedLines:
    words: str
    # Of any list of options, the first of these that is on it.
    liked: Sequence[str]
    # By a field's name. Any other number is the middle of its range.
    numbers: Mapping[str, int]

    def fill(self, schema: Mapping[str, Any], name: str = "") -> Any:
        if "anyOf" in schema:
            return self.fill(schema["anyOf"][0], name)
        if "enum" in schema:
            return next((one for one in self.liked if one in schema["enum"]), schema["enum"][0])
        ends = schema.get("minimum", 0) + schema.get("maximum", 0)
        match schema.get("type"):
            case "object":
                parts, needed = (
                    schema.get("properties", {}),
                    [*schema.get("required", []), "cruxes"],
                )
                return {key: self.fill(parts[key], key) for key in needed if key in parts}
            case "array":
                return [self.fill(schema["items"])] if schema["items"] else []
            case "integer":
                return self.numbers.get(name, ends // 2)
            case "number":
                return self.numbers.get(name, ends / 2)
        return self.words
