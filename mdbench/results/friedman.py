"""Friedman's test and Nemenyi's critical difference, from the ways in which ranks could fall."""

import math
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from mdbench.core.arrays import Floats
from mdbench.results.uncertainty import LEVEL

_MOST_ENUMERATED = 100_000
_DRAWS = 20_000


class RankTest(NamedTuple):
    friedman_p: float
    critical_difference: float
    """The least gap in mean rank that is significant. NaN if the test cannot part any two."""


def rank_test(places: Floats) -> RankTest:
    """`places` has a row for each dataset, with the rank of each model. Ties share a mean rank."""
    spreads, ranges = _by_chance(tuple(map(tuple, np.sort(places, axis=1).tolist())))
    p = float(np.mean(spreads >= np.square(places.sum(axis=0)).sum()))
    if len(spreads) == _DRAWS:
        p = (p * _DRAWS + 1) / (_DRAWS + 1)
    # Rank sums are multiples of 0.5. Adding 0.25 puts the limit strictly between the 95% quantile
    # and the next possible value.
    significant = ranges[math.floor((1 - LEVEL) * len(ranges))] + 0.25
    if p >= LEVEL or significant > len(places) * (places.shape[1] - 1):
        return RankTest(p, math.nan)
    return RankTest(p, float(significant) / len(places))


@lru_cache(maxsize=16)
def _by_chance(rows: tuple[tuple[float, ...], ...]) -> tuple[Floats, Floats]:
    """Among equal models: the sums of squares of their rank sums, and the sorted ranges."""
    models = len(rows[0])
    # Neither statistic depends on the order of models, so the first dataset's can stay as it is.
    sums = np.array(rows[:1])
    if math.factorial(models) ** (len(rows) - 1) <= _MOST_ENUMERATED:
        for row in rows[1:]:
            sums = (sums[:, None] + np.array(list(permutations(row)))).reshape(-1, models)
    else:
        rng = np.random.default_rng(0)
        for row in rows[1:]:
            sums = sums + rng.permuted(np.tile(row, (_DRAWS, 1)), axis=1)
    return np.square(sums).sum(axis=1), np.sort(np.ptp(sums, axis=1))
