"""Why a provider gave no answer, and whether to ask again."""

import logging
import re
from datetime import timedelta

from arena.base.logs import WithoutSecrets
from arena.base.model_providers import Provider
from arena.base.text import one_line, shorten

# However long a provider asks Crux to wait.
MOST_WAIT_SECONDS = 900
MOST_LOGGED = 500
# Anthropic says so only in words, under the status of a bad request or of a rate limit.
NO_CREDIT = re.compile(
    r"credit balance|spend limit|usage limits|insufficient.(quota|balance)", re.I
)
WHY = {
    401: "it did not accept the key, with error 401",
    404: "it knows no such model or address, with error 404",
    429: "it asked Crux to slow down",
}

logger = logging.getLogger(__name__)


class ProviderFailure(Exception):
    """The words are shown, so they never hold an address, a key or what the provider said."""

    def __init__(
        self, why: str, *, passing: bool = True, billed: bool = False, retry_after: float = 0
    ) -> None:
        super().__init__(why)
        self.passing, self.billed, self.retry_after = passing, billed, retry_after
        # The provider's own words, with no key in them: for the operator and administrators only.
        self.said = ""

    def wait(self, usual: timedelta) -> timedelta:
        return max(usual, timedelta(seconds=min(max(0, self.retry_after), MOST_WAIT_SECONDS)))

    def logged(self, name: str, provider: Provider, said: object) -> "ProviderFailure":
        words = _message_in(said)
        words = words.replace(provider.key, "…") if provider.key else words
        self.said = shorten(one_line(WithoutSecrets().cleaned(words)), MOST_LOGGED)
        logger.warning(
            "The provider %s failed: %s. It said: %s", name, self, self.said or "nothing"
        )
        return self


class ModelRefused(ProviderFailure):
    """The provider is working, and would not answer this one prompt."""

    def __init__(self, *, billed: bool = False) -> None:
        super().__init__("its model declined to answer", passing=False, billed=billed)


def for_status(
    status: int, said: object, *, out_of_quota: bool = False, retry_after: float | None = None
) -> ProviderFailure:
    if out_of_quota or status == 402 or (status in (400, 429) and NO_CREDIT.search(str(said))):
        return ProviderFailure("its quota or credit is used up", passing=False)
    why = WHY.get(status, f"it answered with error {status}")
    passing = status in (408, 409, 429) or status >= 500
    return ProviderFailure(why, passing=passing, retry_after=retry_after or 0)


def _message_in(said: object) -> str:
    """Each provider wraps it in its own way."""
    while isinstance(said, dict) and (inner := said.get("message") or said.get("error")):
        said = inner
    return str(said)
