"""NRLMF: neighbourhood-regularised logistic matrix factorisation."""

import numpy as np
from pydantic import Field

from mdbench import Floats, Mask, Model, Training
from mdbench_plugins.numerics.linear_algebra import ratio, row_blocks, single
from mdbench_plugins.numerics.neighbours import nearest, symmetric_graph


class Nrlmf(Model):
    """Logistic factorisation that counts each known pair c times and keeps neighbours close.

    With X = U V', Q = 1 + (c - 1) A and L a neighbour graph's Laplacian, AdaGrad minimises
    sum(Q .* log(1 + exp X) - c A .* X) + l/2 (|U|^2 + |V|^2) + a/2 tr(U' Lm U) + b/2 tr(V' Ld V).
    An entity with no pair then takes its neighbours' factors. The score is X. The defaults are
    those of the drug-target original, except `penalty`.
    """

    name = "nrlmf"
    title = "NRLMF"
    new_disease = True
    new_mirna = True
    developed_on = ("hmdd2", "hmdd2-clean")
    search_space = {"penalty": [8, 2, 32], "importance": [5, 20]}
    citation = """@article{liu2016nrlmf,
  author = {Liu, Yong and Wu, Min and Miao, Chunyan and Zhao, Peilin and Li, Xiao-Li},
  title = {Neighborhood regularized logistic matrix factorization for drug-target interaction
    prediction},
  journal = {PLoS Computational Biology}, volume = {12}, pages = {e1004760}, year = {2016}
}"""

    rank: int = Field(50, ge=1)
    """Columns of U and V."""
    importance: float = Field(5.0, ge=1)
    """c, the weight of a known pair."""
    penalty: float = Field(8.0, ge=0)
    """l, chosen on HMDD v2.0, where the original's 0.125 does badly."""
    alpha: float = Field(0.25, ge=0)
    """a, the weight of the miRNA graph."""
    beta: float = Field(0.125, ge=0)
    """b, the weight of the disease graph."""
    neighbours: int = Field(5, ge=1)
    """K, for the graphs and for entities with no pair."""
    learning_rate: float = Field(0.5, gt=0)
    """AdaGrad's step."""
    sweeps: int = Field(100, ge=1)
    """Updates of U and V."""

    def score(self, train: Training) -> Floats:
        rng = train.rng()
        mirnas = _Side(self, train.known, train.mirna_similarity, self.alpha, rng)
        diseases = _Side(self, train.known.T, train.disease_similarity, self.beta, rng)
        for _ in range(self.sweeps):
            mirnas.descend(diseases.factors)
            diseases.descend(mirnas.factors)
        return np.asarray(mirnas.with_cold_filled() @ diseases.with_cold_filled().T)


class _Side:
    """The factors of the miRNAs or of the diseases, and their optimiser."""

    def __init__(
        self, model: Nrlmf, known: Mask, similarity: Floats, weight: float, rng: np.random.Generator
    ) -> None:
        self.model, self.similarity, self.cold = model, similarity, ~known.any(axis=1)
        self.blocks = [(rows, np.flatnonzero(known[rows])) for rows in row_blocks(known)]
        edges, degrees = symmetric_graph(similarity, model.neighbours)
        self.edges, self.shrinkage = weight * edges, model.penalty + weight * degrees
        self.factors = single(rng.normal(0, model.rank**-0.5, (len(known), model.rank)))
        self.squared_gradients = np.zeros_like(self.factors)

    def descend(self, other: Floats) -> None:
        """One step along (Q .* sigmoid(X) - c A) V + l U + a Lm U."""
        gradient = self.shrinkage * self.factors - self.edges @ self.factors
        halves = other / 2
        gradient += halves.sum(axis=0)
        for rows, known in self.blocks:
            # 2 sigmoid(x) = 1 + tanh(x / 2), which is quicker and cannot overflow. The 1s were
            # added above.
            errors = self.factors[rows] @ halves.T
            np.tanh(errors, out=errors)
            # At a known pair, c (2 sigmoid(x) - 2), less the 1 that was added.
            errors.put(known, self.model.importance * (errors.take(known) - 1) - 1)
            gradient[rows] += errors @ halves
        self.squared_gradients += gradient**2
        self.factors -= self.model.learning_rate * ratio(gradient, np.sqrt(self.squared_gradients))

    def with_cold_filled(self) -> Floats:
        """The factors, with a cold entity's replaced by the mean of its nearest warm ones."""
        to_warm = self.similarity[np.ix_(self.cold, ~self.cold)]
        neighbours, weights = nearest(to_warm, self.model.neighbours, skip_self=False)
        shares = ratio(weights, weights.sum(axis=1, keepdims=True))
        factors = self.factors.copy()
        factors[self.cold] = np.einsum("ik,ikr->ir", shares, factors[~self.cold][neighbours])
        return factors
