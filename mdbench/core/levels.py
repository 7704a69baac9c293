"""Scores as small integers, which keep every comparison of a candidate with a held-out pair."""

from collections.abc import Iterator

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask
from mdbench.core.parts import Axis

# So many levels stay within the processor's cache, however large the matrix is.
_LEVELS_AT_ONCE = 100_000


class Levels:
    """The level of each candidate among the distinct scores of the held-out pairs.

    Those scores have the levels 2, 4, 6 and so on, from the lowest up. A candidate that ties with
    one shares its level, and any other has the odd level between. Level 0 is no candidate.
    """

    def __init__(self, scores: Floats, test: Ints, candidates: Mask) -> None:
        self._scores, self._rising = scores, np.unique(scores[test[:, 0], test[:, 1]])
        self.count = 2 * len(self._rising) + 2
        self.matrix = _levels(scores, self._rising) * candidates
        by_disease = np.ascontiguousarray(self.matrix.T) if len(test) > 1 else self.matrix.T
        self.by_side: dict[Axis, Ints] = {"mirna": self.matrix, "disease": by_disease}
        """The same, with a row for each entity of the side."""

    def of_held_out(self, mirna: Ints, disease: Ints) -> Ints:
        levels = 2 * self._rising.searchsorted(self._scores[mirna, disease]) + 2
        return levels.astype(self.matrix.dtype)

    def lists(self, side: Axis, mirna: Ints, disease: Ints) -> Iterator[tuple[slice, Ints, Ints]]:
        """For some of these held-out pairs at a time: which they are, their own levels, and the
        levels within their miRNA or their disease. Both arrays have a row for each pair."""
        own = self.of_held_out(mirna, disease)[:, None]
        rows, owner = self.by_side[side], mirna if side == "mirna" else disease
        step = _LEVELS_AT_ONCE // rows.shape[1]
        for start in range(0, len(own), step):
            some = slice(start, start + step)
            yield some, own[some], rows[owner[some]]


def _levels(scores: Floats, rising: Floats) -> Ints:
    if len(rising) == 1:  # Leave-one-out: two passes cost less than a sort.
        reaches, passes = scores >= rising[0], scores > rising[0]
        return np.asarray(1 + reaches.view(np.uint8) + passes.view(np.uint8))
    order, ordered = _sorted(scores.ravel())
    edges = np.column_stack([ordered.searchsorted(rising, side) for side in ("left", "right")])
    sizes = np.diff(edges.ravel(), prepend=0, append=len(order))
    each_level = np.arange(1, len(sizes) + 1, dtype=np.min_scalar_type(len(sizes)))
    levels = np.empty(len(order), each_level.dtype)
    levels[order] = each_level.repeat(sizes)
    return levels.reshape(scores.shape)


def _sorted(values: Floats) -> tuple[Ints, Floats]:
    """An order that sorts `values`, and the values in it. It takes half the time of `argsort`.

    NumPy sorts numbers far faster than it sorts indices, so each index travels in the last bits
    of its number. Numbers that differ only in those bits are then put right.
    """
    last_bits = 2 ** len(values).bit_length() - 1
    keys = values.astype(np.float64).view(np.int64)
    keys ^= (keys >> 63) & np.iinfo(np.int64).max  # Read as integers, negative floats fall.
    keys &= ~last_bits
    keys |= np.arange(len(values))
    keys.sort()
    order = keys & last_bits
    ordered = values.take(order)
    if (ordered[1:] < ordered[:-1]).any():
        order = order[ordered.argsort(kind="stable")]
        ordered = values.take(order)
    return order, ordered
