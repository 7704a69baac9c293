"""Intervals and paired tests for the expectation of a figure over datasets.

A gap must pass two t-tests: one between miRNAs and diseases, and one between fits. Both are made on
the logit scale. `python -m perf calibration` measures how often they err.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdbench.core.arrays import Floats
from mdbench.results.clustering import Variance, two_way_variance
from mdbench.results.influence import Influences, Shares

METHOD = "two-way-clustered"
LEVEL = 0.05
_ROUNDING = 1e-9


class Inference(NamedTuple):
    """A 95% interval, the two-sided p-value of a gap, and how both were found."""

    ci_low: float = math.nan
    ci_high: float = math.nan
    p: float = math.nan
    test: str = ""


class Gap(NamedTuple):
    """One figure minus another, on the splits that both have."""

    difference: float
    inference: Inference = Inference()
    untested: str = ""


@dataclass(frozen=True, eq=False)
class Estimate:
    """The figures of one metric for one pairing, and all that a test needs to know of them."""

    values: Mapping[str, float]
    """By split. Each is the mean over its seeds."""
    by_seed: Floats
    """A row for each seed, with a column for each of `values`."""
    untested: str = ""
    """Why there are no influences, and so no interval and no test."""
    influences: Influences | None = None
    shares: Shares | None = None
    bounds: tuple[float, float] | None = None

    @property
    def mean(self) -> float:
        return float(np.mean(list(self.values.values())))

    @property
    def std(self) -> float:
        several = len(self.values) > 1
        return float(np.std(list(self.values.values()), ddof=1)) if several else math.nan

    @property
    def seeds(self) -> int:
        return len(self.by_seed)

    @property
    def seed_std(self) -> float:
        """Between the seeds of one split, pooled over the splits."""
        if self.seeds == 1:
            return math.nan
        # Less the first row, so that it is exactly 0 where the seeds agree.
        return math.sqrt(np.var(self.by_seed - self.by_seed[0], axis=0, ddof=1).mean())

    def interval(self) -> Inference:
        if self.influences is None or self.shares is None:
            return Inference()
        if self.bounds and not _is_inside(self.bounds, self.mean):
            # A perfect figure has no spread to go by. This is Clopper and Pearson's interval.
            half_width = (1 - (LEVEL / 2) ** (1 / self.shares.fewest_clusters)) * np.ptp(
                self.bounds
            )
            low, high = np.clip([self.mean - half_width, self.mean + half_width], *self.bounds)
            return Inference(min(low, self.mean), max(high, self.mean), test=METHOD)
        scale = _Scale(self.bounds)
        centre, slope = scale.at(self.mean)
        half_width = _half_width(
            _variances(self.influences.times(slope), self.shares, self._fits() * slope)
        )
        return Inference(
            scale.back(centre - half_width), scale.back(centre + half_width), test=METHOD
        )

    def minus(self, other: Estimate) -> Gap:
        shared = [split for split in self.values if split in other.values]
        difference = float(np.mean([self.values[each] - other.values[each] for each in shared]))
        if not (self.influences and other.influences and self.shares and other.shares):
            return Gap(difference, untested=self.untested or other.untested)
        same_pairs = self.shares.pairs_digest == other.shares.pairs_digest
        if list(self.values) != list(other.values) or not same_pairs:
            return Gap(difference, untested="the two figures come from different splits")
        inside = self.bounds and _is_inside(self.bounds, self.mean, other.mean)
        scale = _Scale(self.bounds if inside else None)
        (own, own_slope), (theirs, their_slope) = scale.at(self.mean), scale.at(other.mean)
        influences = self.influences.times(own_slope).minus(other.influences.times(their_slope))
        # Seeds are paired too, since variants of a model may share their luck.
        fits = self._fits() * own_slope - other._fits() * their_slope
        variances = _variances(influences, self.shares, fits)
        lead, middle, half_width = own - theirs, (own + theirs) / 2, _half_width(variances)
        if half_width < _ROUNDING * abs(lead):
            # The same gap at every pair is no certainty: each entity is one toss of a coin.
            p = 2.0 ** (1 - self.shares.fewest_clusters)
            return Gap(difference, Inference(p=p, test="sign"))
        low, high = (
            scale.back(middle + end / 2) - scale.back(middle - end / 2)
            for end in (lead - half_width, lead + half_width)
        )
        p = max(_p_value(lead, variance) for variance in variances)
        return Gap(difference, Inference(low, high, p, METHOD))

    def _fits(self) -> Floats:
        """One row with the figure of each split or, for a single split, a column of its seeds."""
        return np.array([list(self.values.values())]) if len(self.values) > 1 else self.by_seed


class _Scale(NamedTuple):
    """The logit scale between two bounds, or with none the metric's own scale.

    A figure varies less the nearer it is to a bound, and a lead shrinks with it. Logits even out
    both: a model with twice another's AP has about the same lead on easy data as on hard.
    """

    bounds: tuple[float, float] | None

    def at(self, figure: float) -> tuple[float, float]:
        """The figure on this scale, and the derivative of that by the figure."""
        if self.bounds is None:
            return figure, 1
        low, high = self.bounds
        share = (figure - low) / (high - low)
        return math.log(share / (1 - share)), 1 / (share * (1 - share) * (high - low))

    def back(self, value: float) -> float:
        from scipy.special import expit

        if self.bounds is None:
            return value
        low, high = self.bounds
        return low + (high - low) * float(expit(value))


def _is_inside(bounds: tuple[float, float], *figures: float) -> bool:
    return bounds[0] + _ROUNDING < min(figures) and max(figures) < bounds[1] - _ROUNDING


def _variances(influences: Influences, shares: Shares, fits: Floats) -> list[Variance]:
    """One for each t-test."""
    clustered = two_way_variance(influences, shares)
    if fits.size == 1:
        return [clustered]
    size = float(np.var(fits - fits[0, 0], ddof=1)) / fits.size
    if len(fits) > 1:
        # Seeds meet the same test pairs, so their noise comes on top of the data's.
        clustered = clustered._replace(size=clustered.size + size)
    return [clustered, Variance(size, fits.size - 1)]


def _half_width(variances: list[Variance]) -> float:
    """Half the width of the widest interval."""
    from scipy.special import stdtrit

    return max(-float(stdtrit(freedom, LEVEL / 2)) * math.sqrt(size) for size, freedom in variances)


def _p_value(lead: float, variance: Variance) -> float:
    from scipy.special import stdtr

    if not variance.size:
        return float(lead == 0)
    return 2 * float(stdtr(variance.freedom, -abs(lead) / math.sqrt(variance.size)))
