"""MCLPMDA, without its matrix completion: label propagation on each side."""

import numpy as np
from pydantic import Field

from mdbench import Array, Axis, Floats, State, Training
from mdbench_plugins.numerics.linear_algebra import non_negative, ratio, single
from mdbench_plugins.numerics.resolvent import factorise, solve
from mdbench_plugins.numerics.staged import TwoStageModel


class Mclpmda(TwoStageModel):
    """MCLPMDA's label propagation only, on the sum of each side's similarities.

    With N = D^-1/2 S D^-1/2, F = b g (I - (1 - g) Nm)^-1 A + (1 - b) g A (I - (1 - g) Nd)^-1.
    The authors add three more terms to S: a completion of the supplied similarity, and two that
    they build once from all pairs, which leaks. All three are left out.
    """

    name = "mclpmda"
    title = "MCLPMDA"
    new_disease = True
    new_mirna = True
    deterministic = True
    search_space = {"retention": [0.99, 0.7, 0.3], "mirna_weight": [0.51, 0.2, 0.8]}
    citation = """@article{yu2019mclpmda,
  author = {Yu, Sheng-Peng and others},
  title = {{MCLPMDA}: A novel method for {miRNA}-disease association prediction based on matrix
    completion and label propagation},
  journal = {Journal of Cellular and Molecular Medicine}, volume = {23}, pages = {1427--1438},
  year = {2019}
}"""

    retention: float = Field(0.99, gt=0, lt=1)
    """g, the share of its own label that an entity keeps, from the authors' cross-validation."""
    mirna_weight: float = Field(0.51, ge=0, le=1)
    """b, the share of the miRNA side, from the same."""

    def start(self, train: Training) -> State:
        return {**self._factorise(train, "mirna"), **self._factorise(train, "disease")}

    def resume(self, train: Training, state: State) -> Floats:
        by_mirna = solve("mirna", state, train.known)
        by_disease = solve("disease", state, train.known.T).T
        weight = self.mirna_weight
        return self.retention * (weight * by_mirna + (1 - weight) * by_disease)

    def _factorise(self, train: Training, axis: Axis) -> dict[str, Array]:
        parts = train.similarities(axis).parts.values()
        links = non_negative(np.asarray(sum(single(part.values) for part in parts)))
        scale = ratio(1, np.sqrt(links.sum(axis=1)))
        links *= scale[:, None]
        links *= scale
        if axis == "disease":
            links = links.T  # This side multiplies from the right.
        return factorise(axis, links, shift=1, scale=self.retention - 1)
