"""CMFMDA: collaborative matrix factorisation."""

import numpy as np
from pydantic import Field

from mdbench import Floats, State, Training
from mdbench_plugins.numerics.equal_rows import product_with
from mdbench_plugins.numerics.linear_algebra import for_products, ridge, single
from mdbench_plugins.numerics.neighbours import wknkn
from mdbench_plugins.numerics.staged import FactorModel

# Both are shares of the largest singular value. Below the second, float32 is too coarse.
_LEAST_SINGULAR_VALUE = 1e-6
_LEAST_IN_SINGLE = 0.02


class Cmfmda(FactorModel):
    """Factorises the associations and both similarities with shared factors.

    With T the associations smoothed by WKNKN, it alternates ridge updates of
    |T - U V'|^2 + l (|U|^2 + |V|^2) + lm/2 |Sm - U U'|^2 + ld/2 |Sd - V V'|^2
    from the truncated SVD of T. The objective oscillates, so the count of sweeps is fixed.
    """

    name = "cmfmda"
    title = "CMFMDA"
    new_disease = True
    new_mirna = True
    deterministic = True
    leave_one_out = "refit"  # With no minimum to return to, a warm start ranks a pair differently.
    developed_on = ("hmdd2", "hmdd2-clean")
    search_space = {"rank": [50, 15, 5], "penalty": [1, 4, 16]}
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
        """Each sweep is

        U <- (T V + lm Sm U) (V'V + lm U'U + l I)^-1
        V <- (T'U + ld Sd V) (U'U + ld V'V + l I)^-1
        """
        smoothed = wknkn(train, self.neighbours, self.decay)
        mirnas, diseases = _balanced_svd(single(smoothed), self.rank)
        votes = for_products(smoothed)
        votes_by_disease = votes.T
        like_mirnas = product_with(single(train.mirna_similarity))
        like_diseases = product_with(single(train.disease_similarity))
        mirna_gram = mirnas.T @ mirnas
        for _ in range(self.sweeps):
            disease_gram = diseases.T @ diseases
            pull = votes @ diseases + self.lambda_m * like_mirnas(mirnas)
            mirnas = single(ridge(pull, disease_gram + self.lambda_m * mirna_gram, self.penalty))
            mirna_gram = mirnas.T @ mirnas
            pull = votes_by_disease @ mirnas + self.lambda_d * like_diseases(diseases)
            diseases = single(ridge(pull, mirna_gram + self.lambda_d * disease_gram, self.penalty))
        return {"mirna_factors": mirnas, "disease_factors": diseases}


def _balanced_svd(matrix: Floats, rank: int) -> tuple[Floats, Floats]:
    """P sqrt(S) and Q sqrt(S) of the truncated SVD P S Q', from the smaller Gram matrix."""
    from scipy.linalg import eigh

    if matrix.shape[0] < matrix.shape[1]:
        right, left = _balanced_svd(matrix.T, rank)
        return left, right
    size = matrix.shape[1]
    largest = max(size - rank, 0), size - 1
    squares, vectors = eigh(matrix.T @ matrix, subset_by_index=largest, check_finite=False)
    if matrix.dtype == np.float32 and squares[0] < _LEAST_IN_SINGLE**2 * squares[-1]:
        return _balanced_svd(matrix.astype(np.float64), rank)
    kept = squares > _LEAST_SINGULAR_VALUE**2 * squares[-1]
    roots, right = squares[kept] ** 0.25, vectors[:, kept]
    return single(matrix @ right / roots), single(right * roots)
