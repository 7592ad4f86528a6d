"""Empties what this process keeps in memory, so that erased words do not live on there."""

import re
import sys

PACKAGES = ("arena", "governance", "benchmarks")


def clear_all() -> None:
    """Every cache in any of our modules, so that a new one cannot be forgotten."""
    ours = (module for name, module in list(sys.modules.items()) if name.split(".")[0] in PACKAGES)
    for value in [value for module in ours for value in vars(module).values()]:
        # Asked of the type, since asking a lazy object would wake it.
        if hasattr(type(value), "cache_clear"):
            value.cache_clear()
    re.purge()
