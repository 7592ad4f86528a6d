"""The shared graph of causal claims, from the arenas that the viewer may see."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F

from arena.base import tables
from arena.evidence.citations import Citation, with_entries
from arena.evidence.claims import NO_EFFECT, RELATIONS, term
from arena.evidence.shelf import Shelf
from arena.knowledge.access import open_to
from arena.knowledge.models import Edge
from arena.people.access import Viewer

DIRECTIONS = {"causes": 1, "increases": 1, "decreases": -1, NO_EFFECT: 0}
COLUMNS = [
    *("cause", "relation", "effect", "contested", "hypothesis", "arena", "turn"),
    *("evidence", "retracted_evidence", "argument"),
]


@dataclass(frozen=True)
class Claimed:
    cause: str
    relation: str
    effect: str
    # Its judge said so, or another edge between the same two goes another way.
    contested: bool
    hypothesis: int
    arena: int
    turn: str
    where: str
    evidence: list[Citation]

    @property
    def verb(self) -> str:
        return RELATIONS[self.relation]

    @property
    def address(self) -> str:
        return f"/arenas/{self.arena}/#c-{self.turn}"


def edges(viewer: Viewer, hypothesis: int | None = None, words: str = "") -> list[Claimed]:
    visible = Edge.objects.filter(inquiry__arena__in=open_to(viewer))
    wanted = Edge.objects.filter(
        **({"inquiry__hypothesis__pk": max(min(hypothesis, 2**62), -1)} if hypothesis else {})
    )
    for word in term(words[:200]).split():
        wanted = wanted.filter(ends__contains=word)
    rows = list(
        visible.filter(ends__in=wanted.values("ends")).annotate(
            hypothesis=F("inquiry__hypothesis"), arena=F("inquiry__arena")
        )
    )
    directions, shelf = defaultdict(set), Shelf()
    for edge in rows:
        directions[edge.ends].add(DIRECTIONS[edge.relation])
        shelf.expect(edge.refs)
    return [
        Claimed(
            cause=edge.cause,
            relation=edge.relation,
            effect=edge.effect,
            contested=edge.contested or len(directions[edge.ends]) > 1,
            hypothesis=edge.hypothesis,
            arena=edge.arena,
            turn=edge.turn,
            where=edge.where,
            evidence=with_entries(map(Citation, edge.refs), shelf),
        )
        for edge in rows
        if not hypothesis or edge.hypothesis == hypothesis
    ]


def as_csv(claims: Iterable[Claimed], site: str) -> str:
    rows = (
        [
            *(claim.cause, claim.relation, claim.effect, "yes" if claim.contested else "no"),
            *(claim.hypothesis, claim.arena, claim.where),
            " ".join(cited.ref for cited in claim.evidence),
            " ".join(cited.ref for cited in claim.evidence if cited.is_withdrawn),
            site + claim.address,
        ]
        for claim in claims
    )
    return tables.write(COLUMNS, rows)
