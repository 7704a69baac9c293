"""Intervals and paired tests for the expectation of a figure over datasets.

Pairs that share a miRNA or a disease share errors, and a model keeps its errors from split to
split. So the variance is clustered by miRNA and by disease at once, and repeats add no certainty
that the data do not hold. Seeds are averaged within each split, and their noise is added to the
data's. `python -m perf calibration` measures how well that works.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdbench.core.arrays import Floats
from mdbench.results.influence import Pulls
from mdbench.results.variances import Variance, critical_value, p_value, summed

METHOD = "clustered-t"
LEVEL = 0.05
# Few distinct thresholds come out of resampling, so their variance is known only roughly.
_NOISE_FREEDOM = 10
_NO_SPREAD = 1e-9


class Inference(NamedTuple):
    """A 95% interval, the two-sided p-value of "it is zero", and how both were found."""

    ci_low: float = math.nan
    ci_high: float = math.nan
    p: float = math.nan
    test: str = ""


@dataclass(frozen=True, eq=False)
class Estimate:
    """The figures of one metric for one pairing, or the differences between two pairings."""

    values: Mapping[str, float]
    """By split. Each is the mean over its seeds."""
    pulls: Pulls | None = None
    untested: str = ""
    """Why there are no pulls, and so no interval and no test."""
    bounds: tuple[float, float] | None = None
    rolling: bool = False
    """Whether the splits are cuts in time. The figure is then the mean over just these cuts."""
    room: Floats | None = None
    """For differences at rolling cuts, what an even lead would be proportional to."""
    by_seed: Floats | None = None
    """Where there are several seeds, a row for each, with a column for each of `values`."""

    @property
    def mean(self) -> float:
        return float(np.mean(list(self.values.values())))

    @property
    def std(self) -> float:
        several = len(self.values) > 1
        return float(np.std(list(self.values.values()), ddof=1)) if several else math.nan

    @property
    def seeds(self) -> int:
        return 1 if self.by_seed is None else len(self.by_seed)

    @property
    def seed_std(self) -> float:
        """Between the seeds of one split, pooled over the splits."""
        if self.by_seed is None:
            return math.nan
        return math.sqrt(_variances(self.by_seed).mean())

    def minus(self, other: "Estimate") -> "Estimate":
        """The paired differences. Seeds are paired too, since variants may share their luck."""
        shared = [split for split in self.values if split in other.values]
        values = {split: self.values[split] - other.values[split] for split in shared}
        if self.pulls is None or other.pulls is None:
            return Estimate(values, untested=self.untested or other.untested)
        if self.values.keys() != other.values.keys():
            return Estimate(values, untested="the two figures come from different splits")
        room = by_seed = None
        if self.rolling and self.bounds:
            levels = np.array([self.values[split] + other.values[split] for split in shared]) / 2
            room = (levels - self.bounds[0]) * (self.bounds[1] - levels)
        if max(self.seeds, other.seeds) > 1:
            by_seed = self.seed_rows() - other.seed_rows()
        pulls = self.pulls.minus(other.pulls)
        return Estimate(values, pulls, rolling=self.rolling, room=room, by_seed=by_seed)

    def seed_rows(self) -> Floats:
        return np.array([list(self.values.values())]) if self.by_seed is None else self.by_seed

    def inference(self) -> Inference:
        if self.pulls is None:
            return Inference()
        seeds = self._between_seeds()
        parts = [self._of_data(self.pulls, seeds.size), *([seeds] if seeds.size else [])]
        mean, variance = self.mean, sum(part.size for part in parts)
        quantile, p = critical_value(parts, LEVEL), p_value(mean, parts)
        if self.bounds and self.bounds[0] <= mean <= self.bounds[1]:
            low, high = _within(self.bounds, mean, variance, quantile, self.pulls.pairs)
            return Inference(low, high, p, METHOD)
        if mean and math.sqrt(variance) < _NO_SPREAD * abs(mean):
            # The same gap at every pair is no certainty: each entity is one toss of a coin.
            return Inference(p=2.0 ** (1 - min(self.pulls.entities)), test="sign")
        reach = quantile * math.sqrt(variance)
        return Inference(mean - reach, mean + reach, p, METHOD)

    def _of_data(self, pulls: Pulls, of_seeds: float) -> Variance:
        sides = map(_clustered, pulls.sides, pulls.weights, pulls.crowding)
        coarse, fine = sorted(sides, key=lambda side: side.freedom)
        # Each side holds the noise of single pairs, which must count only once.
        twice = float(np.square(pulls.held_out).sum())
        parts = [coarse, fine._replace(size=max(fine.size - twice, 0))]
        parts.append(Variance(pulls.noise, _NOISE_FREEDOM))
        if len(self.values) > 1:
            parts.append(self._between_fits(sum(part.size for part in parts), of_seeds))
        return summed(parts)

    def _between_seeds(self) -> Variance:
        """How much the mean would vary if every seed were drawn again."""
        if self.by_seed is None or not (within := _variances(self.by_seed)).any():
            return Variance(0, 1)
        # Splits that share a fit share its luck, which only the means of whole runs show.
        of_runs = float(np.var(self.by_seed.mean(axis=1), ddof=1))
        size = max(within.sum() / len(within) ** 2, of_runs) / self.seeds
        splits_that_count = 1 / np.square(within / within.sum()).sum()
        return Variance(float(size), float((self.seeds - 1) * splits_that_count))

    def _between_fits(self, clustered: float, of_seeds: float) -> Variance:
        """Whole fits can be better or worse, which the spread over splits shows."""
        splits = len(self.values)
        unexplained = max(self._spread() / splits - clustered - of_seeds, 0)
        if self.rolling and clustered:
            # Cuts truly differ, so a spread far past the noise of the data is not noise.
            unexplained = min(unexplained, clustered)
        return Variance(unexplained, splits - 1)

    def _spread(self) -> float:
        """The variance between splits. Cuts differ in base rate, and a lead differs with it."""
        if self.room is None or not self.room.any():
            return self.std**2
        even_lead = self.mean * self.room / self.room.mean()
        return float(np.var(list(self.values.values()) - even_lead, ddof=1))


def _variances(by_seed: Floats) -> Floats:
    """For each split. It is exactly 0 where the seeds agree."""
    return np.asarray(np.var(by_seed - by_seed[0], axis=0, ddof=1))


def _clustered(pulls: Floats, weights: Floats, crowding: Floats) -> Variance:
    """The variance between the groups of one side."""
    # As in a jackknife: a large group draws the figure towards itself, which hides its pull.
    leverage = np.maximum(weights.clip(max=0.999), crowding.clip(max=0.75))
    squares = np.square(pulls / (1 - leverage))
    size = float(squares.sum())
    # Few groups count if a few have most of the pairs, or most of the variance.
    freedom = 1 / np.square(weights).sum() - 1
    if size:
        freedom = min(freedom, 2 / np.square(squares / size).sum())
    return Variance(size, max(float(freedom), 1))


def _within(
    bounds: tuple[float, float], mean: float, variance: float, quantile: float, pairs: int
) -> tuple[float, float]:
    """An interval on the logit scale: near a bound, a figure varies less than its expectation."""
    from scipy.special import expit, logit

    lowest, span = bounds[0], bounds[1] - bounds[0]
    # Half a pair of doubt, so that a perfect figure is not certain.
    doubt = 0.5 / pairs
    share = min(max((mean - lowest) / span, doubt), 1 - doubt)
    reach = quantile * math.sqrt(variance / span**2 + doubt**2) / (share * (1 - share))
    low, high = lowest + span * expit(logit(share) + np.array([-reach, reach]))
    return min(float(low), mean), max(float(high), mean)
