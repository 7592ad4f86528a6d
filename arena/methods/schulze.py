"""Schulze's method, by winning votes (M. Schulze, Social Choice and Welfare 36, 2011)."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations

# How many voters, and their rank for each option: lower is better, and the unranked tie last.
Ballot = tuple[int, Mapping[str, int]]
Pairs = dict[tuple[str, str], int]


def preferences(options: Sequence[str], ballots: Iterable[Ballot]) -> Pairs:
    """For each ordered pair, how many prefer the first to the second."""
    pairs = dict.fromkeys(permutations(options, 2), 0)
    for voters, ranks in ballots:
        for better, rank in ranks.items():
            for worse in options:
                if worse not in ranks or ranks[worse] > rank:
                    pairs[better, worse] += voters
    return pairs


def strongest_paths(options: Sequence[str], preferred: Pairs) -> Pairs:
    paths = {(a, b): n if n > preferred[b, a] else 0 for (a, b), n in preferred.items()}
    for via, start, end in permutations(options, 3):
        paths[start, end] = max(paths[start, end], min(paths[start, via], paths[via, end]))
    return paths


def ranking(options: Sequence[str], preferred: Pairs) -> list[list[str]]:
    """Groups, best first. Each holds the options that no remaining one beats."""
    paths, left, groups = strongest_paths(options, preferred), list(options), []
    while left:
        best = [a for a in left if all(paths[a, b] >= paths[b, a] for b in left if b != a)]
        groups.append(best)
        left = [option for option in left if option not in best]
    return groups
