"""Inner folds: hide some training pairs, and learn to find them from the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mdbench import Axis, Floats, Ints, Mask, Training

NEGATIVES_PER_PAIR = 9
MOST_PAIRS = 20_000
"""Past this many pairs, further ones add no negatives."""


@dataclass(frozen=True, eq=False)
class InnerFold:
    """A view with pairs hidden, and the labelled pairs to describe from that view alone."""

    view: Training
    mirnas: Ints
    diseases: Ints
    labels: Mask
    offsets: Floats
    """Minus the log of the chance that a negative in this place was drawn."""


def scope(known: Mask, new: Axis | None) -> Mask:
    """The pairs of two warm entities, or those in which only the `new` side is cold."""
    mirnas, diseases = known.any(axis=1), known.any(axis=0)
    return np.outer(mirnas ^ (new == "mirna"), diseases ^ (new == "disease"))


def inner_folds(
    train: Training, new: Axis | None, count: int, rng: np.random.Generator
) -> Iterator[InnerFold]:
    """Hide each training pair once: at random, or with all others of its `new` entity.

    A pair that is left cold by chance is not labelled, so the learner is never shown that an empty
    row betrays a hidden pair.
    """
    pairs = train.pairs
    owners = np.arange(len(pairs)) if new is None else pairs[:, int(new == "disease")]
    distinct, owner_of = np.unique(owners, return_inverse=True)
    fold_of = rng.permutation(len(distinct))[owner_of] % count
    # Nothing is hidden of an entity that is cold already, so its pairs would teach nothing.
    labelled = (train.known | train.negatives) & scope(train.known, None)
    negatives = NEGATIVES_PER_PAIR * min(len(pairs), MOST_PAIRS) / count
    for fold in np.unique(fold_of):
        view = train.without(pairs[fold_of == fold])
        cells = np.flatnonzero(labelled & ~view.known & scope(view.known, new))
        labels = train.known.ravel()[cells]
        # Most unknown pairs join two rare entities and are easy, so the others are drawn more.
        appeal = np.outer(*((view.known.sum(axis=axis) + 1) ** 0.7 for axis in (1, 0)))
        chances = appeal.ravel()[cells]
        chances = np.minimum(chances * negatives / max(chances.sum(), 1), 1)
        drawn = labels | (rng.random(len(cells)) < chances)
        mirnas, diseases = np.divmod(cells[drawn], train.shape[1])
        yield InnerFold(view, mirnas, diseases, labels[drawn], -np.log(chances[drawn]))
