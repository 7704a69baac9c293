"""Telling a GPU's rounding noise from a real difference.

A GPU may add numbers up in another order each time, and training magnifies that. A fixed tolerance
would let a faint leak or a small change through, so the noise is measured: by repeating the fit.
"""

import math
from collections.abc import Sequence

import numpy as np

from mdbench.core.arrays import Array

MOST_NOISE = 0.01
"""A larger `gap` is never put down to rounding."""
_MARGIN = 10


def gap(one: Sequence[Array], other: Sequence[Array]) -> float:
    """The largest difference between two results, as a share of the range of its array."""
    return max(map(_gap, one, other), default=0) if len(one) == len(other) else math.inf


def is_noise(difference: float, between_repeats: float) -> bool:
    """Whether a `gap` is no more than the same fit shows when it is simply made again."""
    return difference <= min(MOST_NOISE, _MARGIN * between_repeats)


def _gap(left: Array, right: Array) -> float:
    if left.shape != right.shape or left.dtype.kind != "f":
        return 0 if np.array_equal(left, right) else math.inf
    finite = np.isfinite(left) & np.isfinite(right)
    if not np.array_equal(left[~finite], right[~finite], equal_nan=True):
        return math.inf
    if not (largest := float(np.abs(left[finite] - right[finite]).max(initial=0))):
        return 0
    # Some models push the training pairs far down, which must not widen the range.
    width = float(np.ptp(np.quantile(np.unique(left[finite]), [0.01, 0.99], method="nearest")))
    return largest / width if width else math.inf
