"""Multiplying by a similarity in which many entities are exactly alike."""

from collections.abc import Callable

import numpy as np

from mdbench import Floats, Ints

_MOST_KEPT = 0.95


def product_with(similarity: Floats) -> Callable[[Floats], Floats]:
    """X -> S X, for many X.

    Entities with the same pairs often have equal rows and equal columns, as a fifth of the miRNAs
    of HMDD do. Each such set is multiplied once.
    """
    from scipy.sparse import csr_array

    kept, place = np.unique(_first_twins(similarity), return_inverse=True)
    if len(kept) > _MOST_KEPT * len(place):
        return similarity.__matmul__
    merged = similarity.take(kept, axis=0).take(kept, axis=1)
    add_twins = csr_array((np.ones(len(place), similarity.dtype), (place, np.arange(len(place)))))
    return lambda x: np.asarray(merged @ (add_twins @ x)).take(place, axis=0)


def _first_twins(similarity: Floats) -> Ints:
    """For each entity, the first with the same row and column, which may be itself."""
    everyone = np.arange(len(similarity))
    signatures = similarity @ np.cos(everyone, dtype=similarity.dtype)
    _, first, alike = np.unique(signatures, return_index=True, return_inverse=True)
    twin: Ints = first[alike]
    later = np.flatnonzero(twin != everyone)
    for axis in (0, 1):
        differs = similarity.take(later, axis) != similarity.take(twin[later], axis)
        unlike = later[differs.any(axis=1 - axis)]
        twin[unlike] = unlike
    return twin
