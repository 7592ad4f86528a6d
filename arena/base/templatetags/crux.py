"""Filters that every template has."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django import template
from django.utils.safestring import SafeString

from arena.base import markup, text, times

# What follows a time's opening tag, which is all that the viewer's zone changes in a page.
IN_A_ZONE = re.compile(r"(<time [^>]*>)[^<]*</time>(?: \(end of [^)]*\))?")

register = template.Library()
register.filter("length_of_time", times.length)
# In a long list, for `truncatechars`, which looks each character up.
register.filter("shortened", text.shorten)


@register.filter
def when(moment: datetime) -> SafeString:
    """A time that the browser rewrites in the viewer's zone."""
    return _time(moment)


@register.filter
def countdown(moment: datetime) -> SafeString:
    """A deadline that the browser shows as the time left."""
    return _time(moment, " data-countdown")


def _time(moment: datetime, marks: str = "") -> SafeString:
    """None of it is a user's text."""
    words, beside = times.in_words(moment), times.anywhere_on_earth(moment)
    return SafeString(f'<time datetime="{moment.isoformat()}"{marks}>{words}</time>{beside}')


@register.filter
def lookup(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key, "") if mapping else ""


@register.filter
def capitalised(words: object) -> str:
    """For people's words, in place of `capfirst`."""
    return text.capitalised(str(words))


@register.filter
def markdown(text: str) -> SafeString:
    return markup.render(text)


@register.filter
def markdown_line(text: str) -> SafeString:
    return markup.render(text, inline=True)
