"""Confidence intervals and paired tests: over splits, or over diseases where there is one split."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mdbench.core.arrays import Floats, Ints, derive_seed
from mdbench.core.metric import Metric
from mdbench.core.ranks import Ranks
from mdbench.errors import Skip

RESAMPLES = 2000
# For a metric without a linear form, which is measured again on every resample.
MEASURED_RESAMPLES = 400
MIN_DISEASES = 5


class Inference(NamedTuple):
    """A 95% interval, the two-sided p-value of "it is zero", and how both were found."""

    low: float = math.nan
    high: float = math.nan
    p: float = math.nan
    method: str = ""


@dataclass(frozen=True, eq=False)
class Estimate:
    """The figures of one metric for one pairing."""

    values: Mapping[str, float]
    """By split."""
    overlap: float = 0.0
    """Held-out pairs per training pair."""
    resampled: Floats | None = None
    """A single figure under each resample of the diseases."""

    @property
    def mean(self) -> float:
        return float(np.mean(list(self.values.values())))

    @property
    def std(self) -> float:
        several = len(self.values) > 1
        return float(np.std(list(self.values.values()), ddof=1)) if several else math.nan

    def minus(self, other: "Estimate") -> "Estimate":
        """The paired differences. Every model meets the same splits and the same resamples."""
        shared = [split for split in self.values if split in other.values]
        values = {split: self.values[split] - other.values[split] for split in shared}
        if self.resampled is None or other.resampled is None:
            return Estimate(values, self.overlap)
        return Estimate(values, self.overlap, self.resampled - other.resampled)

    def inference(self) -> Inference:
        if len(self.values) > 1:
            return self._corrected_t()
        return Inference() if self.resampled is None else _percentiles(self.resampled)

    def _corrected_t(self) -> Inference:
        """Nadeau and Bengio's test: splits share training pairs, so 1/n becomes 1/n + overlap."""
        from scipy.special import stdtr, stdtrit

        count, mean = len(self.values), self.mean
        error = self.std * math.sqrt(1 / count + self.overlap)
        reach = error * float(stdtrit(count - 1, 0.975))
        p = 2 * float(stdtr(count - 1, -abs(mean) / error)) if error else float(mean == 0)
        return Inference(mean - reach, mean + reach, p, "corrected-t")


def _percentiles(resampled: Floats) -> Inference:
    figures = resampled[np.isfinite(resampled)]
    if not len(figures):
        return Inference()
    low, high = np.quantile(figures, [0.025, 0.975])
    tail = min(int((figures <= 0).sum()), int((figures >= 0).sum()))
    p = min(1.0, 2 * (tail + 1) / (len(figures) + 1))
    return Inference(float(low), float(high), p, "bootstrap")


def overlap(splits: Mapping[str, Ranks]) -> float:
    ranks = next(iter(splits.values()))
    held_out = sum(len(split.score) for split in splits.values()) / len(splits)
    # Pairs from an outside test set are not among the known ones, and may outnumber them.
    return held_out / max(ranks.known_pairs - held_out, 1 if ranks.pair_level else held_out)


def bootstrap(metric: Metric, ranks: Ranks, seed: int) -> Floats | None:
    """`metric` under resamples of the diseases, or None if there are too few to resample."""
    form = metric.linear_form(ranks)
    if form is None:
        return _measured_again(metric, ranks, seed)
    lists, credit = form
    diseases, member = np.unique(lists.disease, return_inverse=True)
    if len(diseases) < MIN_DISEASES:
        return None
    draws = _draws(len(diseases), seed)
    # einsum, unlike BLAS, adds in the same order whatever the number of threads.
    earned = np.einsum("rd,d->r", draws, np.bincount(member, credit * lists.weight))
    possible = np.einsum("rd,d->r", draws, np.bincount(member, lists.weight))
    return np.asarray(earned / possible)


def _measured_again(metric: Metric, ranks: Ranks, seed: int) -> Floats | None:
    diseases, sizes = np.unique(ranks.disease, return_counts=True)
    if len(diseases) < MIN_DISEASES:
        return None
    pairs_of = np.split(np.argsort(ranks.disease, kind="stable"), np.cumsum(sizes)[:-1])
    numbers = np.arange(len(diseases))

    def measure(times_drawn: Ints) -> float:
        drawn = np.repeat(numbers, times_drawn)
        resample = ranks.take(np.concatenate([pairs_of[disease] for disease in drawn]))
        try:
            # A disease drawn twice counts as two diseases.
            return metric.measure(replace(resample, disease=np.repeat(numbers, sizes[drawn])))
        except Skip:
            return math.nan

    return np.array([measure(row) for row in _draws(len(diseases), seed)[:MEASURED_RESAMPLES]])


@lru_cache(maxsize=8)
def _draws(diseases: int, seed: int) -> Ints:
    """How often each resample draws each disease."""
    rng = np.random.default_rng(derive_seed(seed, "bootstrap"))
    drawn = rng.integers(diseases, size=(RESAMPLES, diseases))
    return np.stack([np.bincount(row, minlength=diseases).astype(np.int16) for row in drawn])


def holm(p_values: Floats) -> Floats:
    """Holm's step-down adjustment of one family of tests."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
