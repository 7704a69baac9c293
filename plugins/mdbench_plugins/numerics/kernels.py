"""Similarities that derive from association profiles."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from mdbench import Floats, Mask
from mdbench_plugins.numerics.linear_algebra import sparse

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def gaussian_kernel(profiles: Mask | Floats) -> Floats:
    """exp(-|a - b|^2 / mean |a|^2) for every two 0/1 rows a and b."""
    mask = profiles.astype(bool, copy=False)
    links = sparse(mask, np.float32)
    degrees = np.diff(links.indptr).astype(np.float32)
    # Counts are whole numbers, so float32 is exact and the exponentials fit in a small table.
    distances = links @ np.ascontiguousarray(mask.T, dtype=np.float32)
    distances *= -2
    distances += degrees
    distances += degrees[:, None]
    possible_distances = np.arange(2 * int(degrees.max()) + 1)
    exponents = -possible_distances * len(mask) / max(links.nnz, 1)
    kernel: Floats = np.exp(exponents).take(distances.astype(np.uint16))
    return kernel


def best_match_average(profiles: Mask | Floats, semantic: Floats) -> Floats:
    """For every two rows, how well each linked column of one is matched by a column of the other.

    It is 1 on the diagonal, and otherwise 0 where either row is empty. NaN counts as 0.
    """
    links = sparse(profiles)
    degrees = np.diff(links.indptr)
    matched = links @ _best_matches(links, np.fmax(semantic.T, 0, order="C")).T
    matched = matched + matched.T
    sizes = np.maximum(degrees, 1.0)
    matched /= np.add.outer(sizes, sizes)
    np.fill_diagonal(matched, 1.0)
    average: Floats = matched
    return average


def _best_matches(links: csr_array[Any], similarity: Floats) -> Floats:
    """For each row of `links`, the greatest of the rows of `similarity` that it links to."""
    degrees = np.diff(links.indptr)
    order = np.argsort(-degrees, kind="stable")
    starts = links.indptr[order]
    best = np.zeros((len(order), similarity.shape[1]), similarity.dtype)
    # Sorted by degree, the rows that have an nth link are a prefix, and take it all at once.
    longer = np.searchsorted(-degrees[order], -np.arange(degrees.max()))
    for nth, count in enumerate(longer.tolist()):
        nth_links = links.indices[starts[:count] + nth]
        np.maximum(best[:count], similarity[nth_links], out=best[:count])
    unsorted: Floats = best[np.argsort(order)]
    return unsorted
