"""What a vote or an appeal is about, in a line, so that a senator need not leave the ballot."""

from collections.abc import Collection, Iterator

from arena.engine import Access, Arena
from arena.people.access import Viewer
from arena.reading.stakes import at_stake
from governance.models import Appeal, Proposal


def matter(viewer: Viewer, about: Arena | None) -> str:
    if about is None or not (access := Access(viewer, about)).visibility.sees_arena:
        return ""
    said = [f"{about.procedure.label}: “{about.question}”."]
    if access.visibility.sees_outcome and access.state.outcome:
        said.append(f"Outcome: {access.state.outcome.headline}.")
    if stakes := at_stake(about):
        said.append(f"At stake: {stakes}.")
    return " ".join(said)


def about_another(arenas: Collection[int]) -> Iterator[tuple[int, int]]:
    """Of these, each vote or hearing with the arena that it is about."""
    for model in (Proposal, Appeal):
        rows = model.objects.filter(arena__in=arenas, about__isnull=False)
        yield from rows.values_list("arena", "about")
