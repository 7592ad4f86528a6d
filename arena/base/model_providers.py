"""Where a model is reached."""

from dataclasses import dataclass, field

NO_EXTRA = "Crux was installed without its `agents` extra"
# Those that have a protocol of their own. Any other is OpenAI-compatible.
PROVIDER_URLS = {
    "anthropic": "https://api.anthropic.com",
    "google": "https://generativelanguage.googleapis.com",
    "openai": "https://api.openai.com/v1",
}


@dataclass(frozen=True)
class Provider:
    kind: str
    url: str
    key: str = field(default="", repr=False)


def kind_of(name: str) -> str:
    return name if name in PROVIDER_URLS else "compatible"
