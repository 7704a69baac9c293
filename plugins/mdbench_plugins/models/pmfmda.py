"""PMFMDA: probabilistic matrix factorisation with similarity constraints."""

from typing import Literal

import numpy as np
from pydantic import Field

from mdbench import Floats, State, Training
from mdbench_plugins.numerics.lbfgs import Precondition, minimise_non_negative
from mdbench_plugins.numerics.matrices import NEGLIGIBLE, inner, non_negative, single, sparse
from mdbench_plugins.numerics.staged import FactorModel


class Pmfmda(FactorModel):
    """Factorises the known pairs while holding the factors to the similarities.

    Minimises, over U >= 0 and V >= 0,

        1/2 |A .* (A - U V')|^2 + lu/2 |U|^2 + lv/2 |V|^2 + l1/2 |U U' - Sm|^2 + l2/2 |V V' - Sd|^2

    and scores by U V'. As in the authors' program, only the known pairs are fitted.
    """

    name = "pmfmda"
    new_disease = True
    new_mirna = True
    citation = """@article{xu2019pmfmda,
  author = {Xu, Junlin and others},
  title = {Identifying Potential {miRNAs}-Disease Associations With Probability Matrix
           Factorization},
  journal = {Frontiers in Genetics}, volume = {10}, pages = {1234}, year = {2019}
}"""

    rank: int = Field(100, ge=1, le=10_000)
    """Columns of U and V, as in the authors' program."""
    lambda_u: float = Field(1.0, ge=0)
    """lu, on the size of U, as in the paper."""
    lambda_v: float = Field(1.0, ge=0)
    """lv, on the size of V, as in the paper."""
    lambda_1: float = Field(0.005, ge=0)
    """l1, on miRNA similarity, as in the paper. The authors' program has 0.01."""
    lambda_2: float = Field(0.005, ge=0)
    """l2, on disease similarity, as in the paper. The authors' program has 0.01."""
    solver: Literal["fast", "exact"] = "fast"
    """`exact` runs the paper's multiplicative updates. `fast` goes to the same minimum by
    quasi-Newton steps. It falls back on `exact` if they do not converge, and where the updates
    themselves would not: lu or lv below 0.5, or l1 or l2 above a fiftieth of them."""
    sweeps: int = Field(999, ge=1)
    """Multiplicative updates, as in the authors' program. With fewer, `exact` is used."""
    warm_steps: int = Field(4, ge=1)
    """Quasi-Newton steps for each pair in leave-one-out."""

    def factorise(self, train: Training, earlier: State | None) -> State:
        problem = _Problem(self, train)
        if earlier and earlier["converged"]:
            factors = np.vstack([earlier["mirna_factors"], earlier["disease_factors"]])
            return problem.state(problem.descend(factors, self.warm_steps, 0)[0], converged=True)
        start = train.rng().random((sum(train.shape), self.rank)).astype(np.float32)
        if self.solver == "fast" and self._sweeps_converge():
            # Cubing sets the columns apart, and the scale starts the scores near 1/4.
            factors = start**3 * (2 / self.rank**0.5)
            # With few pairs to an entity the minimum is flat, and needs a closer approach.
            close = 1e-5 * min(len(train.pairs) / len(start), 5) ** 2
            # 80 steps go further than 999 sweeps. After them it is enough to have slowed down.
            for steps, tolerance in ((80, close), (300, 1.5e-3)):
                factors, converged = problem.descend(factors, steps, tolerance)
                if converged:
                    return problem.state(factors, converged=True)
        return problem.state(problem.sweep(start, self.sweeps), converged=False)

    def _sweeps_converge(self) -> bool:
        """Elsewhere the sweeps stop short of the minimum, and the ranking depends on just where."""
        ridge, weight = min(self.lambda_u, self.lambda_v), max(self.lambda_1, self.lambda_2)
        return self.sweeps >= 999 and ridge >= 0.5 and weight <= 0.02 * ridge

    def memory(self, mirnas: int, diseases: int) -> int:
        similarities = 9 * (mirnas**2 + diseases**2)
        return similarities + 8 * mirnas * diseases + 200 * (mirnas + diseases) * self.rank


