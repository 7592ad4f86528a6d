"""Empties the caches that could outlive what a test changes behind the product's back."""

import sys
from functools import cache

from arena.base.caches import all_caches

# Each of these is slow to fill, and follows from its arguments alone, with no row of the database.
PURE = {
    *("built_in", "terms_in", "zone_choices", "stem", "_parts", "_converter", "_trusted"),
    *("_shape", "instructions", "refs_in", "_suggested", "_phrases", "_opens", "_plain"),
    *("_reading", "_laid_out", "_procedure_in", "_at_hand", "_for_any_card"),
    *("_inserting", "_updating", "_compiled"),
}


@cache
def _caches(modules_loaded):
    return [one for name, one in all_caches() if name not in PURE]


def forget():
    """As `arena.base.caches.clear_all`, and many times quicker."""
    for one in _caches(len(sys.modules)):
        one.cache_clear()
