"""The statements on a proposal, by the side that each takes."""

from dataclasses import dataclass

from arena.base.markdown_plain import plain_words
from arena.base.text import shorten
from arena.engine import Access
from arena.reading.cards import author_of
from arena.reading.history import history_of

SIDE = "discussion.side"
MOST_CHARACTERS = 240


@dataclass(frozen=True)
class SideTaken:
    who: str
    begins: str
    card: str


def sides(access: Access) -> dict[str, list[SideTaken]]:
    """Empty until a statement has taken one."""
    if SIDE not in access.procedure.places:
        return {}
    history, taken = history_of(access), dict[str, list[SideTaken]]()
    for one in history.with_people(history.said_in(["discussion"]), "author"):
        is_read = access.visibility.sees_content(one) and access.visibility.sees_words(one)
        said = access.visibility.values_of(one) if is_read else {}
        if said.get("side") and said.get("statement"):
            begins = shorten(plain_words(said["statement"]), MOST_CHARACTERS)
            line = SideTaken(author_of(access, one), begins, f"c-{one.key}")
            taken.setdefault(said["side"], []).append(line)
    return taken
