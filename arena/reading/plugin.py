"""Where reading plugs in. Importing `indexing` adds its reactions."""

from arena.base.fulltext import SEARCH_TEXTS
from arena.process.models import Index
from arena.reading.indexing import spectators_text

SEARCH_TEXTS.add(lambda index: spectators_text(index.arena), Index)
