"""IMCMDA: inductive matrix completion."""

from typing import Literal

import numpy as np
from pydantic import Field

from mdbench import State, Training
from mdbench_plugins.models.imcmda.merging import SWEEPS_BEFORE_MERGING, advance_with_merging
from mdbench_plugins.models.imcmda.updates import TINY, Problem
from mdbench_plugins.numerics.momentum import advance
from mdbench_plugins.numerics.staged import FactorModel


class Imcmda(FactorModel):
    """Completes the associations from the similarities, taken as features.

    Minimises |A - Sm H W' Sd'|^2 + l1 |H|^2 + l2 |W|^2 over non-negative H and W by
    multiplicative updates. The defaults are those of the authors' program.
    """

    name = "imcmda"
    title = "IMCMDA"
    new_disease = True
    new_mirna = True
    search_space = {"rank": [100, 20], "lambda_1,lambda_2": [1, 10, 100]}
    citation = """@article{chen2018imcmda,
  author = {Chen, Xing and Wang, Lei and Qu, Jia and Guan, Na-Na and Li, Jian-Qiang},
  title = {Predicting {miRNA}-disease association based on inductive matrix completion},
  journal = {Bioinformatics}, volume = {34}, number = {24}, pages = {4256--4265}, year = {2018}
}"""

    rank: int = Field(100, ge=1)
    """Columns of H and W."""
    lambda_1: float = Field(1.0, ge=0)
    """l1, on the size of H."""
    lambda_2: float = Field(1.0, ge=0)
    """l2, on the size of W."""
    sweeps: int = Field(999, ge=1)
    """Updates of H and W."""
    solver: Literal["fast", "exact"] = "fast"
    """`exact` runs every sweep. `fast` extrapolates and merges near-parallel columns, if there
    are more than 200 sweeps."""
    warm_sweeps: int = Field(10, ge=1)
    """Sweeps for each pair in leave-one-out."""

    def factorise(self, train: Training, earlier: State | None) -> State:
        problem = Problem(train, self.lambda_1, self.lambda_2)
        fast = self.solver == "fast"
        if earlier:
            logs = advance(problem.sweep, earlier["logs"], self.warm_sweeps, extrapolate=fast)
            return problem.state(logs)
        logs = np.log(train.rng().random((sum(train.shape), self.rank)) + TINY).astype(np.float32)
        if fast and self.sweeps > SWEEPS_BEFORE_MERGING:
            return advance_with_merging(problem, logs, self.sweeps)
        return problem.state(advance(problem.sweep, logs, self.sweeps, extrapolate=False))

    def memory(self, mirnas: int, diseases: int) -> int:
        return super().memory(mirnas, diseases) + 48 * (mirnas + diseases) * self.rank
