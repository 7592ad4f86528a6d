"""Bradley–Terry ratings: i beats j with odds exp(strength i − strength j)."""

from collections.abc import Mapping
from dataclasses import dataclass

# The standard deviation of the normal prior on each log strength, where one is needed.
PRIOR_SPREAD = 3
MOST_STEPS = 500


@dataclass(frozen=True)
class Ratings:
    # Log strengths with a mean of zero, and their standard errors.
    strengths: list[float]
    errors: list[float]
    has_prior: bool


def fit(entrants: int, wins: Mapping[tuple[int, int], float]) -> Ratings:
    """`wins` is by winner and loser, numbered from zero.

    The likelihood has a finite maximum just when a chain of wins leads from each entrant to every
    other (Ford, 1957). Only otherwise is the prior added.
    """
    import numpy as np  # Slow to import, and seldom needed.
    from scipy.sparse.csgraph import connected_components
    from scipy.special import expit, log_expit

    won = np.zeros((entrants, entrants))
    for (winner, loser), many in wins.items():
        won[winner, loser] += many
    has_prior = connected_components(won > 0, connection="strong")[0] > 1
    precision, games = has_prior / PRIOR_SPREAD**2, won + won.T

    def fitness(at: np.ndarray) -> float:
        return float((won * log_expit(at[:, None] - at)).sum() - precision * (at @ at) / 2)

    strengths = np.zeros(entrants)
    for _ in range(MOST_STEPS):
        chance = expit(strengths[:, None] - strengths)
        slope = (won * chance.T - won.T * chance).sum(axis=1) - precision * strengths
        weights = games * chance * chance.T
        information = np.diag(weights.sum(axis=1) + precision) - weights
        # Only differences are known, so the mean is pinned, and then taken out again.
        pinned = np.linalg.inv(information + information.trace() / entrants**2)
        centred = pinned - pinned.mean(axis=0)
        step, before = centred @ slope, fitness(strengths)
        while fitness(strengths + step) < before - 1e-12 * abs(before):
            step /= 2
        strengths += step
        if abs(step).max() < 1e-10:
            break
    errors = np.sqrt(centred.diagonal())
    return Ratings((strengths - strengths.mean()).tolist(), errors.tolist(), bool(has_prior))
