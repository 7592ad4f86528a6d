"""Seats agents through the real actions."""

import json
from dataclasses import replace

from arena.agents import actions, worker
from arena.evidence import library
from arena.evidence.models import Name
from arena.evidence.works import work as publication
from tests.cast import Debate
from tests.replaying import step

ARGUMENT = {
    "answer": {
        "argument": [{"says": "The effect is too small.", "kind": "assumption", "evidence": []}]
    }
}
TRIAL = "Plaque removal slowed decline by 27% over 18 months."
NULL = "Plaque removal did not slow decline in 1,965 people."


@step
def stock(people, ref, *abstract, title="Plaque removal and decline", **more):
    """A paper in the library, with its abstract."""
    listed = publication(title=title, authors=["Group, Test"], date=2020, refs=[ref], **more)
    library.enter([listed], people.administrator)
    library.learn(Name.objects.get(ref=ref), replace(listed, abstract=abstract), "PubMed")


def arguing(*passages, says="It is so.", **more):
    evidence = [{"passage": p, "stance": "supports", "design": "cohort", **more} for p in passages]
    return {"answer": {"argument": [{"says": says, "kind": "evidence", "evidence": evidence}]}}


def told(providers, call=-1):
    """The last thing that the model was sent in a call."""
    return json.loads(providers.asked[call][2])["messages"][-1]["content"]


def configuration(**given):
    usual = {"name": "Test Agent", "provider": "openai", "family": "gpt", "model": "model-2031"}
    prices = {"input_price": 3, "output_price": 15, "max_tokens": 1000, "persona": "skeptic"}
    return usual | prices | given


@step
def agent(people, **given):
    chosen = actions.Configuration(**configuration(**given))
    return actions.create(actor=people.administrator, given=chosen)


def scripted(people, name, persona="judge"):
    free = {"input_price": 0, "output_price": 0}
    return agent(people, name=name, provider="a script", persona=persona, **free).account


def work():
    worker.answer_offers()
    worker.take_due_turns()


def skeptics_turn(people, provider="openai", **terms):
    """A debate in which it is an agent's turn, and nothing has yet been sent to its provider."""
    debate = Debate(people, {"skeptic": agent(people, provider=provider).account}, **terms)
    return debate.play_to("skeptic")
