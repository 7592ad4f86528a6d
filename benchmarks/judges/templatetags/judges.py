from django import template

from benchmarks.judges.material import GROUPS

register = template.Library()


@register.filter
def evidence_label(id: str) -> str:
    """What a judge cites as "timeline:2", in words."""
    kind, _, number = id.partition(":")
    return f"{GROUPS.get(kind, kind.capitalize())} {number}".strip()
