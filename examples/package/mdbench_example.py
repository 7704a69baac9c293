"""Two components of different kinds, offered through hooks."""

import numpy as np
from pydantic import Field

from mdbench import Floats, Metric, Model, Ranks, Training, hookimpl


class LowRank(Model):
    """The best approximation of the training matrix at a low rank."""

    name = "example-low-rank"
    needs = ()

    rank: int = Field(5, ge=1)
    """Singular vectors to keep."""

    def score(self, train: Training) -> Floats:
        directions = np.linalg.svd(train.associations, full_matrices=False).Vh[: self.rank]
        return train.associations @ directions.T @ directions


class TopDecile(Metric):
    """The share of held-out pairs in the top tenth of their disease's candidates."""

    name = "example-top-decile"

    def measure(self, ranks: Ranks) -> float:
        above, tied, total = ranks.in_disease
        return float(np.mean(above + tied / 2 < total / 10))


@hookimpl
def mdbench_models() -> list[type[Model]]:
    return [LowRank]


@hookimpl
def mdbench_metrics() -> list[type[Metric]]:
    return [TopDecile]
