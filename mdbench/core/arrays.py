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
    is_locked = isinstance(array.base, np.ndarray) and not array.base.flags.writeable
    if not (array.flags.owndata or (is_locked and array.flags.c_contiguous)):
        array = array.copy()
    array.flags.writeable = False
    return array.view()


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
        if isinstance(item, np.ndarray):
            item = f"{item.dtype.str}{item.shape}".encode() + item.tobytes()
        if not isinstance(item, bytes):
            item = json.dumps(item, sort_keys=True).encode()
        total.update(hashlib.sha256(item).digest())
    return total.hexdigest()


def derive_seed(*items: object) -> int:
    """A 31-bit seed, which every library accepts, that depends on `items` alone."""
    return int(digest(*items)[:8], 16) >> 1
