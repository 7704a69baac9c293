"""IMIPMF: constrained probabilistic matrix factorisation, weighted by expression."""

from typing import Literal

import numpy as np
from pydantic import Field

from mdbench import Floats, State, Training
from mdbench_plugins.numerics.expression_weights import ExpressionWeightedModel
from mdbench_plugins.numerics.lbfgs import minimise
from mdbench_plugins.numerics.linear_algebra import inner, ratio, row_blocks, sparse

_START_SPREAD = 0.1
_CURVATURE_PER_PAIR = 0.03


class Imipmf(ExpressionWeightedModel):
    """Logistic factorisation in which a miRNA's factor is drawn towards those of its diseases.

    With g the logistic function, it minimises
    1/2 sum W .* (A - g(M D'))^2 + l/2 (|Y|^2 + |D|^2 + |C|^2), where M[i] is Y[i] plus the mean of
    C[k] over the diseases k of miRNA i. W is 1 on known pairs and scaled expression on the others.
    On a dataset with no expression it still runs, with W = `weight_floor` on every unknown pair.
    The paper gives no parameter values; ours were chosen on inner folds of HMDD v2.0.
    """

    name = "imipmf"
    title = "IMIPMF"
    # An entity with no pair is fitted to its zeros, which ranks its partners by popularity.
    new_disease = True
    new_mirna = True
    developed_on = ("hmdd2", "hmdd2-clean")
    search_space = {"penalty": [1, 0.3, 3], "rank": [10, 3]}
    citation = """@article{ha2020imipmf,
  author = {Ha, Jihwan and Park, Chihyun and Park, Chanyoung and Park, Sanghyun},
  title = {{IMIPMF}: Inferring {miRNA}-disease interactions using probabilistic matrix
    factorization},
  journal = {Journal of Biomedical Informatics}, volume = {102}, pages = {103358}, year = {2020}
}"""

    rank: int = Field(10, ge=1)
    """Columns of Y, D and C."""
    penalty: float = Field(1.0, gt=0)
    """l, on the size of the factors."""
    variant: Literal["constrained", "plain"] = "constrained"
    """`plain` is the paper's ablation: C = 0."""
    weights: Literal["standard", "reversed"] = "standard"
    """`reversed` follows the paper's section 2.2.1, which contradicts its others: expression on
    known pairs, and `weight_floor` on unknown ones."""
    iterations: int = Field(1000, ge=1)
    """The most iterations of L-BFGS."""
    tolerance: float = Field(1e-5, ge=0)
    """It stops when five iterations lower the objective by less than this share."""
    warm_iterations: int = Field(6, ge=1)
    """The most iterations for each pair in leave-one-out."""

    def factorise(self, train: Training, earlier: State | None) -> State:
        constrained = self.variant == "constrained"
        problem = _Problem(train, self._weights(train), self.penalty, constrained=constrained)
        if earlier:
            point, iterations = earlier["point"], self.warm_iterations
        else:
            shape = train.shape[0] + 2 * train.shape[1], self.rank
            point = train.rng().normal(0, _START_SPREAD, shape).astype(np.float32)
            iterations = self.iterations
        scale = _inverse_curvature(train, self.penalty)
        descent = minimise(problem.objective, point, scale, iterations, self.tolerance)
        mirnas, diseases = problem.factors(descent.point)
        return {
            "point": descent.point,
            "mirna_factors": mirnas,
            "disease_factors": diseases,
            "objective": np.array(descent.values),
        }

    def _weights(self, train: Training) -> Floats:
        levels = self.expression_weights(train)
        if self.weights == "reversed":
            return np.where(train.known, levels, self.weight_floor)
        return np.where(train.known, 1, levels)

    def memory(self, mirnas: int, diseases: int) -> int:
        return 24 * mirnas * diseases + 80 * (mirnas + 2 * diseases) * self.rank


class _Problem:
    """The objective as a function of a point: Y, D and C, stacked."""

    def __init__(
        self, train: Training, weights: Floats, penalty: float, *, constrained: bool
    ) -> None:
        self.weights, self.penalty = weights, penalty
        self.signs = 2 * train.known.astype(np.float32) - 1
        self.bounds = np.cumsum(train.shape)
        # With no links, C reaches no miRNA.
        links = sparse(train.known if constrained else np.zeros_like(train.known), np.float32)
        self.mean_over_diseases = links.multiply(ratio(1, links.sum(axis=1)[:, None])).tocsr()
        self.spread_over_diseases = self.mean_over_diseases.T

    def factors(self, point: Floats) -> tuple[Floats, Floats]:
        """M and D."""
        own, diseases, constraints = np.split(point, self.bounds)
        return own + self.mean_over_diseases @ constraints, diseases

    def objective(self, point: Floats) -> tuple[float, Floats]:
        mirnas, diseases = self.factors(point)
        half_diseases = np.ascontiguousarray(diseases.T / 2)
        by_mirna, by_disease, loss = np.empty_like(mirnas), np.zeros_like(diseases), 0.0
        # With t = tanh(x / 2), g(x) - A = (t - sign) / 2 and g'(x) = (1 - t^2) / 4.
        for rows in row_blocks(self.signs):
            fitted = mirnas[rows] @ half_diseases
            np.tanh(fitted, out=fitted)
            errors = fitted - self.signs[rows]
            slopes = self.weights[rows] * errors
            loss += inner(slopes, errors)
            np.square(fitted, out=fitted)
            slopes *= np.subtract(1, fitted, out=fitted)
            by_mirna[rows] = slopes @ diseases
            by_disease += slopes.T @ mirnas[rows]
        gradient = np.vstack([by_mirna, by_disease, self.spread_over_diseases @ by_mirna])
        value = loss / 8 + self.penalty / 2 * inner(point, point)
        return value, gradient / 8 + self.penalty * point


def _inverse_curvature(train: Training, penalty: float) -> Floats:
    """A guess for each row of a point, which shortens the descent. Curvature grows with pairs."""
    mirna_pairs, disease_pairs = train.known.sum(axis=1), train.known.sum(axis=0)
    pairs = np.concatenate([mirna_pairs, disease_pairs, np.zeros_like(disease_pairs)])
    curvature = penalty + _CURVATURE_PER_PAIR * pairs[:, None]
    return np.asarray(1 / curvature, dtype=np.float32)
