"""Twins: pairs that are one association under two names."""

from dataclasses import replace

import numpy as np

from mdbench.core.arrays import Ints, Mask, mask_of
from mdbench.core.dataset import Data
from mdbench.core.protocol import Split


def with_twins(pairs: Mask, mirna_groups: Ints, disease_groups: Ints) -> Mask:
    """True at each of `pairs`, under all of its names."""
    return _on_groups(_on_groups(pairs, mirna_groups).T, disease_groups).T


def have_twins(pairs: Ints, mirna_groups: Ints, disease_groups: Ints) -> Mask:
    """True at those of `pairs` that have a twin among them."""
    grouped = np.column_stack([mirna_groups[pairs[:, 0]], disease_groups[pairs[:, 1]]])
    _, which, counts = np.unique(grouped, axis=0, return_inverse=True, return_counts=True)
    repeated: Mask = counts[which.ravel()] > 1
    return repeated


def scorable(
    train: Mask,
    test: Ints,
    candidates: Mask,
    known: Mask,
    mirna_groups: Ints,
    disease_groups: Ints,
) -> tuple[Ints, Mask]:
    """The held-out pairs and the candidates that may be scored.

    Those are the pairs that training lacks under every name, and the candidates that are no
    known, training or held-out pair under any.
    """
    trained = with_twins(train, mirna_groups, disease_groups)
    true = with_twins(known | train | mask_of(test, known.shape), mirna_groups, disease_groups)
    return test[~trained[test[:, 0], test[:, 1]]], candidates & ~true


def without_twins(split: Split, data: Data) -> Split:
    """`split` with only what may be scored. Its queries stay as they were, to betray nothing."""
    groups = data.mirna_groups, data.disease_groups
    train = split.train
    test, candidates = scorable(
        mask_of(train, data.shape), split.test, split.candidates, data.known, *groups
    )
    if split.one_at_a_time:
        # While one pair is left out, the other pairs of its block are trained on. So a pair whose
        # twin is in the same block cannot be tested either, and goes back to training.
        test = test[~have_twins(test, *groups)]
        unscored = mask_of(split.test, data.shape) & ~mask_of(test, data.shape)
        train = np.concatenate([train, np.argwhere(unscored)])
    if len(test) == len(split.test) and np.array_equal(candidates, split.candidates):
        return split
    ratio = split.negative_ratio
    if ratio and len(test):
        ratio = np.count_nonzero(candidates) / len(test)
    return replace(
        split,
        train=train,
        test=test,
        candidates=candidates,
        negative_ratio=ratio,
        queries=split.asked(),
        twins=split.twins + len(split.test) - len(test),
    )


def _on_groups(mask: Mask, groups: Ints) -> Mask:
    """`mask`, with each row true wherever a row of its group is."""
    labels, sizes = np.unique(groups, return_counts=True)
    if len(labels) == len(groups):
        return mask
    spread = mask.copy(order="K")
    for label in labels[sizes > 1]:
        members = np.flatnonzero(groups == label)
        spread[members] = mask[members].any(axis=0)
    return spread
