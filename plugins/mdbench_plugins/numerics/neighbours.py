"""Nearest neighbours, and the graphs and profiles built on them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from mdbench import Floats, Ints, Training
from mdbench_plugins.numerics.matrices import ratio, row_blocks, sparse

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def nearest(similarity: Floats, count: int, *, skip_self: bool = True) -> tuple[Ints, Floats]:
    """Each row's `count` largest entries, as columns and values, largest first.

    Ties go to the lowest index. If there are too few columns, all are returned.
    """
    count = min(count, similarity.shape[1] - skip_self)
    columns = np.empty((len(similarity), count), dtype=np.intp)
    for rows in row_blocks(similarity) if count else ():
        remaining = np.array(similarity[rows], order="C")
        each = np.arange(len(remaining))
        if skip_self:
            remaining[each, each + rows.start] = -np.inf
        # For the counts in use, repeated maxima are far cheaper than a stable sort.
        for place in range(count):
            columns[rows, place] = best = remaining.argmax(axis=1)
            remaining[each, best] = -np.inf
    return columns, np.take_along_axis(similarity, columns, axis=1)


def graph(neighbours: Ints, weights: Floats) -> csr_array[Any]:
    """The square matrix with `weights[i, t]` at row i, column `neighbours[i, t]`."""
    from scipy.sparse import csr_array

    size, count = neighbours.shape
    entries = weights.flatten(), neighbours.flatten(), count * np.arange(size + 1)
    return csr_array(entries, shape=(size, size))


def symmetric_graph(similarity: Floats, count: int) -> tuple[csr_array[Any], Floats]:
    """A float32 graph and its column of degrees.

    An edge has the whole similarity between mutual neighbours, and half between one-way ones.
    """
    neighbours, weights = nearest(similarity, count)
    half = graph(neighbours, (weights / 2).astype(np.float32))
    edges = (half + half.T).tocsr()
    return edges, edges.sum(axis=1)[:, None]


class Wknkn:
    """The associations, with each 0 raised to its neighbours' vote (weighted K nearest known)."""

    def __init__(self, train: Training, count: int, decay: float) -> None:
        def voters(similarity: Floats) -> csr_array[Any]:
            neighbours, weights = nearest(similarity, count)
            shares = ratio(weights, weights.sum(axis=1, keepdims=True))
            return graph(neighbours, shares * decay ** np.arange(shares.shape[1]) / 2)

        self._links = sparse(train.known)
        self._voters = voters(train.mirna_similarity), voters(train.disease_similarity)
        self._votes = (self._voters[0] @ self._links + self._links @ self._voters[1].T).toarray()
        self.matrix: Floats = np.maximum(train.known, self._votes)

    def products(self) -> tuple[Callable[[Floats], Floats], Callable[[Floats], Floats]]:
        """V -> T V and U -> T'U in float32, through T = Wm A + A Wd' + C, which are all sparse."""
        links, mirnas, diseases, rest = (
            each.astype(np.float32)
            for each in (self._links, *self._voters, sparse(self.matrix - self._votes))
        )

        def product(*factors: csr_array[Any]) -> Callable[[Floats], Floats]:
            own, links, other, rest = (each.tocsr() for each in factors)
            return lambda x: np.asarray(own @ (links @ x) + links @ (other @ x) + rest @ x)

        return product(mirnas, links, diseases.T, rest), product(
            diseases, links.T, mirnas.T, rest.T
        )
