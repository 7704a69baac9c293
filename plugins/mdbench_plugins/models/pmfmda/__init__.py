"""PMFMDA: probabilistic matrix factorisation with similarity constraints."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from pydantic import Field

from mdbench import Floats, State, Training
from mdbench_plugins.models.pmfmda.problem import Problem, Side
from mdbench_plugins.models.pmfmda.quasi_newton import QuasiNewton
from mdbench_plugins.numerics.equal_rows import product_with
from mdbench_plugins.numerics.lbfgs import Descent
from mdbench_plugins.numerics.linear_algebra import NEGLIGIBLE
from mdbench_plugins.numerics.staged import FactorModel

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array


class Pmfmda(FactorModel):
    """Factorises the known pairs while holding the factors to the similarities.

    Minimises, over U >= 0 and V >= 0,

        1/2 |A .* (A - U V')|^2 + lu/2 |U|^2 + lv/2 |V|^2 + l1/2 |U U' - Sm|^2 + l2/2 |V V' - Sd|^2

    and scores by U V'. As in the authors' program, only the known pairs are fitted.
    """

    name = "pmfmda"
    title = "PMFMDA"
    new_disease = True
    new_mirna = True
    search_space = {"lambda_u,lambda_v": [1, 3, 10], "lambda_1,lambda_2": [0.005, 0.001, 0.02]}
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
    warm_steps: int = Field(2, ge=1)
    """Quasi-Newton steps for each pair in leave-one-out."""

    def _multiplicative_updates(self, problem: Problem, factors: Floats) -> Floats:
        """The paper's updates, in place, with the misprint in its equation 20 corrected:

        V <- V .* (A'U + 2 l2 Sd V) ./ ((A .* U V')'U + lv V + 2 l2 V V'V)
        U <- U .* (A V + 2 l1 Sm U) ./ ((A .* U V') V + lu U + 2 l1 U U'U)
        """
        mirnas, diseases = problem.split(factors)
        associations, fitted = problem.associations, problem.associations.copy()
        # A sparse transpose shares its entries, so it follows `fitted`.
        update_diseases = _update(problem.diseases, associations.T, fitted.T)
        update_mirnas = _update(problem.mirnas, associations, fitted)
        for _ in range(self.sweeps):
            fitted.data[:] = problem.known_scores(mirnas, diseases)
            update_diseases(diseases, mirnas)
            fitted.data[:] = problem.known_scores(mirnas, diseases)
            update_mirnas(mirnas, diseases)
        return factors

    def factorise(self, train: Training, earlier: State | None) -> State:
        problem = Problem(
            train, ridges=(self.lambda_u, self.lambda_v), weights=(self.lambda_1, self.lambda_2)
        )
        if earlier and earlier["converged"]:
            factors = np.vstack([earlier["mirna_factors"], earlier["disease_factors"]])
            descent = QuasiNewton(problem).descend(factors, self.warm_steps, tolerance=0)
            return _state(problem, descent._replace(converged=True))
        start = train.rng().random((sum(train.shape), self.rank)).astype(np.float32)
        if self.solver == "fast" and self._sweeps_converge():
            descent = QuasiNewton(problem).minimise(start)
            if descent.converged:
                return _state(problem, descent)
        factors = self._multiplicative_updates(problem, start)
        return _state(problem, Descent(factors, values=[], converged=False))

    def _sweeps_converge(self) -> bool:
        """Elsewhere the sweeps stop short of the minimum, and the ranking depends on just where."""
        ridge, weight = min(self.lambda_u, self.lambda_v), max(self.lambda_1, self.lambda_2)
        return self.sweeps >= 999 and ridge >= 0.5 and weight <= 0.02 * ridge

    def memory(self, mirnas: int, diseases: int) -> int:
        similarities = 9 * (mirnas**2 + diseases**2)
        return similarities + 8 * mirnas * diseases + 200 * (mirnas + diseases) * self.rank


def _update(
    side: Side,
    associations: csr_array[Any] | csc_array[Any],
    fitted: csr_array[Any] | csc_array[Any],
) -> Callable[[Floats, Floats], None]:
    """One side's update, which changes its own factors in place."""
    like_entities = product_with(2 * side.weight * side.similarity)

    def update(own: Floats, other: Floats) -> None:
        pull = like_entities(own)
        pull += associations @ other
        # lu U + 2 l1 U U'U is U (lu I + 2 l1 U'U).
        gram = 2 * side.weight * (own.T @ own)
        gram.flat[:: len(gram) + 1] += side.ridge
        push = own @ gram
        push += fitted @ other
        push += NEGLIGIBLE**3
        own *= np.divide(pull, push, out=pull)
        np.maximum(own, NEGLIGIBLE, out=own)

    return update


def _state(problem: Problem, descent: Descent) -> State:
    # The updates keep to this floor, which lets the other side rank an entity with no links.
    mirnas, diseases = problem.split(np.maximum(descent.point, NEGLIGIBLE))
    return {
        "mirna_factors": mirnas,
        "disease_factors": diseases,
        "objective": np.array(descent.values),
        "converged": np.array(descent.converged),
    }
