"""The history of an arena's terms."""

from dataclasses import dataclass
from datetime import datetime

from arena.process.access import Access
from arena.spec import Terms
from arena.spec.comparing import Difference, differences


@dataclass(frozen=True)
class VersionLine:
    number: int
    author: str
    at: datetime
    reason: str
    state: str
    amends: int | None
    changes: list[Difference]
    awaited: int


def history(access: Access) -> list[VersionLine]:
    """Newest first, each compared with the version that was in force when it was proposed."""
    arena = access.arena
    versions = list(arena.versions.select_related("author"))
    terms = {version.number: version.terms for version in versions}
    held = {arena.version, *(version.amends for version in versions)}
    awaited = sum(seat.must_accept(arena.pending_version) for seat in access.state.seats)
    states = {
        **dict.fromkeys(held, "replaced"),
        arena.version: "in force",
        arena.pending_version: "awaiting acceptance",
    }
    return [
        VersionLine(
            number=v.number,
            author=access.identities.name_of(v.author),
            at=v.at,
            reason=v.reason,
            state=states.get(v.number, "dropped"),
            amends=v.amends,
            changes=differences(terms[v.amends], terms[v.number]) if v.amends else [],
            awaited=awaited if v.number == arena.pending_version else 0,
        )
        for v in reversed(versions)
    ]


def latest_terms(access: Access) -> Terms:
    arena = access.arena
    return (
        arena.versions.get(number=arena.pending_version).terms
        if arena.pending_version
        else arena.terms
    )
