"""Intervals and paired tests for the expectation of a figure over datasets.

Pairs that share a miRNA or a disease share errors, and a model keeps its errors from split to
split. So the variance is clustered by miRNA and by disease at once, and repeats add no certainty
that the data do not hold. `python -m perf calibration` measures how well that works.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdbench.core.arrays import Floats
from mdbench.core.metric import Metric
from mdbench.core.ranks import Ranks
from mdbench.errors import MdbenchError, Skip
from mdbench.results.influence import Pulls, pulls_of

METHOD = "clustered-t"
LEVEL = 0.05
MIN_ENTITIES = 5


class Inference(NamedTuple):
    """A 95% interval, the two-sided p-value of "it is zero", and how both were found."""

    ci_low: float = math.nan
    ci_high: float = math.nan
    p: float = math.nan
    test: str = ""


class _Variance(NamedTuple):
    size: float
    freedom: float


@dataclass(frozen=True, eq=False)
class Estimate:
    """The figures of one metric for one pairing, or the differences between two pairings."""

    values: Mapping[str, float]
    """By split."""
    pulls: Pulls | None = None
    untested: str = ""
    """Why there are no pulls, and so no interval and no test."""
    bounds: tuple[float, float] | None = None
    rolling: bool = False
    """Whether the splits are cuts in time. The figure is then the mean over just these cuts."""
    room: Floats | None = None
    """For differences at rolling cuts, what an even lead would be proportional to."""

    @property
    def mean(self) -> float:
        return float(np.mean(list(self.values.values())))

    @property
    def std(self) -> float:
        several = len(self.values) > 1
        return float(np.std(list(self.values.values()), ddof=1)) if several else math.nan

    def minus(self, other: "Estimate") -> "Estimate":
        """The paired differences."""
        shared = [split for split in self.values if split in other.values]
        values = {split: self.values[split] - other.values[split] for split in shared}
        if self.pulls is None or other.pulls is None:
            return Estimate(values, untested=self.untested or other.untested)
        if self.values.keys() != other.values.keys():
            return Estimate(values, untested="the two figures come from different splits")
        room = None
        if self.rolling and self.bounds:
            levels = np.array([self.values[split] + other.values[split] for split in shared]) / 2
            room = (levels - self.bounds[0]) * (self.bounds[1] - levels)
        return Estimate(values, self.pulls.minus(other.pulls), rolling=self.rolling, room=room)

    def inference(self) -> Inference:
        from scipy.special import stdtr, stdtrit

        if self.pulls is None:
            return Inference()
        mean, (variance, freedom) = self.mean, self._variance(self.pulls)
        quantile = float(stdtrit(freedom, 1 - LEVEL / 2))
        if variance:
            p = 2 * float(stdtr(freedom, -abs(mean) / math.sqrt(variance)))
        else:
            p = float(mean == 0)
        if self.bounds and self.bounds[0] <= mean <= self.bounds[1]:
            low, high = _within(self.bounds, mean, variance, quantile, self.pulls.pairs)
            return Inference(low, high, p, METHOD)
        reach = quantile * math.sqrt(variance)
        return Inference(mean - reach, mean + reach, p, METHOD)

    def _variance(self, pulls: Pulls) -> _Variance:
        sides = map(_clustered, pulls.sides, pulls.weights, pulls.crowding)
        coarse, fine = sorted(sides, key=lambda side: side.freedom)
        # Each side holds the noise of single pairs, which must count only once.
        twice = float(np.square(pulls.held_out).sum())
        parts = [coarse, fine._replace(size=max(fine.size - twice, 0))]
        if len(self.values) > 1:
            parts.append(self._between_fits(clustered=sum(part.size for part in parts)))
        total = sum(part.size for part in parts)
        if not total:
            return _Variance(0, coarse.freedom)
        # Satterthwaite's rule would trust a part with little freedom whenever it came out small.
        return _Variance(total, total / sum(part.size / part.freedom for part in parts))

    def _between_fits(self, clustered: float) -> _Variance:
        """Whole fits can be better or worse, which only the spread over splits shows."""
        splits = len(self.values)
        unexplained = max(self._spread() / splits - clustered, 0)
        if self.rolling and clustered:
            # Cuts truly differ, so a spread far past the noise of the data is not noise.
            unexplained = min(unexplained, clustered)
        return _Variance(unexplained, splits - 1)

    def _spread(self) -> float:
        """The variance between splits. Cuts differ in base rate, and a lead differs with it."""
        if self.room is None or not self.room.any():
            return self.std**2
        even_lead = self.mean * self.room / self.room.mean()
        return float(np.var(list(self.values.values()) - even_lead, ddof=1))


def _clustered(pulls: Floats, weights: Floats, crowding: Floats) -> _Variance:
    """The variance between the groups of one side."""
    # As in a jackknife: a large group draws the figure towards itself, which hides its pull.
    leverage = np.maximum(weights.clip(max=0.999), crowding.clip(max=0.75))
    squares = np.square(pulls / (1 - leverage))
    size = float(squares.sum())
    # Few groups count if a few have most of the pairs, or most of the variance.
    freedom = 1 / np.square(weights).sum() - 1
    if size:
        freedom = min(freedom, 2 / np.square(squares / size).sum())
    return _Variance(size, max(float(freedom), 1))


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


def figures_of(metric: Metric, splits: Mapping[str, Ranks]) -> dict[str, float]:
    """The figures of the splits for which `metric` has a meaning."""
    values, skipped = {}, Skip("the protocol made no split")
    for name, ranks in splits.items():
        try:
            values[name] = float(metric.measure(ranks))
        except Skip as skip:
            skipped = skip
    if not values:
        raise skipped
    if not all(map(math.isfinite, values.values())):
        raise MdbenchError("it returned NaN or infinity. Raise Skip where it has no meaning.")
    return values


def estimate_of(metric: Metric, splits: Mapping[str, Ranks]) -> Estimate:
    values = figures_of(metric, splits)
    parts = []
    for name, value in values.items():
        ranks = splits[name]
        part = metric.influence(ranks)
        # A subclass may have changed `measure`, and left the `influence` that it inherits.
        if part is None or not math.isclose(part.lists.mean(part.credit), value, abs_tol=1e-9):
            return Estimate(values, untested="the metric has no `influence` that gives its figure")
        if ranks.rivals is None:
            return Estimate(values, untested="the ranks do not say whose candidates stood ahead")
        parts.append((ranks, part))
    pulls = pulls_of(parts)
    if not np.isfinite(pulls.sides).all():
        raise MdbenchError("its `influence` holds NaN or infinity.")
    for count, noun in zip(pulls.entities, ("miRNAs", "diseases"), strict=True):
        if count < MIN_ENTITIES:
            reason = f"fewer than {MIN_ENTITIES} {noun} have a held-out pair"
            return Estimate(values, untested=reason)
    ranks, part = parts[0]
    return Estimate(values, pulls, bounds=part.bounds, rolling=ranks.forecast)
