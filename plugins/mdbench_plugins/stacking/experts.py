"""Three learners, for warm pairs, new miRNAs and new diseases, and their scores on one scale."""

import numpy as np

from mdbench import Floats, Training, derive_seed
from mdbench_plugins.stacking.descriptions import describe
from mdbench_plugins.stacking.features import features
from mdbench_plugins.stacking.folds import inner_folds
from mdbench_plugins.stacking.network import fit_network


def table(matrices, shape, mirnas, diseases):
    return np.array(
        [np.broadcast_to(m, shape)[mirnas, diseases] for m in matrices], dtype=np.float32
    ).T


def stacked_scores(train: Training, folds: int, epochs: int) -> Floats:
    descriptions = {axis: describe(train, axis) for axis in ("mirna", "disease")}
    mirnas, diseases = train.known.any(axis=1)[:, None], train.known.any(axis=0)
    scores = np.zeros(train.shape, np.float32)
    final = [m for _, m in features(train, descriptions)]
    for new, cells in (
        (None, mirnas & diseases),
        ("mirna", ~mirnas & diseases),
        ("disease", np.broadcast_to(~diseases, train.shape)),
    ):
        if not cells.any():
            continue
        rng = np.random.default_rng(derive_seed(train.seed, new))
        parts = [
            (
                table(
                    (m for _, m in features(f.view, descriptions)),
                    train.shape,
                    f.mirnas,
                    f.diseases,
                ),
                f.labels,
                f.offsets,
            )
            for f in inner_folds(train, new, folds if new is None else 4, rng)
        ]
        if not sum(len(part[1]) for part in parts):
            continue
        network = fit_network(*map(np.concatenate, zip(*parts)), epochs, rng)
        odds = network.log_odds(table(final, train.shape, *np.nonzero(cells)))
        scores[cells] = np.exp(-np.logaddexp(0, -odds)) / (1 if new is None else folds)
    return scores
