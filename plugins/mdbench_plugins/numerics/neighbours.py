"""Nearest neighbours, and the graphs and profiles built on them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mdbench import Floats, Ints, Training
from mdbench_plugins.numerics.matrices import ratio, row_blocks, sparse

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array


def nearest(similarity: Floats, count: int, *, skip_self: bool = True) -> tuple[Ints, Floats]:
    """Each row's `count` largest entries, as columns and values, largest first.

    Ties go to the lowest index. If there are too few columns, all are returned.
    """
    others = similarity.shape[1] - 1 if skip_self else similarity.shape[1]
    count = min(count, others)
    columns = np.empty((len(similarity), count), dtype=np.intp)
    if count == 0:
        return columns, similarity[:, :0].copy()
    for rows in row_blocks(similarity):
        remaining = np.array(similarity[rows], order="C")
        each = np.arange(len(remaining))
        if skip_self:
            remaining[each, each + rows.start] = -np.inf
        # For the counts in use, repeated maxima are far cheaper than a stable sort.
        for place in range(count):
            best = remaining.argmax(axis=1)
            columns[rows, place] = best
            remaining[each, best] = -np.inf
    return columns, np.take_along_axis(similarity, columns, axis=1)


def graph(neighbours: Ints, weights: Floats) -> csr_array[Any]:
    """The square matrix with `weights[i, t]` at row i, column `neighbours[i, t]`."""
    from scipy.sparse import csr_array

    size, count = neighbours.shape
    row_starts = count * np.arange(size + 1)
    return csr_array((weights.flatten(), neighbours.flatten(), row_starts), shape=(size, size))


def symmetric_graph(similarity: Floats, count: int) -> tuple[csr_array[Any], Floats]:
    """A float32 graph and its column of degrees.

    An edge has the whole similarity between mutual neighbours, and half between one-way ones.
    """
    neighbours, weights = nearest(similarity, count)
    half = graph(neighbours, (weights / 2).astype(np.float32))
    edges = (half + half.T).tocsr()
    return edges, edges.sum(axis=1)[:, None]


class Wknkn:
    """T: the associations, with each 0 raised to its neighbours' vote (weighted K nearest known).

    T is dense, but equals Wm A + A Wd' + C, whose matrices are all sparse.
    """

    def __init__(self, train: Training, count: int, decay: float) -> None:
        self._links = sparse(train.known)
        self._mirna_voters = _voters(train.mirna_similarity, count, decay)
        self._disease_voters = _voters(train.disease_similarity, count, decay)
        votes = self._mirna_voters @ self._links + self._links @ self._disease_voters.T
        self._votes = votes.toarray()
        self.matrix: Floats = np.maximum(train.known, self._votes)

    @cached_property
    def mirna_votes(self) -> Callable[[Floats], Floats]:
        """V -> T V, in float32."""
        return _product(self._mirna_voters, self._links, self._disease_voters.T, self._rest)

    @cached_property
    def disease_votes(self) -> Callable[[Floats], Floats]:
        """U -> T'U, in float32."""
        return _product(self._disease_voters, self._links.T, self._mirna_voters.T, self._rest.T)

    @cached_property
    def _rest(self) -> csr_array[Any]:
        """C, which raises each known pair from its vote to 1."""
        return sparse(self.matrix - self._votes)


def _voters(similarity: Floats, count: int, decay: float) -> csr_array[Any]:
    """Wm or Wd. It is halved, since the two sides' votes are averaged."""
    neighbours, weights = nearest(similarity, count)
    shares = ratio(weights, weights.sum(axis=1, keepdims=True))
    return graph(neighbours, shares * decay ** np.arange(shares.shape[1]) / 2)


def _product(*matrices: csr_array[Any] | csc_array[Any]) -> Callable[[Floats], Floats]:
    own, links, other, rest = (each.astype(np.float32).tocsr() for each in matrices)
    return lambda x: np.asarray(own @ (links @ x) + links @ (other @ x) + rest @ x)
