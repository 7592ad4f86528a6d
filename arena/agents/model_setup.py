"""An administrator connects a provider, and tests a model, which makes the four personas."""

import re
from dataclasses import dataclass
from decimal import Decimal
from urllib.parse import urlsplit

import pydantic
from django.conf import settings
from django.db import transaction

from arena.agents import actions, calling, model_lists, prompts, provider_store, providers, waking
from arena.agents.failures import ProviderFailure
from arena.agents.model_lists import ModelList
from arena.agents.models import PER_DOLLAR, AgentVersion, StoredProvider
from arena.agents.stress_tests import ROLES
from arena.base import text
from arena.base.addresses import is_private_channel, works_only_here
from arena.base.model_providers import NO_EXTRA, PROVIDER_URLS, Provider, kind_of
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.strict import Strict
from arena.people.access import administrator
from arena.people.models import User

HOSTED = PROVIDER_URLS | {
    "deepseek": "https://api.deepseek.com",
    "openrouter": "https://openrouter.ai/api/v1",
}
SERVER = "server"
ADDRESS = re.compile(r"https?://[\w.:\[\]-]{1,200}(/[\w.~%/+-]{0,80})?", re.ASCII)
TEST_REPLY = {"ready": {"type": "boolean"}}


class ProviderChoice(Strict):
    provider: str = pydantic.Field(
        description=f"{', '.join(HOSTED)}, or `{SERVER}` for any that is OpenAI-compatible."
    )
    key: str = pydantic.Field(default="", repr=False, description="It is never given back.")
    url: str = pydantic.Field(default="", description="Of a server.")
    name: str = pydantic.Field(default="", description="Of a server, as a debate’s rules show it.")


class ModelChoice(Strict):
    """Prices are in dollars for a million tokens. Without them, those of its list are taken."""

    model: str = pydantic.Field(max_length=200)
    input_price: actions.Price | None = None
    output_price: actions.Price | None = None
    max_tokens: int = pydantic.Field(default=4000, ge=16, le=200_000)


@dataclass(frozen=True)
class ShownProvider:
    name: str
    # Empty for one from the variables, whose address may hold a password.
    url: str
    is_stored: bool
    has_key: bool
    problem: str = ""


def why_closed() -> Refusal | None:
    if settings.STORES_PROVIDERS:
        return None
    return Refusal("no-providers", "The demo never calls a model, so it takes no provider.")


def shown(actor: User) -> list[ShownProvider]:
    administrator(actor)
    lost = "Its key cannot be read, since this site’s secret key has changed. Connect it again."
    rows = {
        name: ShownProvider(
            name, one.url if one else "", True, bool(one and one.key), lost * (not one)
        )
        for name, one in provider_store.stored().items()
    }
    for name, given in settings.PROVIDERS.items():
        if given.kind != "scripted":
            rows[name] = ShownProvider(name, "", False, bool(given.key))
    return list(rows.values())


def connect(*, actor: User, given: ProviderChoice) -> str:
    """Returns its name. It is stored only once it has answered, so a slip loses no good key."""
    _require_open(actor)
    name, url = _name_and_address(given)
    if name in settings.PROVIDERS:
        message = f"The operator’s variables set {name}, and they win. Choose its model above."
        raise Invalid("provider", message)
    before, key = provider_store.named(name), given.key.strip()
    if not key and before and before.url == url:  # A stored key goes to no other address.
        key = before.key
    if not re.fullmatch(r"[!-~]{0,2000}", key):
        raise Invalid("key", "That is not a key: it has a space or a special character in it.")
    if not key and name in HOSTED:
        raise Invalid("key", f"Paste a key from your account with {name}.")
    if key and not is_private_channel(url):
        raise Invalid(
            "url", "A key goes only over https, or to this machine. Use an https address."
        )
    provider = Provider(kind_of(name), url, key)
    if not providers.is_installed(provider):
        raise Invalid("provider", f"{NO_EXTRA}.")
    _listed(name, provider)
    provider_store.store(name, provider)
    waking.start_again(name)
    return name


@transaction.atomic
def remove(*, actor: User, name: str) -> None:
    """Its key is deleted, and its agents stop."""
    _require_open(actor)
    if not StoredProvider.objects.filter(name=name).delete()[0]:
        raise NotFound
    actions.withdraw(AgentVersion.objects.filter(provider=name, account__is_active=True))


def models(*, actor: User, name: str) -> ModelList:
    _require_open(actor)
    return _listed(name, _real(name))


