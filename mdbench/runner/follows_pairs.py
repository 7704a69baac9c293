"""Recognising a supplied similarity that has the Gaussian kernel of all pairs baked in."""

import math

import numpy as np

from mdbench.core.arrays import Floats, Mask

_SAMPLE = 400
_WEIGHTS = (1.0, 1 / 2, 1 / 3, 2 / 3, 1 / 4, 3 / 4, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9)
_ROUNDINGS = ((1e-4, 50), (1e-3, 25), (1e-2, 5))
"""A rounding step, and how many steps to each side of the kernel serve as decoys."""
_CHANCE = 1e-8


def baked_kernel(values: Floats, defined: Mask, profiles: Mask) -> str | None:
    """Why `values` must contain the kernel of `profiles`, which has a row for each entity."""
    usable = np.flatnonzero(defined.sum(axis=1) > 1)
    chosen = np.random.default_rng(0).permutation(usable)[:_SAMPLE]
    grid = np.ix_(chosen, chosen)
    cells = np.triu(defined[grid], 1)
    if not cells.any() or not profiles.any():
        return None
    sample = profiles[chosen].astype(np.float32)
    shared, degrees = (sample @ sample.T).astype(np.float64), sample.sum(axis=1)
    distance = (degrees[:, None] + degrees - 2 * shared)[cells]
    kernel = np.exp(-distance * len(profiles) / np.count_nonzero(profiles))
    supplied = values[grid][cells]

    telling = (supplied > 0) & (distance > 0)
    for weight in _WEIGHTS:
        if _coincides(supplied[telling], weight * kernel[telling]):
            times = "" if weight == 1 else f"{weight:.2g} times "
            return f"some or all of its values equal {times}the Gaussian kernel of all known pairs"
    # The fewer the entities, the closer an honest matrix can follow their degrees by chance.
    if len(chosen) >= 20:
        correlation = _degree_correlation(supplied, kernel, shared[cells])
        if correlation >= 0.35 + 1.5 / math.sqrt(len(chosen)):
            return (
                "it follows the Gaussian kernel of all known pairs, even where only the degrees "
                f"move that kernel (correlation {correlation:.2f})"
            )
    return None


def _coincides(supplied: Floats, expected: Floats) -> bool:
    """Whether values sit on `expected`, rather than just beside it, at too many levels for chance.

    Each level has one vote, so that a common value which happens to match counts once.
    """
    gap = supplied - expected
    for step, reach in _ROUNDINGS:
        near = (np.abs(gap) < reach * step) & (expected > 3 * step)
        offsets = np.rint(gap[near] / step).astype(int) + reach
        levels, level = np.unique(np.rint(expected[near] / step), return_inverse=True)
        width = 2 * reach + 1
        counts = np.bincount(level * width + offsets, minlength=len(levels) * width)
        counts = counts.reshape(-1, width)
        decoys = np.delete(counts, reach, axis=1).max(axis=1)
        wins = int((counts[:, reach] > decoys).sum())
        if _chance_of(wins, len(levels), 1 / (2 * reach)) < _CHANCE:
            return True
    return False


def _chance_of(wins: int, trials: int, rate: float) -> float:
    """Chernoff's bound on the chance of `wins` or more."""
    if wins <= trials * rate:
        return 1.0
    losses = trials - wins
    surprise = wins * math.log(wins / (trials * rate))
    surprise += losses * math.log(losses / (trials * (1 - rate))) if losses else 0.0
    return math.exp(-surprise)


def _degree_correlation(supplied: Floats, kernel: Floats, shared: Floats) -> float:
    """The correlation with the kernel among entities that share equally few partners.

    An honest similarity follows shared partners, and so the kernel. It has no cause to follow the
    rest of the kernel, which falls as the two degrees grow.
    """
    few = shared <= np.median(shared)
    _, stratum, sizes = np.unique(shared[few], return_inverse=True, return_counts=True)
    first, second = (
        each - (np.bincount(stratum, each) / sizes)[stratum]
        for each in (supplied[few], kernel[few])
    )
    spread = np.linalg.norm(first), np.linalg.norm(second)
    return (
        float(first @ second / math.prod(spread))
        if few.sum() >= 100 and min(spread) > 1e-9
        else 0.0
    )
