"""Logs: one JSON object a line, with no personal link, token or key in it."""

import json
import logging
import logging.config
import re
import threading
import time
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest, HttpResponse

logger = logging.getLogger(__name__)
request_logger = logging.getLogger("arena.requests")

# A personal link, which may be escaped inside another address.
SECRET_IN_PATH = re.compile(
    r"((?:/|%2F)(?:join|letter|link|shared|calendar|unsubscribe|r(?:(?:/|%2F)(?:seat|remote|keep))?)(?:/|%2F)+)[\w-]+",
    re.IGNORECASE,
)
# What each pattern matches is dropped, but for its first group.
OTHER_SECRETS = [
    re.compile(pattern)
    for pattern in (
        # Any value in a query, such as a provider's code or a service's key.
        r"([?&][\w.%-]+=)[^\s&\"']+",
        r"(://[^\s/:@]*:)[^\s/]+(?=@)",
        r"(\b(?:[Bb]earer|Basic) +)[\w.~+/=-]{8,}",
        r"(crux_)[\w-]{43}",
        # A JSON Web Token.
        r"()\beyJ[\w-]+\.[\w-]+\.[\w-]*",
    )
]
# A shorter key would blank out ordinary words.
SHORTEST_KEY = 8
DETAILS = ("method", "path", "status", "milliseconds")


class WithoutSecrets(logging.Formatter):
    """Plain text. `keys` are the installation's own, which no pattern would know."""

    def __init__(self, keys: Iterable[str] = (), layout: str | None = None) -> None:
        super().__init__(layout)
        self.keys = sorted((key for key in keys if len(key) >= SHORTEST_KEY), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        return self.cleaned(super().format(record))

    def cleaned(self, text: str) -> str:
        for key in self.keys:
            text = text.replace(key, "…")
        for secret in (SECRET_IN_PATH, *OTHER_SECRETS):
            text = secret.sub(r"\1…", text)
        return text


class JsonLines(WithoutSecrets):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
            **{name: getattr(record, name) for name in DETAILS if hasattr(record, name)},
        }
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            status = getattr(record, "status_code", None)
            line |= {"method": request.method, "path": request.path, "status": status}
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(
            {k: self.cleaned(v) if isinstance(v, str) else v for k, v in line.items()}
        )


def configure(settings: dict[str, Any]) -> None:
    """Warnings and dying threads would otherwise write straight to standard error."""
    logging.config.dictConfig(settings)
    logging.captureWarnings(True)
    if threading.excepthook is threading.__excepthook__:
        threading.excepthook = lambda fault: logger.error(
            "A thread died.", exc_info=fault.exc_value
        )


def each_request(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """It names no account and no address, since who asked and when can unmask an answer."""

    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = get_response(request)
        taken = round(1000 * (time.perf_counter() - start), 1)
        values = (request.method, request.path, response.status_code, taken)
        request_logger.info(
            "%s %r %s %s ms", *values, extra=dict(zip(DETAILS, values, strict=True))
        )
        return response

    return middleware
