"""Covering many sweeps of a slow descent method in few."""

from collections.abc import Callable

import numpy as np

from mdbench import Floats
from mdbench_plugins.numerics.linear_algebra import inner

Sweep = Callable[[Floats], tuple[Floats, float]]
"""From a point to the next point, and the objective at the point that it was given."""

_MOST_MOMENTUM = 0.9
_RAMP = 4
_LONGEST_STEP = 0.7
_ROUNDING = 1e-4


def advance(sweep: Sweep, point: Floats, sweeps: int, *, extrapolate: bool = True) -> Floats:
    """The point after `sweeps` sweeps, or with `extrapolate`, a point about as far along.

    Extrapolation adds a share of the last step before each sweep. Where descent is slow, steps
    then lengthen to 1 / (1 - share) plain sweeps, and are counted as that many. The share drops
    to 0 when a step turns back, and for as long as the objective is above its lowest.
    """
    previous, lowest = point, np.inf
    covered, stride, streak = 0.0, 0.0, 0
    while covered < sweeps:
        share = min(_MOST_MOMENTUM, streak / (streak + _RAMP)) if extrapolate else 0.0
        step = np.clip(point - previous, -_LONGEST_STEP, _LONGEST_STEP)
        previous = point
        point, objective = sweep(point + share * step)
        stride = share * stride + 1
        covered += stride
        rose = objective > lowest + _ROUNDING * abs(lowest)
        turned_back = inner(point - previous, step) < 0
        streak = 0 if rose or turned_back else streak + 1
        lowest = min(lowest, objective)
    return point
