"""Small matrix chores that many models share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mdbench import Array, Floats, Mask, Skip

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NEGLIGIBLE = 1e-12
"""A product of three larger numbers is never a denormal float32, which would be very slow."""
_MOST_DENSITY = 0.2
_ENTRIES_IN_CACHE = 1 << 17


def single(matrix: Array) -> Floats:
    """A float32 copy of `matrix`, with negligible entries set to 0."""
    copy = matrix.astype(np.float32, order="C")
    copy *= np.abs(copy) > NEGLIGIBLE
    return copy


def ratio(numerator: Array | float, denominator: Array) -> Floats:
    """Division in which x / 0 is 0."""
    return np.asarray(numerator / np.where(denominator == 0, np.inf, denominator))


def non_negative(similarity: Floats) -> Floats:
    """`similarity`, for a method that has no meaning if any entry is negative."""
    if similarity.min() < 0:
        raise Skip("It needs similarities that are never negative.")
    return similarity


def sparse(matrix: Floats | Mask, dtype: type[np.floating[Any]] = np.float64) -> csr_array[Any]:
    """The non-zero entries of `matrix`. Several times quicker than SciPy's own conversion."""
    from scipy.sparse import csr_array

    cells = np.flatnonzero(matrix if matrix.dtype == bool else matrix != 0)
    rows, columns = np.divmod(cells, matrix.shape[1])
    starts = np.searchsorted(rows, np.arange(len(matrix) + 1))
    return csr_array((matrix[rows, columns].astype(dtype), columns, starts), shape=matrix.shape)


def for_products(matrix: Floats) -> Floats | csr_array[Any]:
    """`matrix` in float32, and sparse if that multiplies faster."""
    is_sparse = np.count_nonzero(matrix) < _MOST_DENSITY * matrix.size
    return sparse(matrix, np.float32) if is_sparse else single(matrix)


def row_blocks(matrix: Array) -> Iterator[slice]:
    """Runs of rows short enough to stay in the processor's cache over several passes."""
    height = max(32, _ENTRIES_IN_CACHE // matrix.shape[1])
    return (slice(top, top + height) for top in range(0, len(matrix), height))


def ridge(right_side: Floats, gram: Floats, penalty: float) -> Floats:
    """right_side (gram + penalty I)^-1, for a small `gram`."""
    system = gram.astype(np.float64)
    system.flat[:: len(gram) + 1] += penalty
    return np.asarray(right_side @ np.linalg.inv(system).astype(right_side.dtype))


def inner(left: Floats, right: Floats) -> float:
    """The sum of the entrywise product."""
    return float(np.vdot(left, right))
