"""What each provider documents, against the stand-ins."""

import json
from datetime import timedelta

import pytest

from arena.agents import calling
from arena.agents.failures import ModelRefused, ProviderFailure
from arena.agents.models import Call, Work
from arena.base.clock import now
from tests.agents.cast import ARGUMENT, agent, skeptics_turn, work
from tests.cast import refused, words
from tests.providers import DECLINED, Providers, reply_of
from tests.web.test_api import Api


def called(people, **given):
    return calling.call(Call(agent=agent(people, **given)), [("user", "JSON, please.")], {})


def bodies(providers):
    return [json.loads(body) for *_, body in providers.asked]


def error(status, message, headers=(), /, **more):
    return status, {"error": {"message": message, **more}}, headers


@pytest.mark.parametrize(
    ("provider", "limit"),
    [("local", "max_tokens"), ("anthropic", "max_tokens"), ("openai", "max_completion_tokens")],
)
def test_the_limit_is_sent_under_the_name_that_is_read(people, providers, provider, limit):
    providers.replies = [{}]
    called(people, provider=provider)
    assert {k: v for k, v in bodies(providers)[0].items() if "tokens" in k} == {limit: 1000}


def test_a_server_is_asked_again_without_what_it_turns_down(people, providers):
    no_format = error(400, "This response_format type is unavailable now")
    renamed = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
    providers.replies = [no_format, no_format, renamed, {"a": 1}]

    assert called(people, provider="local").text == '{"a": 1}'
    formats = [body.get("response_format", {}).get("type") for body in bodies(providers)]
    assert formats == ["json_schema", "json_object", None, None]
    assert bodies(providers)[-1]["max_completion_tokens"] == 1000
    assert Call.objects.get().cost == 4500


@pytest.mark.filterwarnings("ignore:Model .* is deprecated")
@pytest.mark.parametrize(
    ("provider", "model", "is_sent"),
    [
        ("anthropic", "claude-sonnet-4-5-20250929", False),
        ("openai", "o3-2025-04-16", False),
        ("local", "anthropic/claude-sonnet-4.5", False),
        ("openai", "gpt-4.1-2025-04-14", True),
        ("openai", "gpt-5.1-2025-11-13", True),
        ("google", "gemini-2.5-pro", True),
        ("local", "olmo-2", True),
    ],
)
def test_a_temperature_is_shown_only_if_it_is_sent(
    people, providers, signed_in, provider, model, is_sent
):
    providers.replies = [{}]
    called(people, provider=provider, model=model, temperature=0.2)

    assert ("temperature" in providers.asked[0][2]) == is_sent
    assert ("at temperature 0.2" in words(signed_in(people.chair).get("/agents/"))) == is_sent
    assert Api(people.chair).get("agents")["items"][0]["temperature"] == (0.2 if is_sent else None)


def test_retry_after_is_honoured_within_a_bound(people, clock, providers):
    skeptics_turn(people)
    providers.replies = [error(429, "Slow.", {"Retry-After": n}) for n in ("47", "86400")]
    providers.replies.append(ARGUMENT)

    for seconds in (47, 900):
        work()
        assert Work.objects.get(state="retrying").due_at == now() + timedelta(seconds=seconds)
        clock.forward(seconds=seconds)
    work()
    assert not providers.replies


DAILY = {
    "@type": "type.googleapis.com/google.rpc.QuotaFailure",
    "violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}],
}


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        ("openai", error(429, "You exceeded your current quota.", code="insufficient_quota")),
        ("anthropic", error(400, "Your credit balance is too low.", type="invalid_request_error")),
        ("anthropic", error(429, "This would exceed your monthly spend limit.")),
        ("google", error(429, "Quota.", code=429, status="RESOURCE_EXHAUSTED", details=[DAILY])),
        ("local", error(402, "Insufficient Balance")),
    ],
)
def test_an_exhausted_quota_says_so_and_is_not_tried_again(people, providers, provider, reply):
    providers.replies = [reply]
    with pytest.raises(ProviderFailure, match="quota or credit is used up") as failure:
        called(people, provider=provider)
    assert not failure.value.passing and len(providers.asked) == 1


@pytest.mark.parametrize("provider", ["anthropic", "openai", "google", "local"])
def test_its_own_words_are_logged_without_the_key(people, providers, caplog, provider):
    providers.replies = [401]
    with pytest.raises(ProviderFailure):
        called(people, provider=provider)
    assert "No, …." in caplog.text and "key-of" not in caplog.text


@pytest.mark.parametrize("provider", ["anthropic", "openai", "google"])
def test_a_redirect_is_not_handed_the_key(people, providers, provider):
    with Providers() as elsewhere:
        providers.replies = [(307, {}, {"Location": elsewhere.urls[provider]})]
        with pytest.raises(ProviderFailure):
            called(people, provider=provider)
    assert (len(providers.asked), elsewhere.asked) == (1, [])


@pytest.mark.parametrize("provider", ["anthropic", "openai", "google"])
def test_a_refusal_is_called_one_and_is_paid_for(people, providers, provider):
    providers.replies = [DECLINED]

    with pytest.raises(ModelRefused):
        called(people, provider=provider)
    call = Call.objects.get()
    assert (call.failure, call.cost) == ("its model declined to answer", 4500)


DETAILS = {"completion_tokens_details": {"reasoning_tokens": 400}}


@pytest.mark.parametrize(
    ("provider", "usage"),
    [
        ("openai", {"completion_tokens": 500, "total_tokens": 1500, **DETAILS}),
        ("local", {"total_tokens": 1500, **DETAILS}),
        ("local", {"total_tokens": 1500}),
        ("google", {"thoughtsTokenCount": 400}),
    ],
)
def test_reasoning_is_counted_once_as_output(people, providers, provider, usage):
    reply = reply_of(provider, "{}", cut=False)
    reply["usageMetadata" if provider == "google" else "usage"] |= usage
    providers.replies = [(200, reply)]
    called(people, provider=provider)

    call = Call.objects.get()
    assert (call.output_tokens, call.reasoning_tokens, call.cost) == (500, 400, 10_500)


@pytest.mark.parametrize(
    "said",
    [
        'Perhaps {"a": 0}. No.</think>\n{"a": 1}',
        '<think>{"a": 0} or {"a": </think>```json\n{"a": 1}\n```',
        '[THINK]{"a": 0}[/THINK]{"a": 1}',
        '<|channel|>analysis<|message|>{"a": 0}<|channel|>final<|message|>{"a": 1}',
        'Of the set {x, y}, and not {}: {"a": 1}',
        '{"a": 1, "quoted": "</think>{}"}',
    ],
)
def test_the_answer_is_read_and_no_draft_of_it(said):
    assert calling.read_object(said)["a"] == 1


@pytest.mark.parametrize(
    "said",
    [
        '<think>{"a": 0}',
        '{"a": 0}</think> I cannot say.',
        '{"b" 2, "c": {"a": 0}}',
        'First {"a": 0}, but then {"a": 1}',
        pytest.param('{"a":' * 100_000, id="deep"),
    ],
)
def test_a_draft_or_a_fragment_is_no_answer(said):
    with refused("invalid"):
        calling.read_object(said)
