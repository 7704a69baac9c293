"""Survival of the patients above and below a miRNA's median expression."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mdbench import Floats, Mask

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Group:
    """The follow-up times of some patients, and whether each ended in the event."""

    times: Floats
    events: Mask

    def censored(self) -> Any:
        from scipy.stats import CensoredData

        return CensoredData.right_censored(self.times, ~self.events)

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


def paint_curve(axes: Axes, group: Group, label: str, colour: str, dashed: bool) -> None:
    times, surviving = group.curve()
    # Times at which the curve stays level would only add to the file.
    steps = np.r_[True, np.diff(surviving) != 0]
    steps[-1] = True
    axes.step(
        times[steps],
        surviving[steps],
        where="post",
        color=colour,
        linestyle="--" if dashed else "-",
        label=f"{label}: {len(group.times)} patients, {group.events.sum()} events",
    )
