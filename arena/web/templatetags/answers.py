"""The parts of a card that a template would be slow to draw, since a transcript has hundreds."""

from collections.abc import Iterable
from functools import lru_cache

from django import template
from django.urls import reverse
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

from arena.base.partials import partial_html
from arena.reading.cards import CommentCard, ContributionCard
from arena.spec.fields import Field
from arena.spec.fields.answers import ShownValue

register = template.Library()
CONFIDENTIAL = ' <span class="tag warn">confidential</span>'
ANY_KEY = "any-key"


@register.filter
def address(card: ContributionCard | CommentCard, route: str) -> str:
    return _for_any_card(route, card.arena).replace(ANY_KEY, card.key)


@lru_cache(maxsize=256)
def _for_any_card(route: str, arena: int) -> str:
    return reverse(route, args=[arena, ANY_KEY])


@register.filter
def drawn(parts: Iterable[ShownValue]) -> SafeString:
    body, facts = [], []
    for part in parts:
        if part.template == Field.template:
            html = conditional_escape(part.value)
        else:
            html = partial_html(part.template, value=part.value)
        if part.stands_alone:
            body.append(f'<div class="prose">{html}</div>\n')
        else:
            label = f"{conditional_escape(part.label)}{CONFIDENTIAL * part.confidential}"
            facts.append(f"<dt>{label}</dt>\n<dd>{html}</dd>\n")
    return SafeString("".join([*body, '<dl class="facts">', *facts, "</dl>"]))
