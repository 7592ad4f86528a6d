"""Setting a model up, on one page."""

import pytest

from arena.agents import model_setup, playing, provider_store, stress_tests
from arena.agents.models import AgentVersion, Call, StoredProvider
from arena.base.model_providers import Provider
from benchmarks.judges.actions import panel
from tests.agents.cast import work
from tests.cast import refused, words
from tests.providers import Providers
from tests.web.test_api import Api

KEY, PAGE, READY = "zz-pasted-key", "/agents/setup/", {"ready": True}
MODEL = {"model": "model-2031", "input_price": 3, "output_price": 15, "max_tokens": 4000}


@pytest.fixture
def site(providers, settings, monkeypatch):
    """With no variables, and the stand-ins at the providers' addresses."""
    settings.PROVIDERS, settings.STORES_PROVIDERS = {}, True
    hosted = {name: url for name, url in providers.urls.items() if name != "local"}
    monkeypatch.setattr(model_setup, "HOSTED", hosted)
    return providers


def connect(people, url, **given):
    choice = model_setup.ProviderChoice(provider="server", url=url, **given)
    return model_setup.connect(actor=people.administrator, given=choice)


@pytest.mark.parametrize("provider", ["anthropic", "openai", "google"])
def test_a_key_a_model_and_a_test_make_the_personas(site, people, clock, signed_in, provider):
    client, site.models = signed_in(people.administrator), ["model-2031", "model-latest", "embed-1"]
    assert PAGE in client.get("/").text and PAGE in client.get("/agents/").text

    page = client.post(PAGE, {"provider": provider, "key": KEY}, follow=True).text
    assert 'value="model-2031"' in page and 'value="model-latest"' not in page
    assert "embed-1" not in page and KEY in site.listed[0][1]
    assert KEY not in page + str(list(StoredProvider.objects.values())) + site.listed[0][0]

    site.replies = [READY]
    done = client.post(f"{PAGE}?provider={provider}", MODEL | {"test": ""}, follow=True)
    assert "the four personas are ready" in words(done) and "at most $5.00" in words(done)
    stress_tests.start(actor=people.chair, claim="Plaque matters.")
    work()
    assert len(site.asked) > 1 and all(KEY in headers for _, headers, _ in site.asked)


def test_a_failed_test_says_why_without_the_key_and_makes_nothing(site, people, signed_in, caplog):
    connect(people, site.urls["local"], key="key-of-local")
    client, address = signed_in(people.administrator), f"{PAGE}?provider=local"
    site.replies = [401, "Hello."]

    pages = [words(client.post(address, MODEL | {"test": ""})) for _ in range(2)]
    unpriced = client.post(address, {"model": "model-2031", "max_tokens": 4000, "test": ""})
    assert (
        "error 401" in pages[0] and "It said: No, …" in pages[0] and "not with the JSON" in pages[1]
    )
    assert "Give both prices" in words(unpriced) and not AgentVersion.objects.exists()
    assert "key-of" not in str(pages) + caplog.text


def test_a_stored_key_goes_to_no_new_address_and_a_wrong_one_replaces_nothing(site, people):
    connect(people, site.urls["local"], key=KEY)
    site.models = 401
    with refused("provider-failed", "error 401"):
        connect(people, site.urls["local"], key="mistyped")
    assert provider_store.named("local").key == KEY

    with Providers() as other:
        StoredProvider.objects.update(url=other.urls["openai"])
        assert provider_store.named("local") is None
        StoredProvider.objects.update(url=site.urls["local"])
        connect(people, other.urls["local"])
    assert KEY not in str(other.listed) and provider_store.named("local").key == ""


def test_a_key_goes_over_no_open_channel(site, people, monkeypatch):
    monkeypatch.setattr("arena.base.addresses.is_loopback", lambda host: False)
    with refused("invalid", "only over https"):
        connect(people, site.urls["local"], key=KEY)
    assert site.listed == []


