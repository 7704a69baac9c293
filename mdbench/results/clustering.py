"""The variance of a figure whose cells share errors within a miRNA and within a disease.

This is the estimator of Cameron, Gelbach and Miller (2011). docs/statistics.md has the formula,
the sources of its corrections for small samples, and a worked example.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mdbench.core.arrays import Floats
from mdbench.results.influence import Influences, shares_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Variance(NamedTuple):
    size: float
    freedom: float
    """The degrees of freedom of Student's t."""


def two_way_variance(influences: Influences, shares: csr_array) -> Variance:
    """`shares` has each held-out pair's share of the figure."""
    held_out = influences.held_out
    # A cell's own noise is in both its row and its column, and must count only once.
    cells = float(np.square(held_out.data).sum())
    rows, columns = (
        _one_way(held_out.sum(axis=axis), candidates, shares.sum(axis=axis), cells)
        for axis, candidates in (
            (1, influences.candidates_by_mirna),
            (0, influences.candidates_by_disease),
        )
    )
    size = max(rows.size + columns.size - cells, rows.size, columns.size)
    return Variance(size, min(rows.freedom, columns.freedom, fewest_clusters(shares) - 1))


def fewest_clusters(shares: csr_array) -> int:
    """How many miRNAs have a held-out pair, or how many diseases if they are fewer."""
    return min(int(np.count_nonzero(shares.sum(axis=axis))) for axis in (0, 1))


def _one_way(held_out: Floats, candidates: Floats, shares: Floats, cells: float) -> Variance:
    """Each array has a sum for every entity of one side."""
    # The jackknife: a large cluster draws the figure towards itself, which hides its influence.
    size = np.square((held_out + candidates) / (1 - shares)).sum()
    # Few clusters count if a few are expected to bring most of the variance: by having many of the
    # held-out pairs, or by filling the top of the list with their candidates.
    expected = shares_of(cells * shares + np.square(candidates))
    effective_clusters = 1 / (np.square(expected).sum() or 1)
    return Variance(float(size), max(float(effective_clusters) - 1, 1))
