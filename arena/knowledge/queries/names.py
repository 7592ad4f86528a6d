"""The names in the causal graph, and which of them are one thing for this viewer."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from arena.base.digests import digest
from arena.engine import AUDIENCE, Arena, Office, Seat, scopes
from arena.evidence.claims import term
from arena.knowledge.access import open_to
from arena.knowledge.models import Edge, NameMerge
from arena.people.access import Viewer
from arena.people.models import LabMember, User


@dataclass(frozen=True)
class GraphName:
    words: str
    # Those in which an edge has it, of the ones that were asked about.
    arenas: list[int]


@dataclass(frozen=True)
class MergeView:
    row: NameMerge
    name: str
    kept: str


def key_of(words: str) -> str:
    return digest(term(words))


def visible_edges(viewer: Viewer) -> QuerySet[Edge]:
    return Edge.objects.filter(inquiry__arena__in=open_to(viewer))


def names_in(edges: QuerySet[Edge]) -> dict[str, GraphName]:
    """By key, each as it was first typed."""
    found: dict[str, GraphName] = {}
    for arena, *ends in edges.values_list("inquiry__arena", "cause", "effect"):
        for words in ends:
            found.setdefault(key_of(words), GraphName(words, [])).arenas.append(arena)
    return found


def merges(viewer: Viewer) -> list[MergeView]:
    """In the order in which they were made, with those that have been undone."""
    rows = list(NameMerge.objects.select_related("by", "undone_by"))
    if not rows:
        return []
    arenas = {arena for row in rows for arena in (row.name_in_id, row.kept_in_id)}
    known = names_in(visible_edges(viewer).filter(inquiry__arena__in=arenas))

    def is_known(key: str, arena: int) -> bool:
        return key in known and arena in known[key].arenas

    return [
        MergeView(row, known[row.name].words, known[row.kept].words)
        for row in rows
        if is_known(row.name, row.name_in_id) and is_known(row.kept, row.kept_in_id)
    ]


class Synonyms:
    """What each name is drawn as, once these merges are applied in turn."""

    def __init__(self, made: list[MergeView]) -> None:
        self._kept: dict[str, str] = {}
        for merge in (merge for merge in made if not merge.row.undone_at):
            gone, kept = term(self.kept(merge.name)), self.kept(merge.kept)
            moved = [name for name, words in self._kept.items() if term(words) == gone]
            self._kept |= dict.fromkeys([*moved, gone, term(kept)], kept)
        self.groups = defaultdict[str, list[str]](list)
        for name, words in self._kept.items():
            self.groups[term(words)].append(name)

    def kept(self, words: str) -> str:
        return self._kept.get(term(words), words)

    def alike(self, words: str) -> list[str]:
        """The terms of all its names."""
        return self.groups.get(term(self.kept(words)), [term(words)])

    def ends(self, edge: Edge) -> tuple[str, str]:
        """An edge between two names of one thing keeps them apart, or it would be a loop."""
        cause, effect = self.kept(edge.cause), self.kept(edge.effect)
        return (edge.cause, edge.effect) if term(cause) == term(effect) else (cause, effect)


def tended_by(person: User) -> QuerySet[Arena]:
    """The arenas whose names they may merge. A merge names its maker, so no blind seat counts."""
    seen = Arena.objects.filter(pk__in=open_to(person))
    if any(scopes.holds_site_wide(person, k) for k in (Office.Kind.CLERK, Office.Kind.MODERATOR)):
        return seen
    seats = person.seats.filter(state=Seat.State.ACCEPTED, blind=False).exclude(role=AUDIENCE)
    led = person.lab_memberships.filter(LabMember.CURRENT, is_lead=True).values("lab")
    return seen.filter(Q(pk__in=seats.values("arena")) | Q(lab__in=led))


def undoable_by(person: User, made: list[MergeView]) -> set[int]:
    """The ids of those that they made, or that touch an arena whose names they may merge."""
    rows = [merge.row for merge in made if not merge.row.undone_at]
    touched = {arena for row in rows for arena in (row.name_in_id, row.kept_in_id)}
    tended = set(tended_by(person).filter(pk__in=touched).values_list("pk", flat=True))
    return {r.pk for r in rows if r.by_id == person.pk or tended & {r.name_in_id, r.kept_in_id}}
