"""Survival of the patients above and below a miRNA's median expression."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mdbench import Floats, Ints, Mask

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WIDEST = 30
"""The largest logarithm of a hazard ratio that is looked for."""


@dataclass(frozen=True, eq=False)
class Group:
    """The follow-up times of some patients, and whether each ended in the event."""

    times: Floats
    events: Mask

    def censored(self) -> Any:
        from scipy.stats import CensoredData

        return CensoredData.right_censored(self.times, ~self.events)

    def at_risk(self, times: Floats) -> Ints:
        return len(self.times) - np.sort(self.times).searchsorted(times)

    def events_at(self, times: Floats) -> Ints:
        own = np.sort(self.times[self.events])
        return own.searchsorted(times, "right") - own.searchsorted(times)

    def curve(self) -> tuple[Floats, Floats]:
        """The Kaplan-Meier estimate, from time 0, at each time that somebody left."""
        from scipy.stats import ecdf

        estimate = ecdf(self.censored()).sf
        return np.r_[0.0, estimate.quantiles], np.r_[1.0, estimate.probabilities]


def median_split(expression: Floats, patients: Group) -> tuple[Group, Group]:
    """The patients above the median, and those at or below it. Unmeasured ones are in neither."""
    measured = expression[~np.isnan(expression)]
    median = np.median(measured) if measured.size else np.nan
    high, low = (
        Group(patients.times[chosen], patients.events[chosen])
        for chosen in (expression > median, expression <= median)
    )
    return high, low


def log_rank(high: Group, low: Group) -> tuple[float, float]:
    """z, which is positive if `high` fares worse, and the two-sided p. NaN if nothing compares."""
    from scipy.stats import logrank

    if not (high.times.size and low.times.size and (high.events.any() or low.events.any())):
        return np.nan, np.nan
    with np.errstate(invalid="ignore", divide="ignore"):
        result = logrank(high.censored(), low.censored())
    return float(result.statistic), float(result.pvalue)


def hazard_ratio(high: Group, low: Group) -> tuple[float, float, float]:
    """That of `high` to `low` in Cox's model, with Wald's 95% interval.

    Tied events follow Efron's approximation. All are NaN where the likelihood has no maximum, as
    when one group has no event.
    """
    from scipy.optimize import brentq
    from scipy.special import expit, ndtri

    times, counts = np.unique(
        np.r_[high.times[high.events], low.times[low.events]], return_counts=True
    )
    # One entry for each event. Of d tied events, the k-th finds k/d of them gone from the risk set.
    when, tied = times.repeat(counts), counts.repeat(counts)
    gone = (np.arange(len(when)) - when.searchsorted(when)) / tied
    at_risk = [each.at_risk(when) - gone * each.events_at(when) for each in (high, low)]
    with np.errstate(divide="ignore"):
        log_odds = np.log(at_risk[0]) - np.log(at_risk[1])

    def score(log_ratio: float) -> float:
        return float(high.events.sum() - expit(log_odds + log_ratio).sum())

    if not (score(-_WIDEST) > 1e-6 and score(_WIDEST) < -1e-6):
        return np.nan, np.nan, np.nan
    best = brentq(score, -_WIDEST, _WIDEST)
    chance = expit(log_odds + best)
    reach = ndtri(0.975) / np.sqrt((chance * (1 - chance)).sum())
    return float(np.exp(best)), float(np.exp(best - reach)), float(np.exp(best + reach))


def paint_curve(axes: Axes, group: Group, colour: str, dashed: bool) -> None:
    times, surviving = group.curve()
    # Times at which the curve stays level would only add to the file.
    steps = np.r_[True, np.diff(surviving) != 0]
    steps[-1] = True
    style = "--" if dashed else "-"
    axes.step(times[steps], surviving[steps], where="post", color=colour, linestyle=style)
    censored = np.unique(group.times[~group.events])
    levels = surviving[times.searchsorted(censored, "right") - 1]
    axes.plot(censored, levels, "|", color=colour, markersize=4, markeredgewidth=0.4)
