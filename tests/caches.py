"""Empties the caches that could outlive what a test changes behind the product's back."""

import sys
from functools import cache

from arena.base.caches import PACKAGES

# Each of these is slow to fill, and follows from its arguments alone, with no row of the database.
PURE = {
    *("built_in", "terms_in", "zone_choices", "stem", "_parts", "_converter", "_trusted"),
    *("_shape", "instructions", "_sums", "refs_in", "_suggested", "_phrases", "_opens", "_plain"),
    *("_reading", "_laid_out", "_at_hand"),
}


@cache
def _caches(modules_loaded):
    ours = (module for name, module in list(sys.modules.items()) if name.split(".")[0] in PACKAGES)
    return [
        value
        for module in ours
        for name, value in vars(module).items()
        if hasattr(type(value), "cache_clear") and name not in PURE
    ]


def forget():
    """As `arena.base.caches.clear_all`, and many times quicker."""
    for one in _caches(len(sys.modules)):
        one.cache_clear()
