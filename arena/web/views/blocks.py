"""An arena's page is regions of blocks, so that a live update replaces only what changed."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

from django.utils import timezone
from django.utils.safestring import SafeString

from arena.base.caches import MemoryCache
from arena.base.hooks import Hook
from arena.base.partials import partial_html
from arena.base.templatetags.crux import IN_A_ZONE
from arena.process.access import Access


def fingerprint(value: Any) -> str:
    """Of redacted values only, since the browser is sent it."""
    return _digest(repr(value))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


@dataclass(frozen=True)
class RenderedBlock:
    id: str
    revision: str
    html: str
    # A form that is being typed in: only its marked parts may be replaced.
    keep: bool = False

    @cached_property
    def tag(self) -> str:
        """What a browser says to show that it has this."""
        return _digest(f"{self.id} {self.revision}")[:8]

    @cached_property
    def size(self) -> int:
        """In a cache. It counts `encoded` too."""
        return 200 + 2 * len(self.html)

    @cached_property
    def encoded(self) -> bytes:
        """With its wrapper. A long transcript would otherwise be encoded again for each view."""
        marks = f'data-revision="{escape(self.revision)}" data-tag="{self.tag}"'
        opening = f'<div id="{escape(self.id)}" {marks}{" data-keep" * self.keep}>'
        return f"{opening}{self.html}</div>".encode()


Regions = Mapping[str, list[RenderedBlock]]
_drawn = MemoryCache[RenderedBlock](6_000_000, lambda block: block.size)


@dataclass(frozen=True)
class Block:
    """It has no form, and is drawn from its redacted value alone."""

    id: str
    template: str
    value: Any

    def rendered(self) -> RenderedBlock:
        key = (self.id, self.template, fingerprint(self.value), timezone.get_current_timezone())
        return _drawn.get(key) or _drawn.put(key, self.drawn(key[2]))

    def drawn(self, revision: str = "") -> RenderedBlock:
        """By default its revision follows its HTML, and is the same in every time zone."""
        html = partial_html(self.template, it=self.value)
        return RenderedBlock(self.id, revision or _digest("".join(IN_A_ZONE.split(html))), html)


# Upper packages add blocks that change as answers come in, such as a price or a leaderboard.
LIVE_BLOCKS = Hook[Callable[[Access], list[Block]]]()


def as_html(regions: Regions) -> dict[str, SafeString]:
    return {name: SafeString(as_bytes(name, blocks).decode()) for name, blocks in regions.items()}


def as_bytes(region: str, blocks: list[RenderedBlock]) -> bytes:
    opening = f'<div id="{region}" class="region">'.encode()
    return b"".join([opening, *[block.encoded for block in blocks], b"</div>"])


def as_json(regions: Regions, shown: Mapping[str, Collection[str]] | None = None) -> dict[str, Any]:
    """`shown` has the tags of each region's blocks in the browser, and those are left out."""

    def entry(block: RenderedBlock, had: Collection[str]) -> dict[str, Any]:
        drawn = (
            {} if block.tag in had else {"html": block.html, "keep": block.keep, "tag": block.tag}
        )
        return {"id": block.id, "revision": block.revision, **drawn}

    shown = shown or {}
    return {
        name: [entry(block, shown.get(name, ())) for block in blocks]
        for name, blocks in regions.items()
        if shown.get(name) != [block.tag for block in blocks]
    }


def tags_of(regions: Regions) -> dict[str, list[str]]:
    return {name: [block.tag for block in blocks] for name, blocks in regions.items()}
