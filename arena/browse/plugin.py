"""Where the lists of arenas plug in."""

from arena.browse.views.profiles import outcomes_panel
from arena.people.views.profiles import PROFILE_PANELS

PROFILE_PANELS.add(outcomes_panel)
