"""Labelled pairs to learn from, drawn from the training view's own validation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mdbench import Cut, Floats, Ints, Mask, Training, Validation
from mdbench_plugins.models.mdstack.features import NEW_SIDES

NEGATIVES_PER_PAIR = 9
ENOUGH_PAIRS = 6000
"""Once so many pairs have been held out, the remaining folds are not used."""
USUAL_SHARE = 0.1
"""Chances are those of being among new pairs that number this share of the known ones."""


@dataclass(frozen=True, eq=False)
class StackingSet:
    """A view with pairs held out, and the labelled pairs to describe from that view alone."""

    view: Training
    mirnas: Ints
    diseases: Ints
    labels: Mask
    offsets: Floats
    """What this fold's size and the sampling of negatives add to each pair's log odds."""
    weights: Floats
    growth: float
    """What the view's degrees are multiplied by, to match those of the whole training set."""


def scope(known: Mask, cut: Cut) -> Mask:
    """The pairs that `cut` asks about: its held-out sides have no pair, and the others have.

    Every entity of most datasets has a pair, so a row that a fold empties by chance betrays a
    held-out one. Such rows are out of scope, and the learner is never shown that.
    """
    if cut == "given":
        return np.ones_like(known)
    new = NEW_SIDES.get(cut, ())
    return np.outer(known.any(axis=1) ^ ("mirna" in new), known.any(axis=0) ^ ("disease" in new))


def stacking_sets(
    train: Training, folds: list[Validation], rng: np.random.Generator
) -> Iterator[StackingSet]:
    weight_of = _pair_weights(train)
    held_out = 0
    for fold in folds:
        asked = scope(fold.train.known, fold.cut)
        positives = np.ravel_multi_index(tuple(fold.test.T), train.shape)
        positives = positives[asked.ravel()[positives]]
        candidates = np.flatnonzero(fold.candidates & asked)
        has_no_paper = fold.train.reports is not None and not len(fold.train.reports)
        if has_no_paper or not len(positives) or not len(candidates):
            continue
        # Most unknown pairs join two rare entities and are easy, so the others are drawn more.
        degrees = fold.train.known.sum(axis=1), fold.train.known.sum(axis=0)
        appeal = np.outer((degrees[0] + 1) ** 0.7, (degrees[1] + 1) ** 0.7).ravel()
        wanted = NEGATIVES_PER_PAIR * len(positives)
        if wanted < len(candidates):
            chances = np.minimum(appeal * (wanted / appeal[candidates].sum()), 1)
        else:
            chances = np.ones_like(appeal)
        negatives = candidates[rng.random(len(candidates)) < chances[candidates]]
        cells = np.concatenate([positives, negatives])
        labels = np.arange(len(cells)) < len(positives)
        offsets = -np.log(chances[cells])
        growth = 1.0
        if fold.cut in ("given", *NEW_SIDES):
            growth = len(train.pairs) / len(fold.train.pairs)
        else:
            offsets += np.log(len(positives) / len(fold.train.pairs) / USUAL_SHARE)
        mirnas, diseases = np.divmod(cells, train.shape[1])
        weights = weight_of[cells] if fold.cut == "latest" else np.ones(len(cells))
        yield StackingSet(fold.train, mirnas, diseases, labels, offsets, weights, growth)
        held_out += len(positives)
        if held_out >= ENOUGH_PAIRS:
            return


def _pair_weights(train: Training) -> Floats:
    """For each cell, 1, or less if only large papers report it: no screen may rule a period."""
    weights = np.zeros(train.known.size, dtype=np.float32)
    if train.reports is not None:
        papers, mirnas, diseases = train.reports.T
        by_size = np.minimum(3 / np.bincount(papers)[papers], 1) ** 0.7
        np.maximum.at(weights, mirnas * train.shape[1] + diseases, by_size)
    weights[weights == 0] = 1
    return weights
