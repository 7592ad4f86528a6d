"""A file of the manual as a page. Its anchors are GitHub's, so one link works in both places."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

from arena.base import fulltext

# The files beside the pages that may be fetched. A script is shown, and not downloaded.
FILE_TYPES = {".png": "image/png", ".py": "text/plain; charset=utf-8"}

_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
# They hold nobody's words, so unlike a cache this need not be emptied by an erasure.
_pages: dict[str, "ManualPage"] = {}


@dataclass(frozen=True)
class ManualSection:
    """A heading, and the words up to the next. The page's own title is the first."""

    level: int
    title: str
    anchor: str
    paragraphs: list[str]

    @cached_property
    def indexed(self) -> str:
        return fulltext.indexed("\n".join([self.title, *self.paragraphs]))


@dataclass(frozen=True)
class ManualPage:
    name: str
    sections: list[ManualSection]
    html: SafeString

    @property
    def title(self) -> str:
        return self.sections[0].title

    @property
    def address(self) -> str:
        return address_of(self.name)

    @property
    def outline(self) -> list[ManualSection]:
        return [section for section in self.sections if section.level == 2]


@cache
def address_of(place: str) -> str:
    """From a page's name, with any `#anchor`."""
    name, mark, anchor = place.partition("#")
    return reverse("manual_page", args=[name]) + mark + anchor


def files() -> dict[str, Path]:
    return {path.name: path for path in settings.MANUAL_DIR.iterdir() if path.suffix in FILE_TYPES}


def source(name: str) -> str:
    path: Path = settings.MANUAL_DIR / f"{name}.md"
    return path.read_text(encoding="utf-8")


def title_of(name: str) -> str:
    """Without laying the page out."""
    return source(name).partition("\n")[0].removeprefix("# ")


def page(name: str) -> ManualPage:
    if name not in _pages:
        _pages[name] = laid_out(name, source(name))
    return _pages[name]


def laid_out(name: str, text: str) -> ManualPage:
    sections: list[ManualSection] = []
    shown: list[Token] = []
    taken = Counter[str]()
    tokens = _markdown.parse(text)
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            title = _words(tokens[at + 1])
            sections.append(ManualSection(int(token.tag[1]), title, _anchor(title, taken), []))
            token.attrSet("id", sections[-1].anchor)
        elif token.type == "inline":
            _point_at_the_site(token)
            if tokens[at - 1].type != "heading_open":
                sections[-1].paragraphs.append(_words(token))
        elif token.type == "fence":
            sections[-1].paragraphs.append(token.content)
        shown += _framed(token, sections[-1])
    # The template draws the title, which is the first three tokens.
    html = _markdown.renderer.render(shown[3:], _markdown.options, {})
    return ManualPage(name, sections, mark_safe(html))


def _words(inline: Token) -> str:
    return "".join(" " if one.type == "softbreak" else one.content for one in inline.children or ())


def _anchor(title: str, taken: Counter[str]) -> str:
    anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
    taken[anchor] += 1
    return anchor if taken[anchor] == 1 else f"{anchor}-{taken[anchor] - 1}"


def _point_at_the_site(inline: Token) -> None:
    for token in inline.children or ():
        if key := {"link_open": "href", "image": "src"}.get(token.type):
            token.attrSet(key, _on_the_site(str(token.attrs[key])))


def _on_the_site(link: str) -> str:
    parts = urlsplit(link)
    if parts.scheme or not parts.path:
        return link
    if parts.path.endswith(".md"):
        return address_of(link.replace(".md", "", 1))
    return reverse("manual_file", args=[parts.path])


def _framed(token: Token, section: ManualSection) -> list[Token]:
    """What may scroll sideways takes the focus, so that a keyboard can scroll it."""
    frame = '<div class="wide-table" tabindex="0" role="group" aria-label="{}: {}">'
    match token.type:
        case "table_open":
            return [_html(frame, "Table", section.title), token]
        case "table_close":
            return [token, _html("</div>")]
        case "fence":
            code = f"{frame}<pre><code>{{}}</code></pre></div>"
            return [_html(code, "Code", section.title, token.content)]
        case "heading_close" if section.level > 1:
            link = '<a class="own-link" href="#{}" aria-label="Link to {}"></a>'
            return [_html(link, section.anchor, section.title), token]
    return [token]


def _html(pattern: str, *values: str) -> Token:
    return Token("html_block", "", 0, content=format_html(pattern, *values) if values else pattern)
