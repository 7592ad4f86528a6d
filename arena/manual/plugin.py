"""Where the manual plugs in."""

from arena.browse.queries.search import SEARCH_SECTIONS
from arena.manual import search

SEARCH_SECTIONS.add(search.find)
