"""The best evidence on each side. A study counts once, however many have cited or pooled it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from arena.base.text import listing
from arena.briefs.queries.judgements import Judgement
from arena.briefs.queries.points import BriefLine, point_citing
from arena.catalogue.rules.synthesis_figures import Study
from arena.engine import Access
from arena.evidence.citations import Citation, refs_in, with_entries
from arena.evidence.claims import term
from arena.evidence.source_cache import SourceCache
from arena.experiments.queries import ExperimentView
from arena.knowledge.queries.evidence import ROWS, SIDES, Evidence

MOST_ON_A_SIDE = 2
YEAR = re.compile(r"\b(?:18|19|20)\d\d[a-z]?\b")


@dataclass(frozen=True)
class PooledStudy:
    study: Study
    source: Citation | None
    # A newer synthesis has it too.
    is_repeated: bool

    @property
    def is_withdrawn(self) -> bool:
        return self.source is not None and self.source.is_withdrawn


@dataclass(frozen=True)
class Pool:
    """A synthesis's studies. They stand on the side that its conclusion takes."""

    judgement: Judgement
    studies: list[PooledStudy]

    @property
    def withdrawn(self) -> list[PooledStudy]:
        return [one for one in self.studies if one.is_withdrawn]

    @property
    def own(self) -> list[PooledStudy]:
        return [one for one in self.studies if not (one.is_repeated or one.is_withdrawn)]

    @property
    def one_by_one(self) -> str:
        """They are counted with the conclusion, though not each of them need show it."""
        pooled = self.judgement.pooled
        spans = [one.study.span for one in self.studies if one.study.span and not one.is_withdrawn]
        if pooled is None or pooled.is_probability or len(spans) < 2:
            return ""
        null = 1 if pooled.is_ratio else 0
        below, above = sum(s.high < null for s in spans), sum(s.low > null for s in spans)
        found = {
            f"wholly below {null}": below,
            f"wholly above {null}": above,
            "consistent with no effect": len(spans) - below - above,
        }
        said = listing(f"{n} {'is' if n == 1 else 'are'} {how}" for how, n in found.items() if n)
        return f"Of their own intervals, {said}."


@dataclass(frozen=True)
class CitedStudy:
    citation: Citation
    # Where it was cited, and the point that it was cited for.
    address: str
    where: str
    point: BriefLine | None


@dataclass(frozen=True)
class EvidenceSide:
    stance: str
    pools: list[Pool] = field(default_factory=list)
    experiments: list[ExperimentView] = field(default_factory=list)
    cited: list[CitedStudy] = field(default_factory=list)

    @property
    def label(self) -> str:
        return SIDES[self.stance]

    @property
    def count(self) -> int:
        return sum(len(pool.own) for pool in self.pools) + len(self.experiments) + len(self.cited)

    @property
    def best(self) -> list[CitedStudy]:
        return self.cited[: max(MOST_ON_A_SIDE - len(self.pools) - len(self.experiments), 1)]

    @property
    def rest(self) -> list[CitedStudy]:
        return self.cited[len(self.best) :]


def sides_of(
    evidence: Evidence,
    judgements: list[Judgement],
    experiments: list[ExperimentView],
    arenas: Mapping[int, Access],
) -> list[EvidenceSide]:
    """For and against are always there. What a synthesis pooled is not listed again beside it."""
    sides, pooled = {stance: EvidenceSide(stance) for stance in SIDES}, set[str]()
    for judgement in sorted(judgements, key=lambda one: one.at, reverse=True):
        if judgement.pooled and judgement.pooled.result:
            studies = list(_pooled_in(judgement, pooled))
            sides[judgement.leaning].pools.append(Pool(judgement, studies))
    for found in experiments:
        if found.stance:
            sides[found.stance].experiments.append(found)
    for stance, cited in evidence.sides.items():
        for citation in sorted(cited, key=_strength):
            if pooled.isdisjoint({*citation.work.refs, term(citation.short_name)}):
                row = evidence.cited_in[citation.ref]
                access = arenas.get(row.arena_id)
                point = point_citing(access, citation.work.refs) if access else None
                if point in (one.point for one in sides[stance].cited):
                    point = None  # It has been said once.
                sides[stance].cited.append(CitedStudy(citation, row.address, row.where, point))
    return [
        one
        for one in sides.values()
        if one.count or one.pools or one.stance in ("supports", "contradicts")
    ]


def _pooled_in(judgement: Judgement, seen: set[str]) -> Iterator[PooledStudy]:
    """A study is known by its source, or by a name with a year in it, such as "Aronson 1948"."""
    studies = judgement.pooled.counted if judgement.pooled else []
    named = [Citation(ref) for study in studies for ref in refs_in(study.source)[:1]]
    sources = {c.ref: c for c in with_entries(named, SourceCache(judgement.inquiry.arena_id))}
    earlier = frozenset(seen)
    for study in studies:
        source = next((sources[ref] for ref in refs_in(study.source)[:1]), None)
        names = {
            *(source.work.refs if source else ()),
            *[term(study.text)] * bool(YEAR.search(study.text)),
        }
        yield PooledStudy(study, source, not earlier.isdisjoint(names))
        seen |= names


def _strength(citation: Citation) -> tuple[object, ...]:
    """Any that is in doubt comes last. The rest go by design, and then by having been checked."""
    marks = {mark.tone for mark in citation.marks}
    misquoted = bool(citation.quote) and citation.quote_check.tone == "bad"
    in_doubt = misquoted or bool(marks & {"bad", "warn"})
    return in_doubt, list(ROWS).index(citation.design), "good" not in marks
