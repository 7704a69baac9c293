"""Weights from miRNA expression, for the models of Ha and colleagues."""

from typing import Literal

import numpy as np
from pydantic import Field

from mdbench import Floats, Training
from mdbench_plugins.numerics.staged import FactorModel


class ExpressionWeightedModel(FactorModel):
    """A factorisation whose loss is weighted by miRNA expression, where a dataset has it."""

    needs = ()
    wants = ("expression",)

    expression: Literal["overall", "cohort", "none"] = "overall"
    """`overall`: a miRNA's mean level. `cohort`: its level in the disease's own TCGA cohort where
    there is one, which needs the `tcga` extra. `none`: ignore expression."""
    expression_scale: Literal["linear", "log"] = "linear"
    """The scale on which levels are min-max normalised. The papers mention no logarithm."""
    weight_floor: float = Field(0.1, ge=0, le=1)
    """The weight at the lowest level, and where expression is unknown. The papers have 0, which
    leaves the scores of such miRNAs unconstrained."""

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        needs = ("cohort-expression",) if self.expression == "cohort" else ()
        wants = () if self.expression == "none" else self.wants
        return needs, wants

    def expression_weights(self, train: Training) -> Floats:
        """Each pair's expression, scaled to run from `weight_floor` to 1."""
        levels = np.zeros(train.shape, dtype=np.float32)
        if self.expression != "none" and "expression" in train.side:
            samples = train.side["expression"]
            measured = ~np.isnan(samples)
            counts = measured.sum(axis=1)
            expressed = counts > 0
            means = samples.sum(axis=1, where=measured)[expressed] / counts[expressed]
            levels[expressed] = self._min_max(means)[:, None]
        if self.expression == "cohort":
            cohorts = train.side["cohort-expression"]
            measured = ~np.isnan(cohorts)
            levels[measured] = self._min_max(cohorts[measured])
        return self.weight_floor + (1 - self.weight_floor) * levels

    def _min_max(self, logs: Floats) -> Floats:
        # Relative to the highest level, so that no input overflows.
        below_most = logs - logs.max(initial=-np.inf)
        levels = np.exp2(below_most) if self.expression_scale == "linear" else below_most
        above_least = levels - levels.min(initial=np.inf)
        return np.asarray(above_least / (above_least.max(initial=0) or 1))
