"""Which licence a paper has, and whether that lets a site keep and show all of it."""

import re

# With these, anyone may copy a paper for any purpose. No licence means no permission.
COPYABLE = ("CC BY", "CC0")
ATTRIBUTION = re.compile(r"/licenses/by\b|\bcc[ -]by\b|creative commons attribution", re.I)
CONDITIONS = {
    "NC": re.compile(r"\bby[ -]nc\b|\b(?:non-?\s?|not (?:\w+ ){0,3})commercial", re.I),
    "ND": re.compile(r"\bby(?:[ -]nc)?[ -]nd\b|\bno[ -]?deriv", re.I),
    "SA": re.compile(r"\bby(?:[ -]nc)?[ -]sa\b|\bshare[ -]?alike", re.I),
}
WAIVER = re.compile(r"/publicdomain/zero|\bcc0\b", re.I)


def licence_in(*statements: str) -> str:
    """Such as "CC BY-NC", or nothing. Where the statements differ, every condition holds.

    Many a CC BY paper waives the rights in its data alone, so a waiver counts only by itself.
    """
    said = re.sub(r"[‐‑–]", "-", " ".join(statements))
    conditions = [name for name, pattern in CONDITIONS.items() if pattern.search(said)]
    if ATTRIBUTION.search(said):
        return "-".join(["CC BY", *conditions])
    return "CC0" if WAIVER.search(said) and not conditions else ""
