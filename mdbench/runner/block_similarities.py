"""Sharing the similarities of a leave-one-out block between the models that are fitted on it."""

import numpy as np

from mdbench.core.arrays import Floats, Ints, read_only
from mdbench.core.parts import Axis
from mdbench.core.training import Training

_MOST_BYTES = 200_000_000
_Kind = tuple[Axis, str]


class BlockSimilarities:
    """Two views of a block differ by two pairs, and so mostly by two rows and columns.

    Each matrix is therefore kept as the entries in which it differs from the first of its kind.
    A view gets back exactly what was computed from it alone, and no way to reach the others.
    """

    def __init__(self) -> None:
        self._firsts: dict[_Kind, Floats] = {}
        self._changes: dict[int, dict[_Kind, tuple[Ints, Floats]]] = {}
        self._bytes = 0

    def recall(self, number: int, view: Training) -> None:
        """Give `view` what was computed when an earlier model had the view of this number."""
        for (axis, name), changes in self._changes.get(number, {}).items():
            matrix = self._firsts[axis, name].copy()
            matrix.put(*changes)
            view.similarities(axis).fused[name] = read_only(matrix)

    def remember(self, number: int, view: Training) -> None:
        known = self._changes.setdefault(number, {})
        for axis, similarities in view.computed_similarities().items():
            for name, matrix in similarities.fused.items():
                has_room = self._bytes + matrix.nbytes < _MOST_BYTES
                # A copy in another layout would change the order of a product's sums.
                if (axis, name) not in known and has_room and matrix.flags.c_contiguous:
                    first = self._firsts.setdefault((axis, name), matrix)
                    places = np.flatnonzero(matrix != first)
                    known[axis, name] = places, matrix.take(places)
                    self._bytes += matrix.nbytes if first is matrix else 2 * places.nbytes
