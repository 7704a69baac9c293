"""Three networks, for warm pairs, new miRNAs and new diseases, and their scores on one scale."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np

from mdbench import Axis, Floats, Ints, Mask, State, Training, derive_seed
from mdbench_plugins.models.mdstack.descriptions import Description, describe
from mdbench_plugins.models.mdstack.features import features
from mdbench_plugins.models.mdstack.folds import inner_folds
from mdbench_plugins.models.mdstack.logistic import popularity
from mdbench_plugins.models.mdstack.network import Network, fit_network

Experts = Callable[[Axis | None], Network | None]
"""The network for warm pairs (None) or for a new entity of an axis."""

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

    def scores(self, expert: Experts, growth: float) -> Floats:
        """Each pair's log chance of being a gap, plus `growth` times a prior for future reports."""
        known = self.train.known
        mirnas, diseases = known.sum(axis=1)[:, None] > 0, known.sum(axis=0) > 0
        scores = np.empty(known.shape, dtype=np.float32)
        if growth or not diseases.all():
            # Where both are new, this takes the miRNA for a rare one.
            as_if_new = self.log_chances(expert, "disease", np.ones_like(known))
            as_if_new = as_if_new.reshape(known.shape)
            scores[:] = as_if_new
        served: dict[Axis | None, Mask] = {None: mirnas & diseases, "mirna": ~mirnas & diseases}
        for new, cells in served.items():
            if cells.any():
                scores[cells] = self.log_chances(expert, new, cells)
        if growth:
            # New reports go to diseases that are much studied, and to those that resemble them.
            scores += growth * (np.log1p(known.sum(axis=0)) + as_if_new / 2)
        return scores

    def state(self) -> State:
        """The weights of all three networks."""
        return {
            f"{new}.{name}": values
            for new in (None, *self.descriptions)
            if (network := self.learn(new))
            for name, values in asdict(network).items()
        }

    def resumed(self, state: State, growth: float) -> Floats:
        def stored(new: Axis | None) -> Network | None:
            prefix = f"{new}."
            own = {key.removeprefix(prefix): state[key] for key in state if key.startswith(prefix)}
            return Network(**own) if own else None

        return self.scores(stored, growth)

    def log_chances(self, expert: Experts, new: Axis | None, cells: Mask) -> Floats:
        """For each of `cells`, the log chance that it is in a missing 1 / `folds` of the pairs."""
        if network := expert(new):
            log_odds = self.log_odds(network, new, cells)
        else:  # Too small to hide anything from.
            log_odds = np.add.outer(*popularity(self.train.known))[cells]
        # A warm fold hides only that share of an entity's pairs, but a cold one hides them all.
        share = 1 if network and new is None else 1 / self.folds
        return _log_sigmoid(log_odds) + np.float32(np.log(share))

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
    """Pairs x features. A matrix of one row or one column stands for all of them."""
    columns = [
        matrix[mirnas if len(matrix) > 1 else 0, diseases if matrix.shape[1] > 1 else 0]
        for matrix in matrices
    ]
    return np.array(np.broadcast_arrays(mirnas, *columns)[1:], dtype=np.float32).T


def _log_sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(np.minimum(log_odds, 0) - np.log1p(np.exp(-np.abs(log_odds))))
