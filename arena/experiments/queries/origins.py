"""Where an experiment can come from: a hypothesis, a crux, or a line of a Synthesizer's list."""

from dataclasses import dataclass

from arena.arguments.queries.consequences import OpenCrux
from arena.base.digests import digest
from arena.base.refusals import Invalid
from arena.catalogue.rules.assessment import Assessment, AssessmentFigures
from arena.engine import Access, Arena, answers
from arena.experiments.queries.reading import crux_numbered
from arena.knowledge.access import open_to
from arena.knowledge.models import Inquiry
from arena.knowledge.queries.hypotheses import HypothesisView, standings
from arena.knowledge.queries.relations import questions_of
from arena.people.models import User
from arena.reading.history import open_arena

# The key of the list in which an assessor suggests experiments.
SUGGESTIONS = "experiments"


@dataclass(frozen=True)
class ExperimentOrigin:
    """By their ids. With an arena, `suggestion` is the `key_of` a line of its list."""

    hypothesis: int | None = None
    crux: int | None = None
    arena: int | None = None
    suggestion: str = ""


@dataclass(frozen=True)
class FoundOrigin:
    question: HypothesisView | None
    crux: OpenCrux | None
    arena: Arena | None
    suggestion: str

    @property
    def favours(self) -> bool:
        """Whether the crux's holding would count for the claim, as its raters saw it."""
        ratings = [rater.rating for rater in self.crux.crux.figures.raters] if self.crux else []
        return sum(rating.if_true - rating.if_false for rating in ratings) >= 0


def key_of(line: str) -> str:
    """It is stored in the line's place, since that may be erased."""
    return digest(line)[:8]


def remarks_of(access: Access) -> tuple[list[str], list[str]]:
    """The open uncertainties, and the suggested experiments, of its outcome's assessment."""
    key, outcome = access.procedure.hypothesis or "", access.state.outcome
    result = access.state.latest(key) if key and outcome else None
    figures = answers.visible_figures(access, result) if result else None
    if not isinstance(figures, AssessmentFigures):
        return [], []
    rule = access.procedure.rule(key)
    assert isinstance(rule, Assessment)
    places = access.procedure.places
    labels = {places[place].label for place in rule.remarks if places[place].key == SUGGESTIONS}
    return (
        [line for one in figures.remarks if one.label not in labels for line in one.points],
        [line for one in figures.remarks if one.label in labels for line in one.points],
    )


def resolved(person: User, origin: ExperimentOrigin) -> FoundOrigin:
    crux = crux_numbered(person, origin.crux) if origin.crux else None
    if origin.crux and crux is None:
        raise Invalid("crux", f"There is no crux {origin.crux} that you may see.")
    source = crux.arena if crux else origin.arena
    arena = Arena.objects.filter(pk=source, pk__in=open_to(person)).first() if source else None
    if source and arena is None:
        raise Invalid("arena", "There is no such debate that you may see.")
    asked = standings(person, [origin.hypothesis]) if origin.hypothesis else []
    if origin.hypothesis and not asked:
        raise Invalid("hypothesis", f"There is no hypothesis {origin.hypothesis} that you may see.")
    line = ""
    if arena:
        tested = Inquiry.objects.filter(arena=arena).values_list("hypothesis", flat=True)
        asked = standings(person, list(tested)) or asked or questions_of(person, arena.pk)
        lines = remarks_of(open_arena(person, arena.pk))[1] if origin.suggestion else []
        line = next((one for one in lines if key_of(one) == origin.suggestion), "")
    return FoundOrigin(asked[0] if asked else None, crux, arena, line)
