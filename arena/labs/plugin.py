"""Where labs plug in."""

from arena.browse.queries.search import SEARCH_SECTIONS
from arena.labs import queries
from arena.labs.models import PublicationConsent
from arena.labs.views.publishing import arena_panel
from arena.people.models import LabMember
from arena.reading import counts
from arena.reading.waiting import DUTIES
from arena.web.views.viewer_regions import ARENA_PANELS

ARENA_PANELS.add(arena_panel)
DUTIES.add(queries.duties)
SEARCH_SECTIONS.add(queries.find)
counts.follow(LabMember, PublicationConsent)
