"""Similarities that derive from association profiles."""

import numpy as np
from scipy import sparse

from mdbench import Floats, Mask

# Below this a kernel value is 0 in effect, and denormal numbers would slow every product.
_LEAST_EXPONENT = -60.0


def sparse_rows(profiles: Mask) -> sparse.csr_array:
    """A 0/1 float32 copy of a mask. SciPy's own conversion is several times slower."""
    rows, columns = np.divmod(np.flatnonzero(profiles), profiles.shape[1])
    starts = np.searchsorted(rows, np.arange(len(profiles) + 1))
    return sparse.csr_array((np.ones(len(rows), np.float32), columns, starts), shape=profiles.shape)


def gaussian_kernel(profiles: Mask | Floats) -> Floats:
    """exp(-|a - b|^2 / mean |a|^2) for every two 0/1 rows a and b."""
    mask = profiles.astype(bool, copy=False)
    links = sparse_rows(mask)
    degrees = np.diff(links.indptr).astype(np.float32)
    # Counts are whole numbers, so float32 is exact and the exponentials fit in a small table.
    distances = links @ np.ascontiguousarray(mask.T, dtype=np.float32)
    distances *= -2
    distances += degrees
    distances += degrees[:, None]
    exponents = -np.arange(2 * int(degrees.max()) + 1) * len(mask) / max(links.nnz, 1)
    table = np.where(exponents < _LEAST_EXPONENT, 0.0, np.exp(exponents))
    kernel: Floats = table[distances.astype(np.uint16)]
    return kernel


def best_match_average(profiles: Mask | Floats, semantic: Floats) -> Floats:
    """For every two rows, how well each linked column of one is matched by a column of the other.

    It is 1 on the diagonal, and otherwise 0 where either row is empty. NaN counts as 0.
    """
    links = sparse_rows(profiles.astype(bool, copy=False))
    degrees = np.diff(links.indptr)
    matched = links @ _best_matches(links, np.fmax(semantic.T, 0, order="C")).T
    matched = matched + matched.T
    matched /= np.add.outer(sizes := np.maximum(degrees, 1.0), sizes)
    np.fill_diagonal(matched, 1.0)
    average: Floats = matched
    return average


def _best_matches(links: sparse.csr_array, similarity: Floats) -> Floats:
    """For each row of `links`, the greatest of the rows of `similarity` that it links to."""
    degrees = np.diff(links.indptr)
    order = np.argsort(-degrees, kind="stable")
    starts = links.indptr[order]
    best = np.zeros((len(order), similarity.shape[1]), similarity.dtype)
    # Sorted by degree, the rows that have an nth link are a prefix, and take it all at once.
    longer = np.searchsorted(-degrees[order], -np.arange(degrees.max()))
    for nth, count in enumerate(longer.tolist()):
        np.maximum(best[:count], similarity[links.indices[starts[:count] + nth]], out=best[:count])
    unsorted: Floats = best[np.argsort(order)]
    return unsorted
