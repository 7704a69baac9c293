"""Boosted trees, for where new and studied entities follow different rules."""

from collections.abc import Callable

import numpy as np

from mdbench import Floats
from mdbench_plugins.models.mdstack.network import Examples

Scorer = Callable[[Floats], Floats]
"""Maps rows of features to log odds."""


def with_trees(network: Scorer, examples: Examples, rng: np.random.Generator) -> Scorer:
    """The mean of the network's log odds and those of trees grown on the same examples."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    trees = HistGradientBoostingClassifier(
        learning_rate=0.05,
        max_iter=120,
        max_depth=4,
        min_samples_leaf=40,
        max_features=0.3,
        max_bins=64,
        early_stopping=False,
        random_state=int(rng.integers(2**31)),
    )
    # Trees take no offsets, so weights undo the sampling of negatives.
    weights = examples.weights * np.where(examples.labels, 1, np.exp(examples.offsets))
    trees.fit(examples.features, examples.labels, sample_weight=weights)

    def log_odds(features: Floats) -> Floats:
        return np.asarray((network(features) + trees.decision_function(features)) / 2, np.float32)

    return log_odds
