"""Lists of authors that were run together in one cell or sentence."""

import re

from arena.evidence.works import MOST_AUTHORS

INITIALS = r"(?:[A-ZÀ-Þ]\.?-?){1,4}(?: (?:Jr|Sr|\d[a-z]{2})\.?)?"
# "van Test AB", as PubMed, Scopus and Embase write a name.
SHORT_NAME = re.compile(rf"([^,]+?) ({INITIALS})")
NOBODY = re.compile(r"(?:\[?no authors? .*|et al\.?|anonymous)?", re.IGNORECASE)


def split(written: str) -> list[str]:
    """Each as "Family, Given", where that can be told."""
    groups = re.split(r"[;\n]", written[: 100 * MOST_AUTHORS])
    if len(groups) == 1 and "," in written:
        groups = groups[0].split(" and ")
    return [name for group in groups for name in _names(group)]


def _names(group: str) -> list[str]:
    parts = [part for part in map(str.strip, group.split(",")) if not NOBODY.fullmatch(part)]
    if len(parts) == 2 and not SHORT_NAME.fullmatch(parts[0]):
        return [", ".join(parts)]
    names: list[str] = []
    for part in parts:
        if names and re.fullmatch(INITIALS, part.replace(". ", ".")):
            names[-1] += f", {part}"
        elif short := SHORT_NAME.fullmatch(part):
            # The stop after "AB" is the list's, and that after "A.B." is the name's.
            initials = short[2] if "." in short[2][:2] else short[2].rstrip(".")
            names.append(f"{short[1]}, {initials}")
        else:
            names.append(part)
    return names
