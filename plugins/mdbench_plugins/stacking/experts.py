"""Three networks, for warm pairs, new miRNAs and new diseases, and their scores on one scale."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdbench import Axis, Floats, Ints, Mask, Training, derive_seed
from mdbench_plugins.stacking.descriptions import Description, describe
from mdbench_plugins.stacking.features import features
from mdbench_plugins.stacking.folds import inner_folds
from mdbench_plugins.stacking.logistic import popularity
from mdbench_plugins.stacking.network import Network, fit_network

_PAIRS_AT_ONCE = 8192
_MOST_COLD_FOLDS = 5
_MOST_COLD_EPOCHS = 3
"""A cold fold has one example of each entity's degree, which more passes would learn by heart."""


@dataclass(frozen=True, eq=False)
class Stack:
    """One fit of mdstack."""

    train: Training
    folds: int
    epochs: int
    without: Collection[str]

    @cached_property
    def descriptions(self) -> Mapping[Axis, Description]:
        axes: tuple[Axis, ...] = ("mirna", "disease")
        return {axis: describe(self.train, axis, self.without) for axis in axes}

    def scores(self) -> Floats:
        """The log of the chance that each pair is among the next 1 / `folds` to be found."""
        known = self.train.known
        mirnas, diseases = known.any(axis=1)[:, None], known.any(axis=0)
        # Where both are new, the new-disease network takes the miRNA for a rare one.
        served: dict[Axis | None, Mask] = {
            None: mirnas & diseases,
            "mirna": ~mirnas & diseases,
            "disease": np.broadcast_to(~diseases, known.shape),
        }
        # Degrees stand in where the data is too small to hide anything from.
        scores = _log_chance(np.add.outer(*popularity(known))) - np.log(self.folds, dtype="f4")
        for new, cells in served.items():
            if cells.any() and (network := self.learn(new)):
                # A cold fold hides all of an entity's pairs, a warm one only its share.
                share = 1 if new is None else 1 / self.folds
                scores[cells] = _log_chance(self.log_odds(network, new, cells)) + np.log(share)
        return scores

    def learn(self, new: Axis | None) -> Network | None:
        """The network for one kind of pair, if the inner folds have both labels."""
        rng = np.random.default_rng(derive_seed(self.train.seed, new))
        folds = self.folds if new is None else min(self.folds, _MOST_COLD_FOLDS)
        epochs = self.epochs if new is None else min(self.epochs, _MOST_COLD_EPOCHS)
        tables, labels, offsets = [], [], []
        for fold in inner_folds(self.train, new, folds, rng):
            matrices = features(fold.view, self.descriptions, new, self.without)
            tables.append(_table(matrices, fold.mirnas, fold.diseases))
            labels.append(fold.labels)
            offsets.append(fold.offsets)
        if not 0 < sum(map(np.count_nonzero, labels)) < sum(map(len, labels)):
            return None
        return fit_network(
            np.concatenate(tables), np.concatenate(labels), np.concatenate(offsets), epochs, rng
        )

    def log_odds(self, network: Network, new: Axis | None, cells: Mask) -> Floats:
        matrices = list(features(self.train, self.descriptions, new, self.without))
        places = np.flatnonzero(cells)
        blocks = np.array_split(places, -(-len(places) // _PAIRS_AT_ONCE))
        tables = (_table(matrices, *np.divmod(block, cells.shape[1])) for block in blocks)
        return np.concatenate([network.log_odds(table) for table in tables])


def _table(matrices: Iterable[Floats], mirnas: Ints, diseases: Ints) -> Floats:
    """Pairs x features."""
    return np.array([_at(matrix, mirnas, diseases) for matrix in matrices], dtype=np.float32).T


def _at(matrix: Floats, mirnas: Ints, diseases: Ints) -> Floats:
    if matrix.shape[1] == 1:
        return matrix[:, 0][mirnas if len(matrix) > 1 else diseases]
    return matrix[0][diseases] if len(matrix) == 1 else matrix[mirnas, diseases]


def _log_chance(log_odds: Floats) -> Floats:
    return np.asarray(np.minimum(log_odds, 0) - np.log1p(np.exp(-np.abs(log_odds))))
