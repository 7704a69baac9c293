"""The variance of a figure whose cells share errors within a miRNA and within a disease.

This is the estimator of Cameron, Gelbach and Miller (2011). docs/statistics.md has the formula,
the sources of its corrections for small samples, and a worked example.
"""

from typing import NamedTuple

import numpy as np

from mdbench.core.arrays import Floats
from mdbench.results.influence import Influences, Shares, shares_of


class Variance(NamedTuple):
    size: float
    freedom: float
    """The degrees of freedom of Student's t."""


def two_way_variance(of: Influences, shares: Shares) -> Variance:
    # A cell's own noise is in both its row and its column, and must count only once.
    cells = float(np.square(of.pairs).sum())
    rows = _one_way(of.pairs_by_mirna, of.candidates_by_mirna, shares.by_mirna, cells)
    columns = _one_way(of.pairs_by_disease, of.candidates_by_disease, shares.by_disease, cells)
    size = max(rows.size + columns.size - cells, rows.size, columns.size)
    return Variance(size, min(rows.freedom, columns.freedom, shares.fewest_clusters - 1))


def _one_way(held_out: Floats, candidates: Floats, shares: Floats, cells: float) -> Variance:
    """Each array has a sum for every entity of one side."""
    # The jackknife: a large cluster draws the figure towards itself, which hides its influence.
    size = np.square((held_out + candidates) / (1 - shares)).sum()
    # Few clusters count if a few are expected to bring most of the variance: by having many of the
    # held-out pairs, or by filling the top of the list with their candidates.
    expected = shares_of(cells * shares + np.square(candidates))
    effective_clusters = 1 / (np.square(expected).sum() or 1)
    return Variance(float(size), max(float(effective_clusters) - 1, 1))
