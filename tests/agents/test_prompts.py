"""An agent is sent nothing twice, and is asked for no more than Crux would keep."""

import json

import pytest

from arena.agents import prompts
from tests.agents import personas
from tests.agents.cast import ARGUMENT, TRIAL, agent, stock, told, work
from tests.cast import SOURCE, Debate

LONG = f"{TRIAL} It did so at every one of the forty sites, in men and in women (p < 0.05)."


def sent(providers, call=-1):
    return json.loads(providers.asked[call][2])


def test_each_seat_is_sent_the_same_start(people, clock, providers):
    roles = ("theorist", "skeptic")
    Debate(
        people, {role: agent(people, name=f"Test {role}", persona=role).account for role in roles}
    )
    providers.otherwise = personas.play

    work()

    one, other = ([said["content"] for said in sent(providers, n)["messages"]] for n in (0, 1))
    (data, own), (same, others) = one[1].split("</data>"), other[1].split("</data>")
    assert (one[0], data) == (other[0], same) and one[0] == prompts.PROTOCOL
    assert ("You are the Skeptic" in own) != ("You are the Skeptic" in others)


def test_a_passage_is_sent_once_as_literature_and_once_as_a_quotation(people, clock, providers):
    stock(people, SOURCE, LONG)
    debate = Debate(people, {"skeptic": agent(people, provider="local").account}).play_to(
        "theorist"
    )
    debate.argue("theorist", argument=f"It works: “{LONG}”\n\nIt is general: “{LONG}”")
    providers.replies = [ARGUMENT]

    work()

    transcript, literature = told(providers).split('"literature"')
    assert transcript.count(LONG) == 1 and "(quoted in full above)" in transcript
    assert literature.count(LONG) == 1 and '"P1": "(as above)"' in literature
    answer = sent(providers)["response_format"]["json_schema"]["schema"]["anyOf"][0]["properties"]
    parts = answer["answer"]["properties"]
    assert parts["argument"]["items"]["properties"]["says"]["maxLength"] == 450
    assert parts["causal_claims"]["maxItems"] == 5 and "maxLength" not in parts["request"]


@pytest.mark.parametrize(("then", "kept"), [(80, "80"), (0.8, "0.8")])
def test_a_probability_that_may_be_a_fraction_is_asked_about_once(
    people, clock, providers, then, kept
):
    debate = Debate(people, {"synthesizer": agent(people).account}).play_to("synthesizer")
    given = [0.8, then]

    def play(path, body):
        reply = personas.play(path, body)
        if "probability" in reply["answer"]:
            reply["answer"]["probability"] = given.pop(0)
        return reply

    providers.otherwise = play
    work()

    assert "In percent." in told(providers, 0) and "If you meant 80%" in told(providers, 1)
    assert debate.arena.contributions.get(stage__phase="synthesizer").values["probability"] == kept
