"""mdstack: a small network stacked on many simple predictors."""

import numpy as np
from pydantic import Field

from mdbench import Floats, Model, Training


class MdStack(Model):
    """mdbench's own model: a small neural network that weighs many simple predictors."""

    name = "mdstack"
    wants = (
        "semantic",
        "mesh",
        "sequence",
        "family",
        "cluster",
        "targets",
        "expression",
        "mirna-similarity",
        "disease-similarity",
    )
    new_disease = True
    new_mirna = True
    developed_on = ("hmdd2", "hmdd2-clean")

    folds: int = Field(10, ge=2, le=100)
    """Inner folds. Each builds the features once, so this sets most of the cost."""
    epochs: int = Field(10, ge=1, le=1000)
    """Passes of the network over the labelled pairs."""

    def score(self, train: Training) -> Floats:
        from mdbench_plugins.stacking.experts import stacked_scores

        return stacked_scores(train, self.folds, self.epochs)
