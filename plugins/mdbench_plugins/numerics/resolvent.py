"""Solving (shift I + scale S) X = B, the closed form of ridge regression and of propagation."""

import numpy as np

from mdbench import Array, Floats, State
from mdbench_plugins.numerics.linear_algebra import single


def factorise(label: str, matrix: Floats, *, shift: float, scale: float) -> dict[str, Array]:
    """The float32 LU factors of shift I + scale `matrix`, under keys that start with `label`.

    Not Cholesky: fused similarities are indefinite, and some are not symmetric.
    """
    from scipy.linalg import lu_factor

    system = single(matrix)
    system *= scale
    system[np.diag_indices_from(system)] += shift
    # LAPACK stores by columns, so it can factorise the transpose in place.
    factors, pivots = lu_factor(system.T, overwrite_a=True, check_finite=False)
    return {f"{label}_factors": factors, f"{label}_pivots": pivots}


def solve(label: str, state: State, right_side: Array) -> Floats:
    """The solution of the system that `factorise` stored under `label`."""
    from scipy.linalg import lu_solve

    # SciPy renumbers the pivots in place while it works.
    factors = state[f"{label}_factors"], state[f"{label}_pivots"].copy()
    columns = right_side.astype(np.float32, order="F")
    return np.asarray(lu_solve(factors, columns, trans=1, overwrite_b=True, check_finite=False))
