"""Each socket is an open file, and the usual allowance of 1,024 is too few for a large audience."""

import sys

WANTED = 65_536


def allow_many() -> int:
    """Raise this process's allowance as far as the system lets it, and return that."""
    if sys.platform == "win32":
        return WANTED
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (WANTED, most, 10_240):  # The last is all that older macOS grants.
        if allowed < wanted <= WANTED:
            try:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
            except (ValueError, OSError):
                continue
            return wanted
    return allowed
