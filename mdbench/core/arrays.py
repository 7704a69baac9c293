"""Array types, and the few array chores that every stage has."""

import hashlib
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Array = NDArray[Any]


def read_only[Scalar: np.generic](array: NDArray[Scalar]) -> NDArray[Scalar]:
    """Lock `array`, and return a view of it that `setflags` cannot unlock."""
    if is_sparse(array):
        return _locked_links(array)  # type: ignore[no-any-return]
    is_locked = isinstance(array.base, np.ndarray) and not array.base.flags.writeable
    if not (array.flags.owndata or (is_locked and array.flags.c_contiguous)):
        array = array.copy()
    array.flags.writeable = False
    return array.view()


def is_sparse(values: object) -> bool:
    """Side data that holds links is a SciPy `csr_array`. SciPy is slow to import."""
    return hasattr(values, "indptr")


def _locked_links(links: Any) -> Any:
    links.sum_duplicates()  # SciPy would otherwise sort the locked arrays in place.
    return type(links)(tuple(map(read_only, sparse_parts(links)[:3])), links.shape)


def sparse_parts(links: Any) -> list[Array]:
    return [links.data, links.indices, links.indptr, np.array(links.shape)]


def taken(values: Array, indices: Ints, dimension: int) -> Array:
    """`values.take`, for sparse matrices too."""
    if is_sparse(values):
        return values[:, indices] if dimension else values[indices]
    return values.take(indices, axis=dimension)


def mask_of(pairs: Ints, shape: tuple[int, int]) -> Mask:
    """True at each (miRNA, disease) row of `pairs`."""
    mask = np.zeros(shape, dtype=bool)
    mask[pairs[:, 0], pairs[:, 1]] = True
    return mask


def sums_of(mask: Mask, axis: int) -> Ints:
    """How many are true, along one side of a dataset's matrix."""
    # A side is at most 20,000 long, and narrow integers add several times faster.
    sums: Ints = mask.view(np.uint8).sum(axis=axis, dtype=np.uint16)
    return sums.astype(np.int64)


def digest(*items: object) -> str:
    """A SHA-256 of arrays, bytes and JSON values, the same in every process."""
    total = hashlib.sha256()
    for item in items:
        if is_sparse(item):
            item = digest(*sparse_parts(item))
        if isinstance(item, np.ndarray):
            item = f"{item.dtype.str}{item.shape}".encode() + item.tobytes()
        if not isinstance(item, bytes):
            item = json.dumps(item, sort_keys=True).encode()
        total.update(hashlib.sha256(item).digest())
    return total.hexdigest()


def derive_seed(*items: object) -> int:
    """A 31-bit seed, which every library accepts, that depends on `items` alone."""
    return int(digest(*items)[:8], 16) >> 1
