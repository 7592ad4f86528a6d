"""Draws a small template that needs no request, in half the steps of `render_to_string`."""

from functools import cache
from typing import Any

from django.template import Context, Engine, Template
from django.utils.safestring import SafeString


def partial_html(name: str, **values: Any) -> SafeString:
    return _compiled(name).render(Context(values))


@cache
def _compiled(name: str) -> Template:
    return Engine.get_default().get_template(name)