def test_and_use(*, actor: User, name: str, given: ModelChoice) -> list[AgentVersion]:
    """One short call. If it is answered, stress tests use this model from now on."""
    _require_open(actor)
    provider = _real(name)
    model = text.checked(text.one_line(given.model), field="model", most=200, missing="Choose one.")
    if fault := actions.why_not_pinned(model, provider):
        raise Invalid("model", fault)
    prices = _prices(name, provider, model, given)
    candidate = AgentVersion(provider=name, model=model, max_tokens=given.max_tokens)
    candidate.input_price, candidate.output_price = (int(one * PER_DOLLAR) for one in prices)
    _test(candidate)
    with transaction.atomic():
        waking.start_again(name)
        return make_personas(actor, name, model, prices, given.max_tokens)


def make_personas(
    actor: User, provider: str, model: str, prices: tuple[Decimal, Decimal], max_tokens: int
) -> list[AgentVersion]:
    maker = re.search(r"[a-z]{2,40}", model.rpartition("/")[2].lower())
    is_openais = provider == "openai" or re.match(r"o\d", model.rpartition("/")[2])
    family = "gpt" if is_openais else maker[0] if maker else provider
    return [
        actions.create(
            actor=actor,
            given=actions.Configuration(
                name=actions.PERSONAS[persona],
                provider=provider,
                family=family,
                model=model,
                persona=persona,
                max_tokens=max_tokens,
                input_price=prices[0],
                output_price=prices[1],
            ),
        )
        for persona in ROLES
    ]


def _require_open(actor: User) -> None:
    administrator(actor)
    if refusal := why_closed():
        raise refusal


def _real(name: str) -> Provider:
    if (provider := provider_store.named(name)) is None or provider.kind == "scripted":
        raise NotFound
    return provider


def _name_and_address(given: ProviderChoice) -> tuple[str, str]:
    url = given.url.strip().rstrip("/")
    if given.provider in HOSTED:
        if url:
            raise Invalid("url", f"{given.provider} has its own address. Leave this empty.")
        return given.provider, HOSTED[given.provider]
    if given.provider != SERVER:
        raise Invalid("provider", f"Choose {text.listing([*HOSTED, SERVER], 'or')}.")
    try:
        host = urlsplit(url).hostname if ADDRESS.fullmatch(url) and urlsplit(url).port != 0 else ""
    except ValueError:
        host = ""
    if not host:
        raise Invalid("url", "Give a web address, with no password or query in it.")
    name = given.name.strip().lower() or ("local" if works_only_here(url) else host[-40:])
    if name in HOSTED or not re.fullmatch(r"[a-z0-9][a-z0-9.-]{0,39}", name):
        raise Invalid("name", "Give it a name of its own: up to 40 letters, digits and hyphens.")
    return name, url if urlsplit(url).path else f"{url}/v1"


def _listed(name: str, provider: Provider) -> ModelList:
    try:
        return model_lists.models_of(name, provider)
    except ProviderFailure as failure:
        raise _refusal(f"Crux could not list the models of {name}", failure) from None


def _prices(
    name: str, provider: Provider, model: str, given: ModelChoice
) -> tuple[Decimal, Decimal]:
    if given.input_price is not None and given.output_price is not None:
        return given.input_price, given.output_price
    if given.input_price is None and given.output_price is None:
        own = next((one for one in _listed(name, provider).models if one.id == model), None)
        if own and own.input_price is not None and own.output_price is not None:
            if max(own.input_price, own.output_price) <= 10_000:
                return own.input_price, own.output_price
        elif works_only_here(provider.url) and not provider.key:
            return Decimal(0), Decimal(0)
    lacking = "input_price" if given.input_price is None else "output_price"
    raise Invalid(lacking, "Give both prices, from the provider’s own page. The caps go by them.")


def _test(agent: AgentVersion) -> None:
    asked = f'Reply with the JSON object {{"ready": true}}.\n\n{prompts.shape_of(TEST_REPLY)}'
    try:
        reply = calling.try_out(agent, [("user", asked)], prompts.schema_of(TEST_REPLY))
    except calling.OverSpendingCap as capped:
        raise Refusal("over-cap", f"The test was not made. {capped}") from None
    except ProviderFailure as failure:
        raise _refusal("The test failed", failure) from None
    try:
        calling.read_object(reply.text)["ready"]
    except (Refusal, KeyError):
        message = "The model answered, but not with the JSON that it was asked for. Try another."
        raise Invalid("model", message) from None


def _refusal(opening: str, failure: ProviderFailure) -> Refusal:
    said = f" It said: {failure.said}" if failure.said else ""
    return Refusal("provider-failed", f"{opening}: {failure}.{said}")
