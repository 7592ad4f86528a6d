"""Where reading plugs in. Importing `indexing` and `renderings` adds their reactions."""

from arena.base.after_migrate import AFTER_MIGRATE
from arena.base.fulltext import SEARCH_TEXTS
from arena.process.models import Index
from arena.reading import renderings
from arena.reading.indexing import spectators_text

SEARCH_TEXTS.add(lambda index: spectators_text(index.arena), Index)
AFTER_MIGRATE.add(renderings.bring_up_to_date)
