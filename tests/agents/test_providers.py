"""The real clients, against stand-ins."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import IntegrityError, transaction

from arena.agents import waking
from arena.agents.models import AgentVersion, Call, Work
from arena.config import environment
from tests.agents.cast import ARGUMENT, agent, configuration, skeptics_turn, work
from tests.cast import refused, words
from tests.providers import BROKEN, CUT, HANG, PATHS, REPORTED
from tests.web.test_api import Api


@pytest.mark.parametrize("provider", PATHS)
def test_each_provider_answers_a_turn_and_its_call_is_kept(people, clock, providers, provider):
    debate = skeptics_turn(people, provider)
    providers.replies = [ARGUMENT]
    work()

    [(path, headers, body)], call = providers.asked, Call.objects.get()
    assert f"key-of-{provider}" in headers and "model-2031" in path + body
    assert "You are the Skeptic" in body and "The case of the theorist." in body
    assert ("json_schema" in body) == (provider == "local")
    assert (call.reported_model, call.input_tokens, call.output_tokens) == (REPORTED, 1000, 100)
    assert (call.cost, call.failure, "too small" in call.output) == (4500, "", True)
    assert [who for who, _ in call.input] == ["system", "user"] and call.milliseconds >= 0
    said = debate.arena.contributions.last()
    assert (str(said.author), debate.phase) == ("Test Agent v1 (AI)", "expert")


@pytest.mark.parametrize("provider", ["anthropic", "openai", "google"])
def test_failures_are_shown_as_such_and_tried_again(
    people, clock, providers, settings, signed_in, provider
):
    debate, watcher = skeptics_turn(people, provider), signed_in(people.spectator)
    providers.replies, usual = [429, CUT, BROKEN, HANG, ARGUMENT], settings.AGENT_SECONDS
    failures = [
        "asked Crux to slow down",
        "cut short",
        "could not be read",
        "did not answer in time",
    ]

    for failure in failures:
        settings.AGENT_SECONDS = 2 if providers.replies[0] == HANG else usual
        work()
        work()
        page = words(watcher.get(debate.url()))
        assert f"Its provider, {provider}, failed:" in page and failure in page
        assert "key-of" not in page + str(list(Call.objects.values()))
        clock.forward(minutes=2)
    assert "has stopped" in page and len(providers.asked) == 4
    assert debate.turn_states("skeptic") == ["open"]
    costs = [call.cost for call in Call.objects.all()]
    assert costs[:3] == [0, 4500, 0] and costs[3] > 15_000

    settings.AGENT_SECONDS = usual
    with refused("not-presiding"):
        debate.do(waking.try_again, people.spectator)
    signed_in(people.chair).post(debate.url("calls/again/"))
    work()
    assert debate.phase == "expert"


def test_a_refused_key_is_not_tried_again(people, clock, providers):
    skeptics_turn(people)
    providers.replies = [401]
    work()
    assert (
        Work.objects.filter(state="stuck")
        .get()
        .problem.endswith("it did not accept the key, with error 401.")
    )


def test_a_version_never_changes_and_the_next_is_the_same_voice(people, providers):
    first, other = agent(people), agent(people, name="Test Other")
    assert agent(people) == first
    second = agent(people, temperature=0.2)

    assert (second.number, str(second.account)) == (2, "Test Agent v2 (AI)")
    assert first.account.principal == second.account.principal != other.account.principal
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        AgentVersion.objects.update(model="another")


@pytest.mark.parametrize(
    ("given", "saying"),
    [
        ({"model": "claude-sonnet-latest"}, "“latest” makes this an alias"),
        ({"model": "llama3:Latest"}, "alias"),
        ({"model": "../../files"}, "A model id has"),
        ({"provider": "http://127.0.0.1:9"}, "Choose a script"),
        ({"instructions": "Be brief."}, "Give either"),
    ],
)
def test_a_faulty_agent_is_refused(people, providers, given, saying):
    with refused("invalid", saying):
        agent(people, **given)


def test_only_an_administrator_adds_agents_and_never_with_an_address(people, providers, signed_in):
    Api(people.chair).post("agents", configuration(), 403)
    Api(people.administrator).post("agents", configuration(base_url="http://127.0.0.1:9"), 422)
    signed_in(people.administrator).post("/agents/new/", configuration(name="Test", persona="all"))

    listed = Api(people.chair).get("agents")["items"]
    assert len({one["instructions"] for one in listed}) == 6 and "key-of" not in str(listed)
    assert "Stress-test a claim" in words(signed_in(people.chair).get("/agents/"))


def test_providers_come_from_the_settings(monkeypatch):
    monkeypatch.setenv("CRUX_PROVIDER_ANTHROPIC_KEY", "secret")
    monkeypatch.setenv("CRUX_PROVIDER_LAB_URL", "http://127.0.0.1:8081/v1/")
    found = environment.providers()

    assert [(name, one.kind) for name, one in found.items()] == [
        ("anthropic", "anthropic"),
        ("lab", "compatible"),
    ]
    assert found["lab"].url == "http://127.0.0.1:8081/v1" and "secret" not in repr(found)
    monkeypatch.setenv("CRUX_PROVIDER_OTHER_KEY", "secret")
    with pytest.raises(ImproperlyConfigured, match="CRUX_PROVIDER_OTHER_URL is needed"):
        environment.providers()
