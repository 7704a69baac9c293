"""Showing that side data, such as an embedding of each miRNA, was computed from the known pairs."""

import math
from typing import Any

import numpy as np

from mdbench.core.arrays import Array, Floats, Mask, is_sparse, taken
from mdbench.core.order import Axes
from mdbench.leaks.follows_pairs import follows_pairs

_MOST_COMPARED = 600
_MOST_DIRECTIONS = 256
_MOST_NODES = 2000
_MOST_STUDIED = 4000
_FEWEST_ENTITIES = 20
_LEAST_OVERLAP = 0.7
_HALVINGS = 2


def side_follows_pairs(values: Array, axes: Axes, known: Mask) -> str | None:
    """Why side data must owe something to the pairs `known`, or None."""
    if values.dtype.kind not in "fiub" or not any(axes):
        return None
    if is_sparse(values):
        values = _dense(values, axes)
    for dimension, axis in enumerate(axes):
        profiles = known if axis == "mirna" else known.T
        if axis and list(axes) == [axis, axis]:
            return follows_pairs(values, profiles)
        rows = np.moveaxis(values, dimension, 0).reshape(values.shape[dimension], -1)
        if axis and (cause := features_follow_pairs(rows, profiles)):
            return cause
    return None


def _dense(links: Any, axes: Axes) -> Array:
    """Of another kind of node, only those with the most links are kept."""
    for dimension, axis in enumerate(axes):
        if not axis:
            counts = links.count_nonzero(axis=1 - dimension)
            links = taken(links, np.argsort(-counts, kind="stable")[:_MOST_NODES], dimension)
    return np.asarray(links.astype(np.float32).toarray())


def paths_copy_pairs(of_mirnas: Any, of_diseases: Any, known: Mask) -> str | None:
    """Whether links to shared nodes, such as papers, spell out the pairs. Rows are entities."""
    joined = ((of_mirnas != 0).astype(np.float32) @ (of_diseases != 0).T).tocoo()
    shared = np.count_nonzero(known[joined.row, joined.col])
    if shared > max(known.sum() / 4, (1 + known.mean()) / 2 * joined.nnz, _FEWEST_ENTITIES):
        return f"{shared:,} of the {joined.nnz:,} pairs that share a node are known pairs"
    return None


def features_follow_pairs(features: Array, profiles: Mask) -> str | None:
    """As `follows_pairs`, for a row of numbers for each entity. NaN counts as 0."""
    features = np.nan_to_num(features.astype(np.float64), posinf=0, neginf=0)
    order = np.random.default_rng(0).permutation(len(features))
    chosen = order[:_MOST_COMPARED]
    products = features[chosen] @ features[chosen].T
    lengths = np.sqrt(products.diagonal()) + 1e-30
    for name, similarity in (
        ("product", products),
        ("cosine", products / np.outer(lengths, lengths)),
    ):
        if cause := follows_pairs(similarity, profiles[chosen]):
            return f"in the {name} of two entities' features, {cause}"
    # An embedding of low rank has no detail for those tests to look at.
    is_studied = profiles.any(axis=1) & features.any(axis=1)
    studied = np.sort(order[is_studied[order]][:_MOST_STUDIED])
    if overlap := _singular_overlap(features[studied], profiles[studied]):
        return f"it spans the leading singular vectors of the known pairs ({overlap:.0%} of them)"
    return None


def _singular_overlap(features: Floats, profiles: Mask) -> float | None:
    """How much of the pairs' singular vectors the features hold, if more than honest ones could.

    Two halves of the partners give singular vectors that share their causes but not their chance.
    From their agreement follows that of two whole samples (the Spearman-Brown formula). Whatever
    knows only the causes can agree with one sample by at most the square root of that.
    """
    most = min(len(features) // 2, profiles.shape[1] // 2 - 1, _MOST_DIRECTIONS)
    if len(features) < _FEWEST_ENTITIES or most < 1:
        return None
    vectors, sizes, _ = np.linalg.svd(features - features.mean(axis=0), full_matrices=False)
    own = vectors[:, sizes > 1e-6 * sizes[0]][:, :most]
    count, rng = own.shape[1], np.random.default_rng(0)
    for by_degree in (False, True) if count else ():
        found = _overlap(own, _singular_vectors(profiles, count, by_degree))
        if found < _LEAST_OVERLAP:
            continue
        agreements = []
        for _ in range(_HALVINGS):
            half = rng.permutation(profiles.shape[1]) % 2 == 0
            halves = (
                _singular_vectors(profiles[:, each], count, by_degree) for each in (half, ~half)
            )
            agreements.append(max(_overlap(*halves), 0))
        agreement = float(np.mean(agreements))
        bound = math.sqrt(2 * agreement / (1 + agreement))
        if 1 - found < (1 - bound) / 2:
            return found
    return None


def _singular_vectors(profiles: Mask, count: int, by_degree: bool) -> Floats:
    """The leading left ones, centred. A spectral embedding first divides by the degrees' roots."""
    from scipy.sparse import csr_array
    from sklearn.utils.extmath import randomized_svd

    links = csr_array(profiles, dtype=np.float64)
    if by_degree:
        rows, columns = (np.maximum(profiles.sum(axis=axis), 1) ** -0.5 for axis in (1, 0))
        links = csr_array(links * rows[:, None] * columns)
    vectors = randomized_svd(links, count, n_oversamples=count + 20, random_state=0)[0]
    return np.linalg.qr(vectors - vectors.mean(axis=0))[0]


def _overlap(one: Floats, other: Floats) -> float:
    """Of two centred orthonormal bases: 1 if they span one space, and 0 for a chance agreement."""
    entities, count = one.shape
    chance = count / (entities - 1)
    return float((np.square(one.T @ other).sum() / count - chance) / (1 - chance))
