"""Student's t for a figure whose variance has parts, each known more or less well."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_LEAST_P = 1e-100


class Variance(NamedTuple):
    size: float
    freedom: float


def summed(parts: Sequence[Variance]) -> Variance:
    total = sum(part.size for part in parts)
    if not total:
        return Variance(0, parts[0].freedom)
    # Satterthwaite's rule would trust a part with little freedom whenever it came out small.
    return Variance(total, total / sum(part.size / part.freedom for part in parts))


def critical_value(parts: Sequence[Variance], level: float) -> float:
    """In standard errors. Each part keeps its own t, so that two seeds are not taken for many."""
    from scipy.special import stdtrit

    values = [-float(stdtrit(part.freedom, level / 2)) for part in parts]
    if len(parts) == 1:
        return values[0]
    squares = sum(part.size * value**2 for part, value in zip(parts, values, strict=True))
    return math.sqrt(squares / sum(part.size for part in parts))


def p_value(mean: float, parts: Sequence[Variance]) -> float:
    """The level at which the interval about `mean` just reaches zero."""
    from scipy.special import stdtr

    variance = sum(part.size for part in parts)
    if not variance:
        return float(mean == 0)
    errors = abs(mean) / math.sqrt(variance)
    by_part = [2 * float(stdtr(part.freedom, -errors)) for part in parts]
    if len(parts) == 1:
        return by_part[0]

    from scipy.optimize import brentq

    def excess(log_level: float) -> float:
        return critical_value(parts, math.exp(log_level)) - errors

    least, most = (math.log(max(pick(by_part), _LEAST_P)) for pick in (min, max))
    if excess(least) <= 0:
        return math.exp(least)
    return math.exp(most if excess(most) >= 0 else brentq(excess, least, most))
