"""From a metric's readings of splits, a few at a time, to one estimate."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mdbench.core.metric import Metric
from mdbench.core.ranks import Ranks
from mdbench.errors import MdbenchError, Skip
from mdbench.results.influence import Cells, Shares, mean_influences, split_influences
from mdbench.results.uncertainty import Estimate

_SEEDED_SCORES = (
    "one fit cannot show the luck of its seed (set `seeds`, use more splits, or declare the model "
    "`deterministic`)"
)
_SEEDED_THRESHOLD = "one fit cannot show the luck of its validation threshold (set `seeds`)"


@dataclass(frozen=True, eq=False)
class Reading:
    """What a metric makes of some splits under one seed."""

    values: Mapping[str, float] = field(default_factory=dict)
    """The figures of the splits for which it has a meaning."""
    skipped: str = ""
    """Why it has none for the last of the others."""
    sums: Cells | None = None
    untested: str = ""
    """Why there can be no interval and no test."""
    bounds: tuple[float, float] | None = None
    pooled: bool = False
    validated: bool = False
    """Whether validation pairs chose a threshold for it."""

    def __add__(self, later: Reading) -> Reading:
        sums = self.sums or later.sums
        if self.sums and later.sums:
            sums = self.sums.plus(later.sums)
        return replace(
            self if self.values else later,
            values={**self.values, **later.values},
            skipped=later.skipped or self.skipped,
            sums=sums,
            untested=self.untested or later.untested,
        )


def figures_of(metric: Metric, splits: Mapping[str, Ranks]) -> Reading:
    """A reading of the figures alone."""
    values, skipped, validated = {}, "", False
    for name, ranks in splits.items():
        if metric.threshold_rule is not None:
            # If one split has no calls, this skips the whole metric: averaging only the others
            # would be selective.
            validated |= ranks.calls_at(metric.threshold_rule).validated
        try:
            values[name] = float(metric.measure(ranks))
        except Skip as skip:
            skipped = str(skip)
    if not all(map(math.isfinite, values.values())):
        raise MdbenchError("it returned NaN or infinity. Raise Skip where it has no meaning.")
    return Reading(values, skipped, validated=validated)


def reading_of(metric: Metric, splits: Mapping[str, Ranks]) -> Reading:
    """The figures, with what an interval needs."""
    reading = figures_of(metric, splits)
    if metric.threshold_rule == "test":
        return replace(reading, untested="its threshold was chosen on the test labels")
    for name, value in reading.values.items():
        ranks = splits[name]
        part = metric.influence(ranks)
        # A subclass may have changed `measure`, and left the `influence` that it inherits.
        if part is None or not math.isclose(part.lists.mean(part.credit), value, abs_tol=1e-9):
            return replace(reading, untested="the metric has no `influence` that gives its figure")
        if not np.isfinite(part.slope + part.lift).all():
            raise MdbenchError("its `influence` holds NaN or infinity.")
        reading += Reading(sums=split_influences(ranks, part))
        reading = replace(reading, bounds=part.bounds, pooled=ranks.pooled)
    return reading


def estimate_of(seeds: Sequence[Reading], deterministic: bool) -> Estimate:
    """`seeds` has a reading of all splits for each seed."""
    first = seeds[0]
    if not first.values:
        raise Skip(first.skipped or "the protocol made no split")
    if any(each.values.keys() != first.values.keys() for each in seeds):
        raise Skip("on some split it has a figure for some seeds only")
    by_seed = np.array([list(each.values.values()) for each in seeds])
    # Unlike NumPy's, this mean of equal numbers is that very number.
    values = dict(zip(first.values, map(statistics.mean, by_seed.T.tolist()), strict=True))
    estimate = Estimate(
        values, by_seed, next((each.untested for each in seeds if each.untested), "")
    )
    if estimate.untested:
        return estimate
    found = [mean_influences(each.sums, len(values), estimate.mean) for each in seeds if each.sums]
    if len({shares.pairs_digest for _, shares in found}) > 1:
        return replace(estimate, untested="its seeds were measured on different pairs")
    if not found:
        return estimate
    (own, shares), *others = found
    if untested := _why_untested(seeds, shares, deterministic):
        return replace(estimate, untested=untested)
    # The mean over seeds, written so that seeds which agree change no digit.
    mean = own
    for influences, _ in others:
        mean = mean.plus(influences.minus(own).times(1 / len(seeds)))
    return replace(estimate, influences=mean, shares=shares, bounds=first.bounds)


def _why_untested(seeds: Sequence[Reading], shares: Shares, deterministic: bool) -> str:
    first = seeds[0]
    if shares.fewest_clusters == 1:
        return "all held-out pairs have the same miRNA or the same disease"
    if len(seeds) == len(first.values) == 1 and not first.pooled:
        if first.validated:
            return _SEEDED_THRESHOLD
        if not deterministic:
            return _SEEDED_SCORES
    return ""
