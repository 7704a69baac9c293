"""Limited-memory BFGS (Nocedal and Wright, algorithm 7.4).

SciPy's works in float64 and takes no preconditioner, and its own arithmetic costs more than the
objectives that it would be given here.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mdbench import Floats
from mdbench_plugins.numerics.linear_algebra import inner

Objective = Callable[[Floats], tuple[float, Floats]]
"""From a point to the value and the gradient there."""
Precondition = Callable[[Floats], Floats]

_MEMORY = 6
_PROJECTED_MEMORY = 2
_PATIENCE = 5
_SUFFICIENT_DECREASE = 1e-4
_HALVINGS = 20
_SHORTENINGS = 8
_SHORTENING = 0.3


class Descent(NamedTuple):
    point: Floats
    """Where it ended."""
    values: list[float]
    """The objective at the start, and after each step."""
    converged: bool
    """Whether five steps together gained less than the tolerance, as a share of the value."""


class _Secant(NamedTuple):
    """A past step, the change of gradient along it, and their inner product."""

    step: Floats
    change: Floats
    curvature: float


def minimise(
    objective: Objective, point: Floats, scale: Floats, steps: int, tolerance: float
) -> Descent:
    """`scale` is a guess, up to a constant, at the inverse of the Hessian's diagonal."""
    value, gradient = objective(point)
    values = [value]
    secants: deque[_Secant] = deque(maxlen=_MEMORY)
    for _ in range(steps):
        step = _newton_step(gradient, secants, lambda direction: direction * scale)
        for _ in range(_HALVINGS):
            new_value, new_gradient = objective(point + step)
            if new_value <= value + _SUFFICIENT_DECREASE * inner(gradient, step):
                break
            step /= 2
        else:
            break  # Rounding hides any further descent.
        change = new_gradient - gradient
        if (curvature := inner(step, change)) > 0:
            secants.append(_Secant(step, change, curvature))
        else:
            secants.clear()
        point, value, gradient = point + step, new_value, new_gradient
        values.append(value)
        if _has_settled(values, tolerance):
            return Descent(point, values, converged=True)
    return Descent(point, values, converged=False)


def minimise_non_negative(
    objective: Objective,
    preconditioner: Callable[[Floats, Floats], Precondition],
    point: Floats,
    steps: int,
    tolerance: float,
) -> Descent:
    """Descend with no entry below 0. No step raises the objective.

    `preconditioner(point, free)` returns a product with a guess at the inverse Hessian of the
    entries at which `free` is 1.
    """
    value, gradient = objective(point)
    values = [value]
    secants: deque[_Secant] = deque(maxlen=_PROJECTED_MEMORY)
    for _ in range(steps):
        free = ((point > 0) | (gradient < 0)).astype(point.dtype)
        step = _newton_step(gradient * free, secants, preconditioner(point, free))
        step *= free
        for _ in range(_SHORTENINGS):
            new_point = np.maximum(point + step, 0)
            new_value, new_gradient = objective(new_point)
            if new_value <= value:
                break
            step *= _SHORTENING
        else:
            break  # Nothing along this direction is lower.
        step, change = new_point - point, new_gradient - gradient
        change *= step != 0  # An entry that is held at 0 tells nothing of the curvature.
        if (curvature := inner(step, change)) > 0:
            secants.append(_Secant(step, change, curvature))
        point, value, gradient = new_point, new_value, new_gradient
        values.append(value)
        if _has_settled(values, tolerance):
            return Descent(point, values, converged=True)
    return Descent(point, values, converged=False)


def _has_settled(values: list[float], tolerance: float) -> bool:
    if len(values) <= _PATIENCE:
        return False
    return values[-1 - _PATIENCE] - values[-1] <= tolerance * abs(values[-1])


def _newton_step(gradient: Floats, secants: deque[_Secant], precondition: Precondition) -> Floats:
    """The two-loop recursion."""
    direction, weights = -gradient, []
    for step, change, curvature in reversed(secants):
        weights.append(inner(step, direction) / curvature)
        direction -= weights[-1] * change
    direction = precondition(direction)
    if secants:
        _, change, curvature = secants[-1]
        if expected := inner(change, precondition(change)):
            direction *= curvature / expected
    for step, change, curvature in secants:
        direction += (weights.pop() - inner(change, direction) / curvature) * step
    return direction
