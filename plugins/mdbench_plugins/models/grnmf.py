"""GRNMF: graph-regularised non-negative matrix factorisation."""

from collections.abc import Callable

import numpy as np
from pydantic import Field

from mdbench import Floats, Model, Training
from mdbench_plugins.numerics.linear_algebra import for_products, non_negative, single
from mdbench_plugins.numerics.neighbours import symmetric_graph, wknkn

_FLOOR = 1e-18  # The least entry whose square is not a denormal float32.


class Grnmf(Model):
    """Non-negative factors of the associations that vary smoothly over neighbour graphs.

    With T the associations smoothed by WKNKN and L a graph's Laplacian, it minimises
    |T - U V'|^2 + l (|U|^2 + |V|^2) + lm tr(U' Lm U) + ld tr(V' Ld V) by multiplicative updates.
    The authors' program ships no parameter values, so all but `sweeps` are our choices.
    """

    name = "grnmf"
    title = "GRNMF"
    new_disease = True
    new_mirna = True
    developed_on = ("hmdd2", "hmdd2-clean")
    search_space = {"rank": [50, 15, 5], "penalty": [1, 4, 16]}
    citation = """@article{xiao2018grnmf,
  author = {Xiao, Qiu and Luo, Jiawei and Liang, Cheng and Cai, Jie and Ding, Pingjian},
  title = {A graph regularized non-negative matrix factorization method for identifying
    {microRNA}-disease associations},
  journal = {Bioinformatics}, volume = {34}, pages = {239--248}, year = {2018}
}"""

    rank: int = Field(50, ge=1)
    """Columns of U and V."""
    penalty: float = Field(1.0, gt=0)
    """l, on the size of the factors."""
    lambda_m: float = Field(0.1, ge=0)
    """lm, the weight of the miRNA graph."""
    lambda_d: float = Field(0.1, ge=0)
    """ld, the weight of the disease graph."""
    graph_neighbours: int = Field(5, ge=1)
    """The neighbours that each entity lists in its graph."""
    neighbours: int = Field(5, ge=0)
    """WKNKN's K. 0 fits the associations as they are."""
    decay: float = Field(0.5, ge=0, le=1)
    """WKNKN's discount on each further neighbour."""
    sweeps: int = Field(150, ge=1)
    """Updates of U and V, as in the authors' log."""

    def score(self, train: Training) -> Floats:
        votes = for_products(wknkn(train, self.neighbours, self.decay))
        update_mirnas = self._update(votes.__matmul__, train.mirna_similarity, self.lambda_m)
        update_diseases = self._update(votes.T.__matmul__, train.disease_similarity, self.lambda_d)
        rng = train.rng()
        mirnas, diseases = (single(rng.random((size, self.rank))) for size in train.shape)
        for _ in range(self.sweeps):
            mirnas = update_mirnas(mirnas, diseases)
            diseases = update_diseases(diseases, mirnas)
        return np.asarray(mirnas @ diseases.T)

    def _update(
        self, votes: Callable[[Floats], Floats], similarity: Floats, weight: float
    ) -> Callable[[Floats, Floats], Floats]:
        """U <- U .* (T V + lm Gm U) ./ (U V'V + l U + lm Dm U), where `votes` gives T V."""
        edges, degrees = symmetric_graph(non_negative(similarity), self.graph_neighbours)
        edges, shrinkage = weight * edges, self.penalty + weight * degrees

        def update(own: Floats, other: Floats) -> Floats:
            pull = votes(other) + edges @ own
            pull *= own
            pull /= own @ (other.T @ other) + shrinkage * own
            return np.asarray(np.maximum(pull, _FLOOR, out=pull))

        return update
