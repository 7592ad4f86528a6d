"""How strong the evidence for one causal claim is, from the sources on its own line."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from arena.base.text import count, listing
from arena.evidence.citations import Citation
from arena.evidence.designs import POOLED
from arena.evidence.support import trials_of
from arena.evidence.works import FLAGGED
from arena.knowledge.queries.evidence import papers_in

LEVELS = ("none", "weak", "moderate", "strong")
# Two of these are strong, and one is moderate.
TRIALS = {"randomised_trial", "replication"}
# Two of these are moderate.
COMPARISONS = {"experiment", "cohort", "case_control", "genetic", "secondary_analysis"}
AGAINST = {"contradicts", "null_result"}
DOUBTED = {"disputed", "not_reproduced"}


@dataclass(frozen=True)
class OwnPool:
    """The studies that a synthesis pooled, for a claim that its judge said they bear out."""

    studies: int
    has_withdrawn: bool
    spans_no_effect: bool

    @property
    def caveat(self) -> str:
        held = {
            "one of which no longer stands": self.has_withdrawn,
            "consistent with no effect": self.spans_no_effect,
        }
        return next((caveat for caveat, holds in held.items() if holds), "")

    @property
    def level(self) -> int:
        """As a pooled review's."""
        return 1 if self.caveat or self.studies < 2 else 2

    def __str__(self) -> str:
        said = f"its synthesis of {count(self.studies, 'study', 'studies')}"
        return f"{said} ({self.caveat})" if self.caveat else said


@dataclass(frozen=True)
class EdgeStrength:
    # The citations that count. Several may be of one study.
    cited: tuple[Citation, ...]
    # Whether another source on its line points the other way.
    is_mixed: bool
    pools: tuple[OwnPool, ...] = ()

    @classmethod
    def of(
        cls, line: Iterable[Citation], *, allows_no_effect: bool, pool: OwnPool | None = None
    ) -> "EdgeStrength":
        """A stance is to the debate's hypothesis, so either side's can bear an edge out."""
        cited = [one for one in line if one.counts and one.stance != "context"]
        stances = {one.stance for one in cited}
        if allows_no_effect:  # Then a null result is just what it claims.
            cited = [replace(one, stance="") for one in cited]
            pool = pool and replace(pool, spans_no_effect=False)
        is_mixed = "supports" in stances and bool(stances & AGAINST)
        return cls(tuple(cited), is_mixed, (pool,) if pool else ())

    @classmethod
    def together(cls, each: Iterable["EdgeStrength"]) -> "EdgeStrength":
        """Of several arguments for one claim."""
        every = list(each)
        cited = tuple(citation for one in every for citation in one.cited)
        pools = tuple(pool for one in every for pool in one.pools)
        return cls(cited, any(one.is_mixed for one in every), pools)

    @property
    def studies(self) -> list[Citation]:
        """Each once: a paper as its most cautious citer has it, and a trial by its best paper."""
        once = (min(paper, key=_rank) for paper in papers_in(list(self.cited)))
        found: list[Citation] = []
        registered: set[str] = set()
        for study in sorted(once, key=_rank, reverse=True):
            trials = set() if study.design in (*POOLED, "review") else trials_of(study)
            if not trials & registered:
                found.append(study)
            registered |= trials
        return found

    @property
    def level(self) -> int:
        ranks = Counter(map(_rank, self.studies))
        pooled = max((pool.level for pool in self.pools), default=0)
        if not ranks:
            return pooled
        level = 3 if ranks[3] > 1 else 2 if ranks[3] or ranks[2] or ranks[1] > 1 else 1
        return max(max(level, pooled) - self.is_mixed, 1)

    @property
    def name(self) -> str:
        return LEVELS[self.level]

    @property
    def in_words(self) -> str:
        return f"{self.name} evidence" if self.level else "no evidence"

    @property
    def working(self) -> str:
        """Such as "randomised trial ×2 and cohort study (a preprint)"."""
        kinds = Counter([*map(str, self.pools), *map(_described, self.studies)])
        said = listing(kind if n == 1 else f"{kind} ×{n}" for kind, n in kinds.items())
        if not said:
            return "nothing on its line that stands bears it out"
        return f"{said}, but its sources disagree" if self.is_mixed else said


def _caveat(study: Citation) -> str:
    held = {
        "in doubt": study.work.standing in FLAGGED or bool(DOUBTED & {*study.verdicts}),
        "cited as a null result": study.stance == "null_result",
        "a preprint": study.work.is_preprint,
        "in animals": study.work.design == "animal" and study.design != "animal",
    }
    return next((caveat for caveat, holds in held.items() if holds), "")


def _rank(study: Citation) -> int:
    """A pooled review may hold the other studies, so it adds nothing to them."""
    ranks = ((3, TRIALS), (2, POOLED), (1, COMPARISONS))
    return 0 if _caveat(study) else next((n for n, some in ranks if study.design in some), 0)


def _described(study: Citation) -> str:
    design = study.design_label or "source of unknown design"
    return f"{design} ({caveat})" if (caveat := _caveat(study)) else design
