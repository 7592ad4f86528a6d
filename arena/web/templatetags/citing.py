from collections.abc import Mapping

from django import template
from django.utils.safestring import SafeString

from arena.evidence.prose import render_cited

register = template.Library()


@register.filter
def cited(text: str, flagged_sources: Mapping[str, str]) -> SafeString:
    """One line of prose, with its identifiers as links."""
    return render_cited(text, flagged_sources=flagged_sources or {}, inline=True)


@register.filter
def cited_prose(text: str, flagged_sources: Mapping[str, str]) -> SafeString:
    """The same for paragraphs."""
    return render_cited(text, flagged_sources=flagged_sources or {})