def test_faulty_input_is_refused_before_anything_is_sent(site, people):
    url = site.urls["local"]
    for address, given, saying in [
        (url.replace("//", "//me:secret@"), {}, "no password"),
        (f"{url}?key=1", {}, "no password or query"),
        (url, {"key": "two words"}, "not a key"),
        (url, {"name": "openai"}, "name of its own"),
    ]:
        with refused("invalid", saying):
            connect(people, address, **given)
    assert site.listed == []


def test_variables_win_and_a_new_secret_key_asks_for_the_key_again(site, people, settings):
    connect(people, site.urls["local"], key=KEY)
    settings.SECRET_KEY = "another"
    assert "Connect it again" in model_setup.shown(people.administrator)[0].problem

    settings.PROVIDERS = {"local": Provider("compatible", site.urls["openai"], "variable")}
    assert provider_store.available()["local"].key == "variable"
    with refused("invalid", "they win"):
        connect(people, site.urls["local"])


def test_the_api_does_the_same_and_takes_listed_prices(site, people):
    api, server = Api(people.administrator), {"provider": "server", "url": site.urls["local"]}
    site.models = [{"id": "lab/qwen-3", "pricing": {"prompt": "0.000002", "completion": "0.00001"}}]
    Api(people.chair).post("providers", server, 403)

    assert api.post("providers", server | {"key": KEY, "name": "Lab"}) == {"name": "lab"}
    assert KEY not in str(api.get("providers"))
    assert api.get("providers/lab/models")["items"][0]["input_price"] == 2
    site.replies = [READY]
    assert len(api.post("providers/lab/test", {"model": "lab/qwen-3"})["agents"]) == 4
    skeptic = stress_tests.personas().by_role["skeptic"]
    assert (skeptic.family, skeptic.prices) == ("qwen", "$2.00 in and $10.00 out")
    api.post("providers/lab/remove", {})
    assert stress_tests.personas() is None


def test_the_demo_takes_no_provider_and_uses_none_that_is_stored(site, people, settings):
    connect(people, site.urls["local"])
    settings.STORES_PROVIDERS = False
    with refused("no-providers"):
        connect(people, site.urls["local"])
    assert provider_store.available() == {}


def test_a_terminal_takes_the_only_model_or_names_some(providers):
    assert playing._only_model("local") == "model-2031"
    providers.models = ["a-1", "b-2"]
    with refused("no-model", "local has a-1 and b-2"):
        playing._only_model("local")


def test_a_server_of_ones_own_can_run_a_model_tagged_latest_which_cannot_judge(site, people):
    site.models, site.replies = ["llama3.2:latest", "gpt-latest"], [READY]
    about = {"actor": people.administrator, "name": connect(people, site.urls["local"])}

    listed = model_setup.models(**about)
    made = model_setup.test_and_use(given=model_setup.ModelChoice(model="llama3.2:latest"), **about)

    assert ([one.id for one in listed.models], listed.aliases) == ([made[0].model], ("gpt-latest",))
    with refused("invalid", "cannot judge"):
        panel.appoint(
            actor=people.administrator, agents={next(iter(panel.PLACES)): made[0].account_id}
        )


def test_a_test_counts_toward_the_daily_cap_even_if_it_fails(site, people, settings):
    about = {"actor": people.administrator, "name": connect(people, site.urls["local"])}
    given = model_setup.ModelChoice(model="m", input_price=3, output_price=15, max_tokens=100)
    site.replies, settings.AGENT_DAILY_CAP = ["Hello.", READY], 5000

    with refused("invalid", "not with the JSON"):
        model_setup.test_and_use(given=given, **about)
    with refused("over-cap", "daily cap"):
        model_setup.test_and_use(given=given, **about)

    assert (len(site.asked), Call.objects.get().cost) == (1, 4500)


def test_only_operations_that_honour_an_idempotency_key_offer_one(client, db):
    described = client.get("/api/v1/openapi.json").json()["paths"].values()
    writes = (about for path in described for method, about in path.items() if method != "get")

    keyless = {one["operationId"] for one in writes if "Idempotency-Key" not in str(one)}

    assert keyless == {"help.ask", "providers.connect", "providers.test", "stress_tests.claims"}
