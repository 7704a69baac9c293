"""Limited-memory BFGS (Nocedal and Wright, algorithm 7.4).

SciPy's works in float64 and takes no preconditioner, and its own arithmetic costs more than the
objectives that it would be given here.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from mdbench import Floats
from mdbench_plugins.numerics.matrices import inner

Objective = Callable[[Floats], tuple[float, Floats]]
"""From a point to the value and the gradient there."""
Precondition = Callable[[Floats], Floats]

_MEMORY = 6
_PROJECTED_MEMORY = 2
_PATIENCE = 5
_SUFFICIENT_DECREASE = 1e-4
_HALVINGS = 20
_SHORTENINGS = 8


def minimise(
    objective: Objective, point: Floats, scale: Floats, iterations: int, tolerance: float
) -> Floats:
    """Descend until five iterations together gain less than `tolerance` of the value.

    `scale` is a guess, up to a constant, at the inverse of the Hessian's diagonal.
    """
    value, gradient = objective(point)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
    values = deque([value], maxlen=_PATIENCE + 1)
    for _ in range(iterations):
        step = _newton_step(gradient, history, lambda direction: direction * scale)
        for _ in range(_HALVINGS):
            new_value, new_gradient = objective(point + step)
            if new_value <= value + _SUFFICIENT_DECREASE * inner(gradient, step):
                break
            step /= 2
        else:
            break  # Rounding hides any further descent.
        change = new_gradient - gradient
        if (curvature := inner(step, change)) > 0:
            history.append((step, change, curvature))
        else:
            history.clear()
        point, value, gradient = point + step, new_value, new_gradient
        values.append(value)
        if len(values) > _PATIENCE and values[0] - value <= tolerance * abs(value):
            break
    return point


def minimise_non_negative(
    objective: Objective,
    preconditioner: Callable[[Floats, Floats], Precondition],
    point: Floats,
    steps: int,
    tolerance: float,
) -> tuple[Floats, bool]:
    """The last point, and whether five steps together gained less than `tolerance` of the value.

    `preconditioner(point, free)` returns a product with a guess at the inverse Hessian of the
    entries at which `free` is 1. No step raises the objective.
    """
    value, gradient = objective(point)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_PROJECTED_MEMORY)
    values = deque([value], maxlen=_PATIENCE + 1)
    for _ in range(steps):
        free = ((point > 0) | (gradient < 0)).astype(point.dtype)
        step = _newton_step(gradient * free, history, preconditioner(point, free))
        step *= free
        for _ in range(_SHORTENINGS):
            new_point = np.maximum(point + step, 0)
            new_value, new_gradient = objective(new_point)
            if new_value <= value:
                break
            step *= 0.3
        else:
            return point, False
        step, change = new_point - point, new_gradient - gradient
        change *= step != 0
        if (curvature := inner(step, change)) > 0:
            history.append((step, change, curvature))
        point, value, gradient = new_point, new_value, new_gradient
        values.append(value)
        if len(values) > _PATIENCE and values[0] - value <= tolerance * abs(value):
            return point, True
    return point, False


def _newton_step(
    gradient: Floats, history: deque[tuple[Floats, Floats, float]], precondition: Precondition
) -> Floats:
    direction, weights = -gradient, []
    for step, change, curvature in reversed(history):
        weights.append(inner(step, direction) / curvature)
        direction -= weights[-1] * change
    direction = precondition(direction)
    if history:
        _, change, curvature = history[-1]
        direction *= curvature / (inner(change, precondition(change)) or curvature)
    for step, change, curvature in history:
        direction += (weights.pop() - inner(change, direction) / curvature) * step
    return direction
