"""Prose in which each identifier is a link, under the short label that its author gave it.

Laying prose out is slow, and its result can be stored. The links are filled in afterwards, since
look-ups and retractions change them.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from importlib.metadata import version

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from arena.base import markup
from arena.base.point_marks import PLACE
from arena.base.text import shorten
from arena.evidence.citations import Citation, NoSourceLookup, standing_mark
from arena.evidence.identifiers import Identifier, mentions
from arena.evidence.quotations import QuotationResult
from arena.evidence.quoting import quotations_in
from arena.evidence.works import FLAGGED

# Raise it with any change to the HTML that some text gives, so that what is stored is made again.
LAYOUT_VERSION = 1
LIBRARIES = ("markdown-it-py", "mdit-py-plugins", "math-core", "nh3")
RENDERER = " ".join([str(LAYOUT_VERSION), *map(version, LIBRARIES)])
LINK = '<a class="{}" href="{}" rel="nofollow noopener noreferrer" data-source="{}">{}</a>'
# For each time that a source is named in a text: where, its ref, and the marks that follow it.
QuotationMarks = list[tuple[int, str, str]]


class Layouts:
    """The texts of one answer or comment, laid out. Any that was not stored is made when asked."""

    def __init__(self, stored: Mapping[str, Sequence[str]] | None = None) -> None:
        self.by_digest = dict(stored or {})

    def of(
        self, text: str, *, inline: bool = False, with_slots: bool = True, is_frame: bool = False
    ) -> Sequence[str]:
        how = f"{'frame' * is_frame}{inline:d}{with_slots:d}"
        key = hashlib.sha256(f"{how}{text}".encode(errors="replace")).hexdigest()
        if key not in self.by_digest:
            self.by_digest[key] = _laid_out(text, inline, with_slots, is_frame)
        return self.by_digest[key]


def render_cited(
    text: str,
    citations: Iterable[Citation] = (),
    flagged_sources: Mapping[str, str] = NoSourceLookup.flagged_sources,
    *,
    inline: bool = False,
    layouts: Layouts | None = None,
    points: Mapping[str, SafeString] | None = None,
    marks: QuotationMarks | None = None,
) -> SafeString:
    """With `points`, the text is a frame, and these go in its places.

    `marks` are for a text that is part of a longer one, in which its quotations were found.
    """
    pieces = list((layouts or Layouts()).of(text, inline=inline, is_frame=points is not None))
    cited, points = {citation.ref: citation for citation in citations}, points or {}
    waiting = defaultdict(list)
    for _, ref, mark in reversed(quotation_marks(text, cited.values()) if marks is None else marks):
        waiting[ref].append(mark)
    pieces[1::2] = [
        _link(name, cited.get(name), flagged_sources) + (waiting[name] or [""]).pop()
        if ":" in name
        else points.get(name, f"=={name}==")
        for name in pieces[1::2]
    ]
    html = "".join(pieces)
    if points:  # A figure's place was laid out as a paragraph, which cannot hold one.
        html = html.replace("<p><figure>", "<figure>").replace("</figure></p>", "</figure>")
    return mark_safe(html)


def quotation_marks(text: str, citations: Iterable[Citation]) -> QuotationMarks:
    """What was written before quotations were checked has none, and is not searched."""
    checked = {citation.ref: citation for citation in citations if citation.checks}
    after: dict[int, str] = defaultdict(str)
    for quoted in quotations_in(text) if checked else ():
        if quoted.ref in checked:
            after[quoted.named_at] += " " + mark_of(checked[quoted.ref].check_of(quoted.words))
    return [(m.start, m.identifier.ref, after[m.start]) for m in mentions(text)] if after else []


def mark_of(result: QuotationResult) -> SafeString:
    said = (result.tone, result.reason or result.place, result.verdict)
    if not result.address:
        return format_html('<span class="tag checked {}" title="{}">quotation {}</span>', *said)
    link = '<a href="{}" class="tag checked {}" title="{}" data-reader>quotation {}</a>'
    return format_html(link, result.address, *said)


def render_uncited(text: str, layouts: Layouts | None = None) -> SafeString:
    return mark_safe((layouts or Layouts()).of(text, with_slots=False)[0])


@lru_cache(maxsize=512)
def _laid_out(text: str, inline: bool, with_slots: bool, is_frame: bool) -> tuple[str, ...]:
    def slots(stretch: str) -> list[tuple[int, int, str]]:
        places = [(m.start(), m.end(), m[1]) for m in PLACE.finditer(stretch) if is_frame]
        # So that no identifier runs on into a place.
        rest = PLACE.sub(lambda place: " " * len(place[0]), stretch) if places else stretch
        cited = [(m.start, m.end, m.identifier.ref) for m in mentions(rest)] if with_slots else []
        return sorted([*places, *cited])

    return tuple(markup.render_with_slots(text, slots, inline=inline)) if text else ("",)


def _link(ref: str, cited: Citation | None, flagged_sources: Mapping[str, str]) -> str:
    source = Identifier.from_ref(ref)
    label, classes = (cited and cited.short_name) or shorten(source.label), "tag"
    # A sealed answer's own sources are not yet among those that its arena may know of.
    own = cited.work.standing if cited and cited.work.standing in FLAGGED else ""
    if standing := own or flagged_sources.get(ref):
        mark = standing_mark(standing)
        label = label if mark.words in label else f"{label} ({mark.words})"
        classes = f"tag {mark.tone}"
    return format_html(LINK, classes, source.url, ref, label)
