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
    rows = _one_way(held_out.sum(axis=1), influences.candidates_by_mirna, shares.sum(axis=1))
    columns = _one_way(held_out.sum(axis=0), influences.candidates_by_disease, shares.sum(axis=0))
    # A cell's own noise is in both its row and its column, and must count only once.
    both = float(np.square(held_out.data).sum())
    size = max(rows.size + columns.size - both, rows.size, columns.size)
    return Variance(size, min(rows.freedom, columns.freedom, fewest_clusters(shares) - 1))


def fewest_clusters(shares: csr_array) -> int:
    """How many miRNAs have a held-out pair, or how many diseases if they are fewer."""
    return min(int(np.count_nonzero(shares.sum(axis=axis))) for axis in (0, 1))


def _one_way(held_out: Floats, candidates: Floats, shares: Floats) -> Variance:
    """Each argument has a sum for every entity of one side."""
    # The jackknife: a large cluster draws the figure towards itself, which hides its influence.
    sums = (held_out + candidates) / (1 - shares)
    # The effective number of clusters. A miRNA is large if it has many of the held-out pairs, and
    # also if its candidates fill the top of the list.
    sizes = shares + shares_of(np.abs(candidates))
    effective = np.square(sizes).sum() ** 2 / np.power(sizes, 4).sum()
    return Variance(float(np.square(sums).sum()), float(effective))
