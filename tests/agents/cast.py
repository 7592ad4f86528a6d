"""Seats agents through the real actions."""

from arena.agents import actions, worker
from tests.cast import Debate, cite
from tests.replaying import step

ARGUMENT = {"answer": {"argument": "The effect is too small.", "citations": [cite()]}}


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
