"""What each round did to the disagreement, in figures. It holds nobody's words."""

from arena.arguments.queries.reading import argument_of
from arena.arguments.rules.ranking import CruxFigures, CruxRanking
from arena.base.text import count
from arena.engine import Access, answers
from arena.methods.arguments import PointStatus, Threads


def by_round(access: Access) -> dict[int, str]:
    """How the points stood at the end of each, and what its ratings found."""
    argument, found = argument_of(access), {}
    stages = {stage.pk: stage.round for stage in access.state.stages}
    rated = {
        stages[result.stage_id]: answers.visible_figures(access, result)
        for result in access.state.results
        if isinstance(access.procedure.rule(result.key), CruxRanking)
    }
    for round in sorted(set(stages.values())) if argument.points else []:
        said, links = argument.statements, argument.threads.replies.values()
        then = Threads([link for link in links if said[link.label].round <= round])
        statuses = [then.status(point.label) for point in argument.points]
        settled = statuses.count(PointStatus.CONCEDED) + statuses.count(PointStatus.WITHDRAWN)
        disputed = count(statuses.count(PointStatus.CONTESTED), "point")
        found[round] = f"{disputed} in dispute, and {settled} conceded or withdrawn."
        if (
            isinstance(figures := rated.get(round), CruxFigures)
            and figures.cruxes
            and figures.round == round
        ):
            left = count(
                sum(crux.brings_closer for crux in figures.cruxes), "open crux", "open cruxes"
            )
            found[round] += f" {left}. {figures.summary}"
    return found
