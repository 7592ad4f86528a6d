"""Filters that every template has."""

from collections.abc import Mapping
from datetime import datetime

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from arena.base import markup, times

register = template.Library()
register.filter("length_of_time", times.length)


@register.filter
def when(moment: datetime) -> SafeString:
    """A time that the browser rewrites in the viewer's zone."""
    return format_html('<time datetime="{}">{}</time>{}', *_forms_of(moment))


@register.filter
def countdown(moment: datetime) -> SafeString:
    """A deadline that the browser shows as the time left."""
    return format_html('<time datetime="{}" data-countdown>{}</time>{}', *_forms_of(moment))


def _forms_of(moment: datetime) -> tuple[str, str, str]:
    return moment.isoformat(), times.in_words(moment), times.anywhere_on_earth(moment)


@register.filter
def lookup(mapping: Mapping[str, str], key: str) -> str:
    return mapping.get(key, "")


@register.filter
def markdown(text: str) -> SafeString:
    return markup.render(text)


@register.filter
def markdown_line(text: str) -> SafeString:
    return markup.render(text, inline=True)
