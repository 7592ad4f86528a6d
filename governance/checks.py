"""What a gate can ask for, and the steps that it can stand on. Other packages add to both."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from arena.base.text import listing
from arena.engine import Arena, ArenaState, answers
from arena.evidence import identifiers
from arena.evidence.citations import Citation, with_entries
from arena.evidence.source_cache import SourceCache
from arena.knowledge.access import as_wide_as
from arena.knowledge.models import ArtifactLink
from arena.knowledge.queries.artifacts import replicated


@dataclass(frozen=True)
class GateCheck:
    label: str
    # What the arena has of it. None is nothing at all, and always fails.
    measure: Callable[[Arena], int | Fraction | None]
    most: int = 1000
    needs_outcome: bool = False
    # A gate gives the most that it allows, in place of the least that it needs.
    is_a_ceiling: bool = False
    # What else to say when it fails.
    explain: Callable[[Arena], str] = lambda arena: ""

    @property
    def bound(self) -> str:
        return "at most" if self.is_a_ceiling else "at least"


def _citations(arena: Arena) -> int:
    terms = arena.terms
    named = identifiers.find("\n".join([terms.question, terms.background, *terms.subjects]))
    in_terms = with_entries((Citation(source.ref) for source in named), SourceCache())
    return len(
        {
            citation.same
            for citation in (*in_terms, *answers.sources(arena, answers.revealed(arena)))
        }
    )


def _support(arena: Arena) -> list[Citation]:
    cited = (citation for _, citation in answers.citations_by_turn(arena, answers.revealed(arena)))
    return [c for c in cited if c.stance == "supports" and "rejected" not in c.verdicts]


def _found(arena: Arena, verdict: str) -> set[str]:
    """The sources in support that have this verdict, and are neither disputed nor retracted."""
    support = _support(arena)
    doubted = {c.same for c in support if "disputed" in c.verdicts or c.is_withdrawn}
    return {citation.same for citation in support if verdict in citation.verdicts} - doubted


def _retracted_support(arena: Arena) -> int:
    """Unknown is not clear, so it counts whatever may be retracted."""
    support = _support(arena)
    clear = {c.same for c in support if c.is_checked_for_retraction and not c.is_withdrawn}
    return len({citation.same for citation in support} - clear)


def _unchecked_support(arena: Arena) -> str:
    """A source is clear only on the word of a service that reports retractions, or of a person."""
    support = _support(arena)
    clear = {c.same for c in support if c.is_checked_for_retraction}
    labels = list({c.same: c.identifier.label for c in support if c.same not in clear}.values())
    if not labels:
        return ""
    more = [f"{len(labels) - 3} more"] if labels[3:] else []
    return (
        f"That counts any not checked for retraction: {listing([*labels[:3], *more])}. "
        "Each needs to be found in PubMed or Crossref, or verified by a citation reviewer."
    )


def _verified(arena: Arena) -> int:
    return len(_found(arena, "verified"))


def _replications(arena: Arena) -> int:
    """Of what it cites in support, and of any supporting analysis that its audience can see."""
    cited = _found(arena, "reproduced")
    links = ArtifactLink.objects.filter(
        hypothesis__inquiries__arena=arena,
        relation=ArtifactLink.Relation.SUPPORTS,
        artifact__audience__in=as_wide_as(arena),
        artifact__withheld="",
    )
    verdicts = replicated(links.values_list("artifact", flat=True))
    return len(cited) + list(verdicts.values()).count("reproduced")


def _probability(arena: Arena) -> Fraction | None:
    given = (getattr(figures, "probability", None) for figures in arena.outcome_figures())
    return next((Fraction(probability) for probability in given if probability), None)


def _composite(arena: Arena) -> Fraction | None:
    scores = (figures.lowest_score for figures in arena.outcome_figures())
    return next((score for score in scores if score is not None), None)


def _judges(arena: Arena) -> int:
    """Those who are seated, and once there is an outcome, those whose answers it counts."""
    procedure, state = arena.procedure, ArenaState(arena)
    roles = [role.key for role in procedure.roles if role.judges]
    if not arena.decided_at:
        return sum(seat.is_accepted for role in roles for seat in state.working_seats(role))
    phases = [phase.key for phase in procedure.phases if procedure.is_counted(phase)]
    answers = arena.contributions.counted().filter(role__in=roles, stage__phase__in=phases)
    return len(set(answers.values_list("author", flat=True)))


OPENING, OUTCOME, PAYOUT = "opening", "outcome", "payout"
TRANSITIONS = {
    OPENING: "Opening a debate, review or panel",
    OUTCOME: "An outcome becoming final",
    PAYOUT: "Releasing a payout",
    "debated": "A hypothesis counting as debated",
    "validated": "A hypothesis counting as validated",
}
CHECKS = {
    "citations": GateCheck("Sources cited", _citations),
    "composite": GateCheck("Composite score, of 100", _composite, most=100, needs_outcome=True),
    "judges": GateCheck("Judges", _judges),
    "probability": GateCheck("Probability, of 100", _probability, most=100, needs_outcome=True),
    "retracted_support": GateCheck(
        "Retracted sources cited in support",
        _retracted_support,
        is_a_ceiling=True,
        explain=_unchecked_support,
    ),
    "verified_citations": GateCheck("Verified sources in support", _verified, needs_outcome=True),
    "replications": GateCheck("Successful replications", _replications, needs_outcome=True),
}
# What a new installation starts with. Without any, every hypothesis could be called validated.
FIRST_GATES = {
    "debated": {"citations": 1, "retracted_support": 0},
    "validated": {
        "probability": 67,
        "retracted_support": 0,
        "verified_citations": 2,
        "replications": 1,
    },
}
