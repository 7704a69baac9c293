"""PMAMCA: matrix completion weighted by expression."""

import numpy as np
from pydantic import Field

from mdbench import Floats, State, Training
from mdbench_plugins.numerics.expression_weights import ExpressionWeightedModel
from mdbench_plugins.numerics.linear_algebra import single


class Pmamca(ExpressionWeightedModel):
    """Weighted matrix factorisation by alternating least squares. Our least certain reading.

    It minimises sum Q .* (A - U V')^2 + l (|U|^2 + |V|^2), with Q = 1 on known pairs and scaled
    expression on the others. On a dataset with no expression Q is `weight_floor` there, which is
    plain weighted factorisation and only a stand-in for the method. The defaults are ours, chosen
    on inner folds of HMDD v2.0.
    """

    name = "pmamca"
    title = "PMAMCA"
    developed_on = ("hmdd2", "hmdd2-clean")
    search_space = {"rank": [10, 3, 20], "penalty": [5, 1.5, 15]}
    citation = """@article{ha2019pmamca,
  author = {Ha, Jihwan and Park, Chihyun and Park, Sanghyun},
  title = {{PMAMCA}: prediction of {microRNA}-disease association utilizing a matrix completion
    approach},
  journal = {BMC Systems Biology}, volume = {13}, pages = {33}, year = {2019}
}"""

    rank: int = Field(10, ge=1, le=200)
    """Columns of U and V."""
    penalty: float = Field(5.0, gt=0)
    """l, on the size of the factors."""
    sweeps: int = Field(20, ge=1)
    """Updates of U and V."""
    warm_sweeps: int = Field(3, ge=1)
    """Sweeps for each pair in leave-one-out."""

    def factorise(self, train: Training, earlier: State | None) -> State:
        associations = single(train.known)
        levels = self.expression_weights(train)
        weights = np.maximum(associations, levels)
        if earlier:
            diseases, sweeps = earlier["disease_factors"], self.warm_sweeps
        else:
            diseases = single(train.rng().random((train.shape[1], self.rank)))
            sweeps = self.sweeps
        for _ in range(sweeps):
            mirnas = self._least_squares(associations, weights, diseases)
            diseases = self._least_squares(associations.T, weights.T, mirnas)
        return {"mirna_factors": mirnas, "disease_factors": diseases}

    def _least_squares(self, associations: Floats, weights: Floats, other: Floats) -> Floats:
        """U[i] = (V' diag(Q[i]) V + l I)^-1 V' A[i] for every i at once, since Q .* A = A."""
        outer_products = (other[:, :, None] * other[:, None, :]).reshape(len(other), -1)
        grams = weights @ outer_products
        grams[:, :: self.rank + 1] += self.penalty  # Each row is a flattened matrix: its diagonal.
        systems = grams.reshape(-1, self.rank, self.rank)
        return single(np.linalg.solve(systems, (associations @ other)[..., None])[..., 0])

    def memory(self, mirnas: int, diseases: int) -> int:
        return 20 * mirnas * diseases + 12 * (mirnas + diseases) * self.rank**2
