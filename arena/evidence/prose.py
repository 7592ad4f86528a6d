"""Prose in which each identifier is a link, under the short label that its author gave it.

Laying prose out is slow, and its result can be stored. The links are filled in afterwards, since
look-ups and retractions change them.
"""

import hashlib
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
from arena.evidence.works import FLAGGED

# Raise it with any change to the HTML that some text gives, so that what is stored is made again.
LAYOUT_VERSION = 1
LIBRARIES = ("markdown-it-py", "mdit-py-plugins", "math-core", "nh3")
RENDERER = " ".join([str(LAYOUT_VERSION), *map(version, LIBRARIES)])
LINK = '<a class="{}" href="{}" rel="nofollow noopener noreferrer">{}</a>'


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
) -> SafeString:
    """With `points`, the text is a frame, and these go in its places."""
    pieces = list((layouts or Layouts()).of(text, inline=inline, is_frame=points is not None))
    cited, points = {citation.ref: citation for citation in citations}, points or {}
    pieces[1::2] = [
        _link(name, cited.get(name), flagged_sources)
        if ":" in name
        else points.get(name, f"=={name}==")
        for name in pieces[1::2]
    ]
    html = "".join(pieces)
    if points:  # A figure's place was laid out as a paragraph, which cannot hold one.
        html = html.replace("<p><figure>", "<figure>").replace("</figure></p>", "</figure>")
    return mark_safe(html)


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
    label, classes = (cited and cited.label) or shorten(source.label), "tag"
    # A sealed answer's own sources are not yet among those that its arena may know of.
    own = cited.work.standing if cited and cited.work.standing in FLAGGED else ""
    if standing := own or flagged_sources.get(ref):
        mark = standing_mark(standing)
        label = label if mark.words in label else f"{label} ({mark.words})"
        classes = f"tag {mark.tone}"
    return format_html(LINK, classes, source.url, label)
