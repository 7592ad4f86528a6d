"""The shared graph of causal claims, from the arenas that the viewer may see."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from django.db.models import F, Q, QuerySet

from arena.base import fulltext, tables
from arena.evidence.citations import Citation, with_entries
from arena.evidence.claims import NO_EFFECT, term
from arena.evidence.source_cache import SourceCache
from arena.knowledge.models import Cited, Edge
from arena.knowledge.queries.hypotheses import same_as, standings
from arena.knowledge.queries.names import Synonyms, merges, visible_edges
from arena.knowledge.queries.pools import pools_in
from arena.knowledge.queries.strength import EdgeStrength, OwnPool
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
    *("cause_node", "effect_node", "strength", "rests_on"),
]


@dataclass(frozen=True)
class ClaimedEdge:
    cause: str
    relation: str
    effect: str
    # Its judge said so, or another edge between the same two goes another way.
    contested: bool
    hypothesis: int
    # The hypothesis, in the words that this viewer knows it by.
    statement: str
    arena: int
    turn: str
    where: str
    evidence: list[Citation]
    verb: str
    hedged: bool
    # Its hypothesis is, for this viewer.
    falsified: bool
    # What its ends are drawn as, once names are merged.
    cause_node: str
    effect_node: str
    pool: OwnPool | None

    @cached_property
    def strength(self) -> EdgeStrength:
        allows_none = 0 in DIRECTIONS[self.relation]
        return EdgeStrength.of(self.evidence, allows_no_effect=allows_none, pool=self.pool)

    @property
    def doubts(self) -> list[str]:
        unsourced = not (self.pool or any(citation.counts for citation in self.evidence))
        held = {
            "contested": self.contested,
            "hypothesis falsified": self.falsified,
            "no source": unsourced,
        }
        return [doubt for doubt, holds in held.items() if holds]

    @property
    def is_solid(self) -> bool:
        """What became of its hypothesis plays no part: a claim may be what falsified it."""
        return bool(self.strength.level) and not (self.contested or self.hedged)

    @property
    def address(self) -> str:
        return f"/arenas/{self.arena}/#c-{self.turn}"


def edges(viewer: Viewer, hypothesis: int | None = None, words: str = "") -> list[ClaimedEdge]:
    """Others between the same two things are read too, since they may contest these."""
    same = same_as(viewer, hypothesis) if hypothesis else None
    visible, synonyms = visible_edges(viewer), Synonyms(merges(viewer))
    wanted = visible if same is None else visible.filter(inquiry__hypothesis__in=same)
    if words.strip():
        wanted = wanted.filter(_mentioning(visible, words, synonyms))
    if wanted is not visible:
        pairs = (ends.split("\n") for ends in set(wanted.values_list("ends", flat=True)))
        alike = (product(*map(synonyms.alike, pair)) for pair in pairs)
        visible = visible.filter(ends__in={"\n".join(pair) for some in alike for pair in some})
    rows = list(visible.annotate(hypothesis=F("inquiry__hypothesis"), arena=F("inquiry__arena")))
    nodes = {edge.pk: synonyms.ends(edge) for edge in rows}
    joins = {pk: tuple(map(term, ends)) for pk, ends in nodes.items()}
    directions, source_cache = defaultdict(set), SourceCache()
    for edge in rows:
        if not edge.claim.is_hedged:
            directions[joins[edge.pk]].add(DIRECTIONS[edge.relation])
        source_cache.expect(edge.refs)
    tested = standings(viewer, {edge.hypothesis for edge in rows})
    falsified = {pk for found in tested if found.falsified_by for pk in found.ids}
    statements = {pk: found.statement for found in tested for pk in found.ids}
    in_turns = Cited.objects.filter(arena__in={edge.arena for edge in rows})
    # A turn's own citation comes before those of the replies under it, which give no design.
    in_turns = in_turns.filter(turn__in={edge.turn for edge in rows}).order_by("-pk")
    cited = {(row.turn, row.ref): row for row in in_turns}
    pools = pools_in({edge.arena for edge in rows}, source_cache)

    def is_opposed(edge: Edge) -> bool:
        return any(not DIRECTIONS[edge.relation] & other for other in directions[joins[edge.pk]])

    def sources(edge: Edge) -> list[Citation]:
        given = ((ref, cited.get((edge.turn, ref))) for ref in edge.refs)
        return with_entries((r.citation if r else Citation(ref) for ref, r in given), source_cache)

    return [
        ClaimedEdge(
            cause=edge.cause,
            relation=edge.relation,
            effect=edge.effect,
            contested=edge.contested or is_opposed(edge),
            hypothesis=edge.hypothesis,
            statement=statements.get(edge.hypothesis, ""),
            arena=edge.arena,
            turn=edge.turn,
            where=edge.where,
            evidence=sources(edge),
            verb=edge.claim.verb,
            hedged=edge.claim.is_hedged,
            falsified=edge.hypothesis in falsified,
            cause_node=nodes[edge.pk][0],
            effect_node=nodes[edge.pk][1],
            pool=pools.get(edge.arena),
        )
        for edge in rows
        if same is None or edge.hypothesis in same
    ]


def _mentioning(visible: QuerySet[Edge], words: str, synonyms: Synonyms) -> Q:
    """By any name of a thing."""
    found = Q(pk__in=fulltext.among(visible, words, "cause", "effect"))
    for group in synonyms.groups.values():
        for name in group if any(fulltext.matches(name, words) for name in group) else ():
            found |= Q(ends__startswith=f"{name}\n") | Q(ends__endswith=f"\n{name}")
    return found


def as_csv(claims: Iterable[ClaimedEdge], site: str) -> str:
    rows = (
        [
            *(claim.cause, claim.relation, claim.effect, "yes" if claim.contested else "no"),
            *(claim.hypothesis, claim.arena, claim.where),
            " ".join(cited.ref for cited in claim.evidence),
            " ".join(cited.ref for cited in claim.evidence if cited.is_withdrawn),
            site + claim.address,
            *(claim.verb, "yes" if claim.hedged else "no", "; ".join(claim.doubts)),
            *(claim.cause_node, claim.effect_node, claim.strength.name, claim.strength.working),
        ]
        for claim in claims
    )
    return tables.write(COLUMNS, rows)
