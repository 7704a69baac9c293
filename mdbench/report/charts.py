"""A line chart as data. The page's script and the saved figures both draw from it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mdbench.drawing import Style
from mdbench.drawing.table import marked

FIGURES = "paper/figures"
Points = Sequence[tuple[float, float]]


class Line(NamedTuple):
    label: str
    """That of its entry in the legend. Several lines may share one."""
    points: Points
    ranges: Sequence[tuple[float, float]] = ()
    """The ends of an error bar for each point."""
    dots: Points = ()
    """Points to single out."""


@dataclass(frozen=True)
class Chart:
    name: str
    """Its part of a file's name."""
    title: str
    x_label: str
    y_label: str
    lines: Sequence[Line]
    markers: bool = False
    x_ticks: Mapping[float, str] = field(default_factory=dict)
    """If empty, round numbers are chosen."""
    from_zero: bool = False
    least_range: float = 0
    """A narrower y axis would magnify noise."""
    metric: str = ""
    """The figure that the legend gives beside each name."""


class LegendEntry(NamedTuple):
    """One name in a legend."""

    label: str
    style: Style
    marks: Sequence[str] = ()
    figures: Mapping[str, float] = {}
    """By metric."""
    picked: bool = True
    """Whether the page shows it at first."""

    @property
    def marked_label(self) -> str:
        return marked(self.label, self.marks)

    def figure_text(self, metric: str) -> str:
        return f"{self.figures[metric]:.4f}" if metric in self.figures else ""


@dataclass(frozen=True)
class Plots:
    """Charts that share a legend."""

    charts: Sequence[Chart]
    legend: Sequence[LegendEntry]
    stems: Sequence[str]
    """For each chart, the path of the figure that holds it, less its suffix."""
    metric: str = ""
    """The figure that a legend of all the charts gives beside each name."""


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: Mapping[float, str]

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


def round_scale(low: float, high: float, *, whole: bool = False) -> Scale:
    """A scale from one round number to another, which takes in `low` and `high`."""
    if math.isclose(low, high, rel_tol=1e-4, abs_tol=1e-12):
        reach = abs(low) / 10 or 1
        low, high = low - reach, high + reach
    least = max((high - low) / 6, int(whole))
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    ticks = [index * step for index in range(first, last + 1)]
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    texts = [f"{tick:z.{decimals}f}" for tick in ticks]
    if max(map(len, texts)) > 6:
        texts = [f"{tick:z.3g}".replace("e+0", "e").replace("e-0", "e-") for tick in ticks]
    return Scale(ticks[0], ticks[-1], dict(zip(ticks, texts, strict=True)))


def thinned(points: Points, tolerance: float = 0.0015) -> Points:
    """`points` less those that lie within `tolerance` of the line through the others.

    This is Ramer, Douglas and Peucker's method. The default is a third of a pixel of a PNG.
    """
    if len(points) < 3:
        return points
    (x0, y0), (x1, y1) = points[0], points[-1]
    areas = [abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) for x, y in points]
    if max(areas) <= tolerance * math.dist(points[0], points[-1]):
        return [points[0], points[-1]]
    far = areas.index(max(areas))
    return [*thinned(points[: far + 1], tolerance)[:-1], *thinned(points[far:], tolerance)]