class _Problem:
    """The objective on one training set. `factors` is U stacked on V."""

    def __init__(self, model: Pmfmda, train: Training) -> None:
        self.mirnas = train.shape[0]
        self.links = sparse(train.known, np.float32)
        self.rows, self.columns = train.pairs.T.copy()
        self.at_pairs = self.links.copy()
        self.at_pairs_transposed = self.at_pairs.T  # Shares its entries with `at_pairs`.
        self.sides = [
            (slice(self.mirnas), model.lambda_u, model.lambda_1),
            (slice(self.mirnas, None), model.lambda_v, model.lambda_2),
        ]
        self.similarities = [
            non_negative(single(each))
            for each in (train.mirna_similarity, train.disease_similarity)
        ]
        self.constant = sum(
            weight / 2 * inner(similarity, similarity)
            for (_, _, weight), similarity in zip(self.sides, self.similarities, strict=True)
        )

    def sweep(self, factors: Floats, sweeps: int) -> Floats:
        """The paper's updates, with the misprint in its equation 20 corrected:

        V <- V .* (A'U + 2 l2 Sd V) ./ ((A .* U V')'U + lv V + 2 l2 V V'V)
        U <- U .* (A V + 2 l1 Sm U) ./ ((A .* U V') V + lu U + 2 l1 U U'U)
        """
        u, v = factors[: self.mirnas], factors[self.mirnas :]
        updates = [
            (1, v, u, self.links.T, self.at_pairs_transposed),
            (0, u, v, self.links, self.at_pairs),
        ]
        for _ in range(sweeps):
            for side, own, other, links, fitted in updates:
                _, ridge, weight = self.sides[side]
                self.at_pairs.data[:] = self._fitted(u, v)
                pull = links @ other + 2 * weight * (self.similarities[side] @ own)
                push = fitted @ other + ridge * own + own @ (2 * weight * (own.T @ own))
                own *= pull / (push + NEGLIGIBLE**3)
                np.maximum(own, NEGLIGIBLE, out=own)
        return factors

    def descend(self, factors: Floats, steps: int, tolerance: float) -> tuple[Floats, bool]:
        return minimise_non_negative(
            self._objective, self._preconditioner, factors, steps, tolerance
        )

    def state(self, factors: Floats, converged: bool) -> State:
        # The updates keep to this floor, which lets the other side rank an entity with no links.
        factors = np.maximum(factors, NEGLIGIBLE)
        return {
            "mirna_factors": factors[: self.mirnas],
            "disease_factors": factors[self.mirnas :],
            "converged": np.array(converged),
        }

    def _fitted(self, u: Floats, v: Floats) -> Floats:
        """U V' at the known pairs."""
        fitted: Floats = np.einsum("ij,ij->i", u.take(self.rows, 0), v.take(self.columns, 0))
        return fitted

    def _objective(self, factors: Floats) -> tuple[float, Floats]:
        u, v = factors[: self.mirnas], factors[self.mirnas :]
        self.at_pairs.data[:] = errors = self._fitted(u, v) - 1
        gradient = np.vstack([self.at_pairs @ v, self.at_pairs_transposed @ u])
        value = self.constant + inner(errors, errors) / 2
        for (rows, ridge, weight), similarity in zip(self.sides, self.similarities, strict=True):
            own = factors[rows]
            gram, pull = own.T @ own, similarity @ own
            value += ridge / 2 * float(gram.trace())
            value += weight / 2 * inner(gram, gram) - weight * inner(own, pull)
            gram *= 2 * weight
            gram.flat[:: len(gram) + 1] += ridge
            pull *= -2 * weight
            pull += own @ gram
            gradient[rows] += pull
        return value, gradient

    def _preconditioner(self, factors: Floats, free: Floats) -> Precondition:
        """Inverts, for each row, soft I + stiff c c' on its free entries.

        All rows point roughly along their mean c, so a row's Hessian is stiff that way and soft
        in the others. The stiff direction is what makes the multiplicative updates slow.
        """
        common = np.ones(len(factors), np.float32) @ factors
        common /= np.linalg.norm(common) or 1
        along = (factors @ common) ** 2
        across = np.maximum(np.einsum("ij,ij->i", factors, factors) - along, 0)
        # The rest of each row is spread over many directions, some ten in effect.
        soft = self._curvature(across / 10, with_ridge=True) + 1e-6
        stiff = self._curvature(along, with_ridge=False)
        damping = stiff / (soft + stiff * (free @ common**2))
        scaled_free = free * (0.5 / soft)[:, None]

        def precondition(direction: Floats) -> Floats:
            result: Floats = direction * free
            result -= ((result @ common) * damping)[:, None] * common
            result *= scaled_free
            return result

        return precondition

    def _curvature(self, squares: Floats, with_ridge: bool) -> Floats:
        """Each row's curvature in a direction in which the rows have these squared lengths."""
        of_u, of_v = squares[: self.mirnas], squares[self.mirnas :]
        curvature = np.concatenate([self.links @ of_v, self.links.T @ of_u])
        for rows, ridge, weight in self.sides:
            curvature[rows] += 2 * weight * squares[rows].sum() + ridge * with_ridge
        return curvature
