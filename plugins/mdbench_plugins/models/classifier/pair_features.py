"""Describing a (miRNA, disease) pair by numbers that come from the training view alone."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from mdbench import Floats, Ints, Skip, Training

Feature = Literal["degree", "neighbours", "spectral", "similarity"]
Describe = Callable[[Ints, Ints], Floats]


def pair_features(
    train: Training, features: Sequence[Feature], components: int, side: Sequence[str] = ()
) -> Describe:
    """A function from miRNA and disease indices to a row of features for each pair."""
    blocks = [_block(train, feature, components) for feature in features]
    blocks += [_side_block(train, name, components) for name in side]
    return lambda mirnas, diseases: np.hstack([block(mirnas, diseases) for block in blocks])


def _block(train: Training, feature: Feature, components: int) -> Describe:
    known = train.associations
    # A pair's own label is left out of its degrees and votes. Otherwise every training positive
    # would carry a mark that no held-out pair has, and the classifier would learn that.
    if feature == "degree":
        of_mirna = known.sum(axis=1, keepdims=True) - known
        of_disease = known.sum(axis=0, keepdims=True) - known
        return _by_pair(np.log1p(of_mirna), np.log1p(of_disease))
    mirna, disease = train.mirna_similarity, train.disease_similarity
    if feature == "neighbours":
        return _by_pair(_neighbour_weights(mirna) @ known, known @ _neighbour_weights(disease).T)
    if feature == "spectral":
        mirna, disease = _embedding(mirna, components), _embedding(disease, components)
    return lambda mirnas, diseases: np.hstack([mirna[mirnas], disease[diseases]])


def _side_block(train: Training, name: str, components: int) -> Describe:
    from sklearn.utils.extmath import randomized_svd

    values, axes = train.side[name], train.axes_of(name)
    if not any(axes):
        raise Skip(f"'{name}' has no row for each miRNA or for each disease")
    if isinstance(values, np.ndarray) and values.dtype.kind != "U":
        rows = np.asarray(values if axes[0] else values.T, dtype=float)
        rows = rows.reshape(len(rows), -1)
        # An entity that the file lacks gets the mean of the others.
        is_given = ~np.isnan(rows)
        rows = np.where(
            is_given, rows, np.nansum(rows, axis=0) / np.maximum(is_given.sum(axis=0), 1)
        )
    else:
        links = train.links(name) if axes[0] else train.links(name).T
        vectors, sizes, _ = randomized_svd(links, components, random_state=0)
        rows = vectors * sizes
    is_of_mirnas = (axes[0] or axes[1]) == "mirna"
    return lambda mirnas, diseases: rows[mirnas if is_of_mirnas else diseases]


def _by_pair(*matrices: Floats) -> Describe:
    return lambda mirnas, diseases: np.column_stack([each[mirnas, diseases] for each in matrices])


def _neighbour_weights(similarity: Floats) -> Floats:
    weights = np.array(similarity)
    np.fill_diagonal(weights, 0)
    totals = np.abs(weights).sum(axis=1, keepdims=True)
    return weights / np.where(totals > 0, totals, 1)


def _embedding(similarity: Floats, components: int) -> Floats:
    from scipy.linalg import eigh

    size = len(similarity)
    leading = (max(0, size - components), size - 1)
    values, vectors = eigh((similarity + similarity.T) / 2, subset_by_index=leading)
    return np.asarray(vectors * np.sqrt(np.maximum(values, 0)))
