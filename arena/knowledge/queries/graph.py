"""The shared graph of causal claims, from the arenas that the viewer may see."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F

from arena.base import fulltext, tables
from arena.evidence.citations import Citation, with_entries
from arena.evidence.claims import NO_EFFECT
from arena.evidence.source_cache import SourceCache
from arena.knowledge.access import open_to
from arena.knowledge.models import Cited, Edge
from arena.knowledge.queries.hypotheses import same_as, standings
from arena.people.access import Viewer

# Which ways each relation lets the effect go.
DIRECTIONS = {
    **dict.fromkeys(["causes", "increases"], frozenset({1})),
    **dict.fromkeys(["no_cause", "no_increase"], frozenset({0, -1})),
    "decreases": frozenset({-1}),
    "no_decrease": frozenset({0, 1}),
    NO_EFFECT: frozenset({0}),
}
COLUMNS = [
    *("cause", "relation", "effect", "contested", "hypothesis", "arena", "turn"),
    *("evidence", "retracted_evidence", "argument", "verb", "hedged", "doubts"),
]


@dataclass(frozen=True)
class ClaimedEdge:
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
    verb: str
    hedged: bool
    # Its hypothesis is, for this viewer.
    falsified: bool

    @property
    def doubts(self) -> list[str]:
        unsourced = not any(citation.counts for citation in self.evidence)
        held = {
            "contested": self.contested,
            "hypothesis falsified": self.falsified,
            "no source": unsourced,
        }
        return [doubt for doubt, holds in held.items() if holds]

    @property
    def is_solid(self) -> bool:
        return not (self.doubts or self.hedged)

    @property
    def address(self) -> str:
        return f"/arenas/{self.arena}/#c-{self.turn}"


def edges(viewer: Viewer, hypothesis: int | None = None, words: str = "") -> list[ClaimedEdge]:
    visible = Edge.objects.filter(inquiry__arena__in=open_to(viewer))
    same = same_as(viewer, hypothesis) if hypothesis else []
    wanted = Edge.objects.filter(**({"inquiry__hypothesis__in": same} if hypothesis else {}))
    if words.strip():
        wanted = wanted.filter(pk__in=fulltext.among(visible, words, "cause", "effect"))
    rows = list(
        visible.filter(ends__in=wanted.values("ends")).annotate(
            hypothesis=F("inquiry__hypothesis"), arena=F("inquiry__arena")
        )
    )
    directions, source_cache = defaultdict(set), SourceCache()
    for edge in rows:
        if not edge.claim.is_hedged:
            directions[edge.ends].add(DIRECTIONS[edge.relation])
        source_cache.expect(edge.refs)
    tested = standings(viewer, {edge.hypothesis for edge in rows})
    falsified = {pk for found in tested if found.falsified_by for pk in found.ids}
    checked = Cited.objects.filter(arena__in={edge.arena for edge in rows}).exclude(verdicts=[])
    verdicts = {(row.turn, row.ref): tuple(row.verdicts) for row in checked}

    def is_opposed(edge: Edge) -> bool:
        return any(not DIRECTIONS[edge.relation] & other for other in directions[edge.ends])

    def sources(edge: Edge) -> list[Citation]:
        cited = (Citation(ref, verdicts=verdicts.get((edge.turn, ref), ())) for ref in edge.refs)
        return with_entries(cited, source_cache)

    return [
        ClaimedEdge(
            cause=edge.cause,
            relation=edge.relation,
            effect=edge.effect,
            contested=edge.contested or is_opposed(edge),
            hypothesis=edge.hypothesis,
            arena=edge.arena,
            turn=edge.turn,
            where=edge.where,
            evidence=sources(edge),
            verb=edge.claim.verb,
            hedged=edge.claim.is_hedged,
            falsified=edge.hypothesis in falsified,
        )
        for edge in rows
        if not hypothesis or edge.hypothesis in same
    ]


def as_csv(claims: Iterable[ClaimedEdge], site: str) -> str:
    rows = (
        [
            *(claim.cause, claim.relation, claim.effect, "yes" if claim.contested else "no"),
            *(claim.hypothesis, claim.arena, claim.where),
            " ".join(cited.ref for cited in claim.evidence),
            " ".join(cited.ref for cited in claim.evidence if cited.is_withdrawn),
            site + claim.address,
            *(claim.verb, "yes" if claim.hedged else "no", "; ".join(claim.doubts)),
        ]
        for claim in claims
    )
    return tables.write(COLUMNS, rows)
