"""Sparse neighbour graphs, from similarities or from shared tokens."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from mdbench import Floats

type Graph = "sparse.csr_array[np.float32]"

NEIGHBOURS = 20


def nearest(similarity: Floats, count: int = NEIGHBOURS) -> Graph:
    """Each entity's `count` most similar others, weighted by similarity. NaN counts as 0.

    Ties at the cut all stay. Breaking them by index would let in the order of the entities, which
    in many files follows the known pairs.
    """
    weights = np.fmax(similarity, 0, dtype=np.float32)
    np.fill_diagonal(weights, 0)
    cut = np.sort(weights, axis=1)[:, [-min(count, len(weights))]]
    # The margin keeps values that differ by rounding alone on the same side of the cut.
    rows, columns = np.divmod(np.flatnonzero(weights > cut * (1 - 1e-5)), len(weights))
    return sparse.csr_array((weights[rows, columns], (rows, columns)), shape=weights.shape)


def token_cosine(documents: Sequence[Iterable[str]]) -> Floats:
    """The cosine of every two sets of tokens, in which rare tokens weigh more."""
    vocabulary: dict[str, int] = {}
    entries = [
        (row, vocabulary.setdefault(token, len(vocabulary)))
        for row, tokens in enumerate(documents)
        for token in sorted(set(tokens))
    ]
    rows, columns = np.array(entries, dtype=int).reshape(-1, 2).T
    weights = np.log((1 + len(documents)) / np.bincount(columns))[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    vectors = sparse.csr_array(
        (weights.astype(np.float32), (rows, columns)), shape=(len(documents), len(vocabulary))
    )
    return (vectors @ vectors.T).toarray()


def cosine(vectors: Floats) -> Floats:
    """The cosine of every two rows, 0 where either is empty."""
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return np.asarray(unit @ unit.T)


def votes_of_the_alike(likeness: Floats, surprise: Floats) -> Floats:
    """The other rows' surprises, in which the cube lets the most alike count."""
    weights = likeness * likeness
    weights *= likeness
    weights *= 10
    return np.asarray(np.arcsinh(weights @ surprise))


def standardised(columns: Floats) -> Floats:
    """Each column with mean 0 and spread 1, or all 0 if it is constant."""
    centred = columns - columns.mean(axis=0, dtype=np.float64)
    return np.asarray(centred / np.maximum(centred.std(axis=0), 1e-3), dtype=np.float32)
