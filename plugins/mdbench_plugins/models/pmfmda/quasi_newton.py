"""The fast solver: projected quasi-Newton steps to the minimum of PMFMDA's objective."""

import numpy as np

from mdbench import Floats
from mdbench_plugins.models.pmfmda.problem import Problem
from mdbench_plugins.numerics.lbfgs import Descent, Precondition, minimise_non_negative
from mdbench_plugins.numerics.linear_algebra import inner

# The first steps go further than 999 sweeps. After them it is enough to have slowed down.
_FIRST_STEPS = 80
_LATER_STEPS = 300
_LATER_TOLERANCE = 1.5e-3
# About how many directions hold the part of a row that does not lie along the mean.
_SOFT_DIRECTIONS = 10


class QuasiNewton:
    """Its points are U stacked on V."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._sides = problem.mirnas, problem.diseases
        self._errors = problem.associations.copy()
        self._errors_by_disease = self._errors.T  # Shares its entries with `_errors`.
        self._constant = sum(
            side.weight / 2 * inner(side.similarity, side.similarity) for side in self._sides
        )

    def minimise(self, uniform: Floats) -> Descent:
        """Descend from a start that is made of `uniform`, the start of the paper's updates."""
        entities, rank = uniform.shape
        # Cubing sets the columns apart, and the scale starts the scores near 1/4.
        start = uniform**3 * (2 / rank**0.5)
        # With few pairs to an entity the minimum is flat, and needs a closer approach.
        pairs_per_entity = self._problem.associations.nnz / entities
        tolerance = 1e-5 * min(pairs_per_entity, 5) ** 2
        first = self.descend(start, _FIRST_STEPS, tolerance)
        if first.converged:
            return first
        later = self.descend(first.point, _LATER_STEPS, _LATER_TOLERANCE)
        return later._replace(values=first.values + later.values[1:])

    def descend(self, factors: Floats, steps: int, tolerance: float) -> Descent:
        return minimise_non_negative(
            self._objective, self._preconditioner, factors, steps, tolerance
        )

    def _objective(self, factors: Floats) -> tuple[float, Floats]:
        """Its value, and its gradient: for U, (A .* (U V' - A)) V + lu U + 2 l1 (U U' - Sm) U."""
        mirna_factors, disease_factors = self._problem.split(factors)
        errors = self._problem.known_scores(mirna_factors, disease_factors) - 1
        self._errors.data[:] = errors
        value = self._constant + inner(errors, errors) / 2
        gradient = np.vstack(
            [self._errors @ disease_factors, self._errors_by_disease @ mirna_factors]
        )
        for side in self._sides:
            own = factors[side.rows]
            gram, pull = own.T @ own, side.similarity @ own
            value += side.ridge / 2 * float(gram.trace())
            value += side.weight / 2 * inner(gram, gram) - side.weight * inner(own, pull)
            # U (2 l1 U'U + lu I) - 2 l1 Sm U, in place.
            gram *= 2 * side.weight
            gram.flat[:: len(gram) + 1] += side.ridge
            pull *= -2 * side.weight
            pull += own @ gram
            gradient[side.rows] += pull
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
        soft = self._curvature(across / _SOFT_DIRECTIONS, with_ridge=True) + 1e-6
        stiff = self._curvature(along, with_ridge=False)
        damping = stiff / (soft + stiff * (free @ common**2))
        scaled_free = free * (0.5 / soft)[:, None]

        def precondition(direction: Floats) -> Floats:
            result: Floats = direction * free
            result -= ((result @ common) * damping)[:, None] * common
            result *= scaled_free
            return result

        return precondition

    def _curvature(self, squares: Floats, *, with_ridge: bool) -> Floats:
        """Each row's curvature in a direction in which the rows have these squared lengths."""
        associations = self._problem.associations
        of_mirnas, of_diseases = self._problem.split(squares)
        curvature = np.concatenate([associations @ of_diseases, associations.T @ of_mirnas])
        for side in self._sides:
            ridge = side.ridge if with_ridge else 0.0
            curvature[side.rows] += 2 * side.weight * squares[side.rows].sum() + ridge
        return curvature
