"""What these fields offer, as `FieldContext.now`."""

from dataclasses import dataclass

from django.utils.html import format_html
from django.utils.safestring import SafeString

from arena.engine import FieldContext


@dataclass(frozen=True)
class OfferedStatement:
    """A point, a reply, or something that was nominated as observable."""

    label: str
    words: str
    by: str
    colour: str
    status: str = ""
    is_gone: bool = False


@dataclass(frozen=True)
class OnOffer:
    statements: tuple[OfferedStatement, ...] = ()
    # For nominations: what others have nominated, and how many answers have been given before.
    observations: tuple[OfferedStatement, ...] = ()
    answers_before: int = 0
    # For ratings: what the viewer's will be shown as, unless they are pooled.
    named_as: str = ""
    question: str = ""
    # For links from scores: the labels of what was never answered.
    ignored: tuple[str, ...] = ()


def on_offer(context: FieldContext) -> OnOffer:
    return context.now or OnOffer()


def link_to(label: str, context: FieldContext) -> SafeString:
    if not context.points_at or label.startswith("C"):
        return format_html("<b>{}</b>", label)
    return format_html('<a href="{0}{1}/" data-point="{1}">{1}</a>', context.points_at, label)
