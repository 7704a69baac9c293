"""From a metric's readings of splits, a few at a time, to one estimate."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mdbench.core.metric import Metric
from mdbench.core.ranks import Ranks
from mdbench.errors import MdbenchError, Skip
from mdbench.results.influence import PullSums, mean_pulls, pull_sums
from mdbench.results.uncertainty import Estimate

MIN_ENTITIES = 5


@dataclass(frozen=True, eq=False)
class Reading:
    """What a metric makes of some splits under one seed."""

    values: Mapping[str, float] = field(default_factory=dict)
    """The figures of the splits for which it has a meaning."""
    skipped: str = ""
    """Why it has none for the last of the others."""
    sums: PullSums | None = None
    untested: str = ""
    """Why there can be no interval and no test."""
    bounds: tuple[float, float] | None = None
    rolling: bool = False

    def __add__(self, later: "Reading") -> "Reading":
        both = self.sums and later.sums and self.sums + later.sums
        return replace(
            self if self.values else later,
            values={**self.values, **later.values},
            skipped=later.skipped or self.skipped,
            sums=both or self.sums or later.sums,
            untested=self.untested or later.untested,
        )

    def estimate(self) -> Estimate:
        if not self.values:
            raise Skip(self.skipped or "the protocol made no split")
        if self.untested or self.sums is None:
            return Estimate(self.values, untested=self.untested)
        pulls = self.sums.pulls()
        if not np.isfinite(pulls.sides).all():
            raise MdbenchError("its `influence` holds NaN or infinity.")
        for count, noun in zip(pulls.entities, ("miRNAs", "diseases"), strict=True):
            if count < MIN_ENTITIES:
                reason = f"fewer than {MIN_ENTITIES} {noun} have a held-out pair"
                return Estimate(self.values, untested=reason)
        return Estimate(self.values, pulls, bounds=self.bounds, rolling=self.rolling)


def figures_of(metric: Metric, splits: Mapping[str, Ranks]) -> Reading:
    """A reading of the figures alone."""
    values, skipped = {}, ""
    for name, ranks in splits.items():
        if metric.threshold_rule is not None:
            # A mean over just the splits whose scores pass for probabilities would be a choice.
            ranks.calls_at(metric.threshold_rule)
        try:
            values[name] = float(metric.measure(ranks))
        except Skip as skip:
            skipped = str(skip)
    if not all(map(math.isfinite, values.values())):
        raise MdbenchError("it returned NaN or infinity. Raise Skip where it has no meaning.")
    return Reading(values, skipped)


def reading_of(metric: Metric, splits: Mapping[str, Ranks]) -> Reading:
    """The figures, with what an interval needs."""
    reading = figures_of(metric, splits)
    if metric.threshold_rule == "test":
        return replace(reading, untested="its threshold was chosen on the test labels")
    parts = []
    for name, value in reading.values.items():
        ranks = splits[name]
        part = metric.influence(ranks)
        # A subclass may have changed `measure`, and left the `influence` that it inherits.
        if part is None or not math.isclose(part.lists.mean(part.credit), value, abs_tol=1e-9):
            return replace(reading, untested="the metric has no `influence` that gives its figure")
        if ranks.rivals is None:
            return replace(reading, untested="the ranks do not say whose candidates stood ahead")
        parts.append((ranks, part))
    if not parts:
        return reading
    ranks, part = parts[0]
    return replace(reading, sums=pull_sums(parts), bounds=part.bounds, rolling=ranks.forecast)


def over_seeds(estimates: Sequence[Estimate]) -> Estimate:
    """One estimate of those of each seed. They met the same pairs, so their pulls are averaged."""
    first = estimates[0]
    if len(estimates) == 1:
        return first
    if any(each.values.keys() != first.values.keys() for each in estimates):
        raise Skip("on some split it has a figure for some seeds only")
    by_seed = np.vstack([each.seed_rows() for each in estimates])
    # Unlike NumPy's, this mean of equal numbers is that very number.
    values = dict(zip(first.values, map(statistics.mean, by_seed.T.tolist()), strict=True))
    if untested := next((each.untested for each in estimates if each.untested), ""):
        return Estimate(values, untested=untested, by_seed=by_seed)
    pulls = mean_pulls([each.pulls for each in estimates if each.pulls])
    return replace(first, values=values, pulls=pulls, by_seed=by_seed)
