"""What the search box finds of the Senate's business."""

from arena.base import fulltext
from arena.browse.queries.search import SHOWN, Hit, SearchResults
from arena.people.access import Viewer
from governance.access import visible_proposals


def find_proposals(viewer: Viewer, words: str) -> SearchResults:
    """One that has come before the Senate is an arena, and is found as one."""
    hits = [
        Hit(one.title, one.get_absolute_url(), one.get_state_display())
        for one in visible_proposals(viewer).filter(arena=None).only("title", "state")
        if fulltext.matches(one.title, words)
    ]
    return SearchResults("Proposals to the Senate", hits[:SHOWN], len(hits))
