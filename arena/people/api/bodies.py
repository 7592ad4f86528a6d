"""Reads a request's JSON, within limits, so that no operation meets what it could not store."""

import re
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError
from ninja.parser import Parser

from arena.base import json_files
from arena.base.refusals import Refusal

# PostgreSQL can neither store nor compare a NUL, and half of a surrogate pair is not text.
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class Bodies(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        try:
            written = request.body.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise Refusal("invalid", "Send the body as JSON, in UTF-8.") from None
        try:
            return json_files.parse(written, _storable)
        except Refusal as refusal:
            raise Refusal("invalid", refusal.message) from None


def explain_faults(api: NinjaAPI) -> None:
    """Ninja says only that a body cannot be parsed, and keeps the reason as the cause."""

    @api.exception_handler(HttpError)
    def explained(request: HttpRequest, error: Exception) -> HttpResponse:
        cause = error.__cause__
        told = cause if isinstance(cause, Refusal) else Refusal("invalid", f"{error}.")
        return api.on_exception(request, told)

    @api.exception_handler(RequestDataTooBig)
    def too_big(request: HttpRequest, error: Exception) -> HttpResponse:
        megabytes = (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) // 10**6
        message = f"The request is too large. The limit is {megabytes} MB."
        return api.on_exception(request, Refusal("too-big", message))


def _storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {_storable(key): _storable(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_storable(inner) for inner in value]
    return UNSTORABLE.sub("", value) if isinstance(value, str) else value
