"""Weights from miRNA expression, for the models of Ha and colleagues."""

from typing import Literal

import numpy as np

from mdbench import Floats, Training

Expression = Literal["overall", "cohort", "none"]


def expression_inputs(source: Expression) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What a model that takes its weights from `source` needs and wants."""
    needs = ("cohort-expression",) if source == "cohort" else ()
    return needs, () if source == "none" else ("expression",)


def expression_weights(train: Training, source: Expression, floor: float) -> Floats:
    """Each pair's expression, min-max scaled to run from `floor` to 1, and `floor` if unknown."""
    levels = np.zeros(train.shape, dtype=np.float32)
    if source != "none" and "expression" in train.side:
        samples = train.side["expression"]
        measured = ~np.isnan(samples)
        counts = measured.sum(axis=1)
        means = samples.sum(axis=1, where=measured)[counts > 0] / counts[counts > 0]
        levels[counts > 0] = _min_max(means)[:, None]
    if source == "cohort":
        cohorts = train.side["cohort-expression"]
        measured = ~np.isnan(cohorts)
        levels[measured] = _min_max(cohorts[measured])
    return floor + (1 - floor) * levels


def _min_max(values: Floats) -> Floats:
    above_least = values - values.min(initial=np.inf)
    return np.asarray(above_least / (above_least.max(initial=0) or 1))
