"""Takes out of a file what names its author, and what would run on its reader's machine.

A file's type goes by its content. Nothing here knows Django, since it runs in another process.
"""

from arena.evidence.cleaning.job import Cleaned


def clean(content: bytes, blind: bool) -> Cleaned:
    from arena.evidence.cleaning import formats  # The server itself never loads the parsers.

    return formats.clean(content, blind)


def redraw(content: bytes, most_pixels: int, longest_side: int) -> bytes:
    from arena.evidence.cleaning import figures

    return figures.redrawn(content, most_pixels, longest_side)
