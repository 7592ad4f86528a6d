"""The fields of an answer. A long transcript has hundreds, and a template is slow to loop."""

from collections.abc import Iterable

from django import template
from django.template.loader import render_to_string
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

from arena.spec.fields import Field
from arena.spec.fields.answers import ShownValue

register = template.Library()
CONFIDENTIAL = ' <span class="tag warn">confidential</span>'


@register.filter
def drawn(parts: Iterable[ShownValue]) -> SafeString:
    body, facts = [], []
    for part in parts:
        if part.template == Field.template:
            html = conditional_escape(part.value)
        else:
            html = render_to_string(part.template, {"value": part.value})
        if part.stands_alone:
            body.append(f'<div class="prose">{html}</div>\n')
        else:
            label = f"{conditional_escape(part.label)}{CONFIDENTIAL * part.confidential}"
            facts.append(f"<dt>{label}</dt>\n<dd>{html}</dd>\n")
    return SafeString("".join([*body, '<dl class="facts">', *facts, "</dl>"]))
