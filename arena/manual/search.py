"""The manual in the site's search box. A hit is one section."""

from arena.base import fulltext
from arena.browse.queries.search import SHOWN, Hit, SearchResults
from arena.manual import pages
from arena.manual.contents import NAMES
from arena.people.access import Viewer


def find(viewer: Viewer, words: str) -> SearchResults:
    """Sections with the words in their heading come first, and then the order of the contents."""
    terms = fulltext.terms(words)
    found = [
        (page, section)
        for page in map(pages.page, NAMES)
        for section in page.sections
        if all(term.is_in(section.indexed) for term in terms)
    ]
    found.sort(key=lambda one: not fulltext.matches(one[1].title, terms))
    return SearchResults("Manual", [_hit(*one, words) for one in found[:SHOWN]], len(found))


def _hit(page: pages.ManualPage, section: pages.ManualSection, words: str) -> Hit:
    # A cell of a word or two would say nothing by itself.
    said = [one for one in section.paragraphs if one.count(" ") > 3]
    about = next((one for one in said if fulltext.matches(one, words)), "".join(said[:1]))
    if section.level == 1:
        return Hit(page.title, page.address, about)
    return Hit(f"{section.title} · {page.title}", f"{page.address}#{section.anchor}", about)
