"""CMFMDA: collaborative matrix factorisation."""

import numpy as np
from pydantic import Field

from mdbench import Floats, State, Training
from mdbench_plugins.numerics.matrices import ridge, single
from mdbench_plugins.numerics.neighbours import Wknkn
from mdbench_plugins.numerics.staged import FactorModel

_LEAST_SINGULAR_VALUE = 1e-6


class Cmfmda(FactorModel):
    """Factorises the associations and both similarities with shared factors.

    With T the associations smoothed by WKNKN, it alternates ridge updates of
    |T - U V'|^2 + l (|U|^2 + |V|^2) + lm/2 |Sm - U U'|^2 + ld/2 |Sd - V V'|^2
    from the truncated SVD of T. The objective oscillates, so the count of sweeps is fixed.
    """

    name = "cmfmda"
    new_disease = True
    new_mirna = True
    leave_one_out = "refit"  # With no minimum to return to, a warm start ranks a pair differently.
    developed_on = ("hmdd2", "hmdd2-clean")
    citation = """@article{shen2017cmfmda,
  author = {Shen, Zhen and others},
  title = {{miRNA}-disease association prediction with collaborative matrix factorization},
  journal = {Complexity}, volume = {2017}, pages = {2498957}, year = {2017}
}"""

    rank: int = Field(50, ge=1)
    """Columns of U and V. Our choice; results are erratic at 100."""
    penalty: float = Field(1.0, gt=0)
    """l, on the size of the factors. Our choice."""
    lambda_m: float = Field(1.0, ge=0)
    """lm, the weight of the miRNA similarities, from the PMFMDA paper."""
    lambda_d: float = Field(1.0, ge=0)
    """ld, the weight of the disease similarities, from the PMFMDA paper."""
    sweeps: int = Field(30, ge=1)
    """Updates of U and V. Our choice."""
    neighbours: int = Field(5, ge=0)
    """WKNKN's K. 0 fits the associations as they are."""
    decay: float = Field(0.7, ge=0, le=1)
    """WKNKN's discount on each further neighbour."""

    def factorise(self, train: Training, earlier: State | None) -> State:
        smoothed = Wknkn(train, self.neighbours, self.decay)
        mirnas, diseases = map(single, _balanced_svd(smoothed.matrix, self.rank))
        mirna_similarity = single(train.mirna_similarity)
        disease_similarity = single(train.disease_similarity)
        for _ in range(self.sweeps):
            votes = smoothed.mirna_votes(diseases)
            mirnas = self._update(mirnas, diseases, votes, mirna_similarity, self.lambda_m)
            votes = smoothed.disease_votes(mirnas)
            diseases = self._update(diseases, mirnas, votes, disease_similarity, self.lambda_d)
        return {"mirna_factors": mirnas, "disease_factors": diseases}

    def _update(
        self, own: Floats, other: Floats, votes: Floats, similarity: Floats, weight: float
    ) -> Floats:
        """U <- (T V + lm Sm U) (V'V + lm U'U + l I)^-1, where `votes` is T V."""
        pull = votes + weight * (similarity @ own)
        return single(ridge(pull, other.T @ other + weight * (own.T @ own), self.penalty))


def _balanced_svd(matrix: Floats, rank: int) -> tuple[Floats, Floats]:
    """P sqrt(S) and Q sqrt(S) of the truncated SVD P S Q', from the smaller Gram matrix."""
    if matrix.shape[0] < matrix.shape[1]:
        right, left = _balanced_svd(matrix.T, rank)
        return left, right
    squares, vectors = np.linalg.eigh(matrix.T @ matrix)
    kept = np.flatnonzero(squares > _LEAST_SINGULAR_VALUE**2 * squares[-1])[-rank:]
    roots, right = squares[kept] ** 0.25, vectors[:, kept]
    return matrix @ right / roots, right * roots
