"""Nearest neighbours, and the graphs and profiles built on them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from mdbench import Floats, Ints, Training
from mdbench_plugins.numerics.linear_algebra import ratio, row_blocks, sparse

if TYPE_CHECKING:
    from scipy.sparse import csr_array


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


def wknkn(train: Training, count: int, decay: float) -> Floats:
    """The associations, with each 0 raised to its neighbours' vote (weighted K nearest known)."""
    links = sparse(train.known)
    by_mirnas = _voters(train.mirna_similarity, count, decay) @ links
    by_diseases = links @ _voters(train.disease_similarity, count, decay).T
    return np.asarray(np.maximum(train.known, (by_mirnas + by_diseases).toarray()))


def _voters(similarity: Floats, count: int, decay: float) -> csr_array[Any]:
    """Each neighbour's weight. It is halved, since the two sides' votes are averaged."""
    neighbours, weights = nearest(similarity, count)
    shares = ratio(weights, weights.sum(axis=1, keepdims=True))
    return graph(neighbours, shares * decay ** np.arange(shares.shape[1]) / 2)
