"""LFEMDA: latent feature extraction."""

from typing import Literal

import numpy as np
from pydantic import Field

from mdbench import Floats, State, Training
from mdbench_plugins.numerics.linear_algebra import inner, ridge, single, sparse
from mdbench_plugins.numerics.momentum import Sweep, advance
from mdbench_plugins.numerics.staged import FactorModel


class Lfemda(FactorModel):
    """Factorises the associations, and each similarity through an auxiliary copy of the factors.

    Exact steps in U, V, X and Z in turn minimise |A - U V'|^2 + l0 (|U|^2 + |V|^2)
    + l1 (|Sm - U X'|^2 + |Sd - V Z'|^2) + mu (|U - X|^2 + |V - Z|^2). The defaults are those of
    the authors' program.
    """

    name = "lfemda"
    title = "LFEMDA"
    new_disease = True
    new_mirna = True
    search_space = {"rank": [50, 15, 5], "lambda_0": [6, 2, 18]}
    citation = """@article{che2019lfemda,
  author = {Che, Kai and others},
  title = {Predicting {miRNA}-disease association by latent feature extraction with positive
    samples},
  journal = {Genes}, volume = {10}, pages = {80}, year = {2019}
}"""

    rank: int = Field(50, ge=1)
    """Columns of U, V, X and Z."""
    lambda_0: float = Field(6.0, ge=0)
    """l0, on the size of U and V."""
    lambda_1: float = Field(0.1, ge=0)
    """l1, the weight of the similarities."""
    mu: float = Field(3.0, gt=0)
    """The pull between the factors and their copies."""
    sweeps: int = Field(300, ge=1)
    """Updates of all four."""
    solver: Literal["fast", "exact"] = "fast"
    """`exact` runs every sweep. `fast` extrapolates."""
    warm_sweeps: int = Field(20, ge=1)
    """Sweeps for each pair in leave-one-out."""

    def factorise(self, train: Training, earlier: State | None) -> State:
        if earlier:
            point, sweeps = earlier["point"], self.warm_sweeps
        else:
            noise = single(train.rng().random((2, sum(train.shape), self.rank)))
            factors, copies = noise[0], noise[0] + noise[1]
            point, sweeps = np.stack([factors, copies]), self.sweeps
        point = advance(self._sweep(train), point, sweeps, extrapolate=self.solver == "fast")
        mirnas, diseases = np.split(point[0], [train.shape[0]])
        return {"point": point, "mirna_factors": mirnas, "disease_factors": diseases}

    def _sweep(self, train: Training) -> Sweep:
        """The update of a point, whose two layers are U stacked on V, and X stacked on Z."""
        by_mirna, by_disease = sparse(train.known, np.float32), sparse(train.known.T, np.float32)
        mirna_similarity = single(train.mirna_similarity)
        disease_similarity = single(train.disease_similarity)
        constant = len(train.pairs) + self.lambda_1 * (
            inner(mirna_similarity, mirna_similarity)
            + inner(disease_similarity, disease_similarity)
        )

        def sweep(point: Floats) -> tuple[Floats, float]:
            (u, x), (v, z) = np.split(point, [train.shape[0]], axis=1)
            linked, gram = by_mirna @ v, v.T @ v
            misfit = inner(u, u @ gram - 2 * linked)
            u, x, mirna_terms = self._update(u, x, linked, gram, mirna_similarity)
            v, z, disease_terms = self._update(v, z, by_disease @ u, u.T @ u, disease_similarity)
            objective = constant + misfit + mirna_terms + disease_terms
            return single(np.concatenate([[u, x], [v, z]], axis=1)), objective

        return sweep

    def _update(
        self, own: Floats, copy: Floats, linked: Floats, other_gram: Floats, similarity: Floats
    ) -> tuple[Floats, Floats, float]:
        """One side's steps, and its own terms of the objective before them.

        U <- (A V + l1 Sm X + mu X) (V'V + l1 X'X + (l0 + mu) I)^-1
        X <- (l1 Sm U + mu U) (l1 U'U + mu I)^-1
        """
        l0, l1, mu = self.lambda_0, self.lambda_1, self.mu
        similar, gram = l1 * (similarity @ copy), l1 * (copy.T @ copy)
        new_own = ridge(linked + similar + mu * copy, other_gram + gram, l0 + mu)
        new_copy = ridge(l1 * (similarity @ new_own) + mu * new_own, l1 * (new_own.T @ new_own), mu)
        gap = own - copy
        terms = inner(own, l0 * own + own @ gram - 2 * similar) + mu * inner(gap, gap)
        return new_own, new_copy, terms
