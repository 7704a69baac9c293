"""The figure of a comparison: ROC, precision and recall, hits at k, and degree bands."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from mdbench.drawing import Style, draw, wrap
from mdbench.report.comparison import Comparison
from mdbench.report.figures import canvas, comparison_stem
from mdbench.report.marks import Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_WIDTH = 8.0
_PANEL = (2.75, 2.4)
_LEGEND_CHARACTERS = 18
_LEGEND_GAP = 0.04
_LEAST_RANGE = 0.1

Points = list[tuple[float, float]]


@dataclass(frozen=True)
class _Panel:
    title: str
    x_label: str
    y_label: str
    curved: bool = True
    """A curve over 0 to 1, as against a few points with markers."""
    categories: Sequence[str] = ()
    """The names of the places 0, 1, 2... on the x axis."""
    lines: dict[str, Points] = field(default_factory=dict)


def draw_comparison(
    comparison: Comparison,
    styles: Mapping[str, Style],
    curves: list[Row],
    hits: list[Row],
    bands: list[Row],
) -> dict[str, bytes]:
    panels = [panel for panel in _panels(comparison, curves, hits, bands) if panel.lines]
    heading = canvas.Heading.of(comparison.title, comparison.marks, _WIDTH)
    labels = {
        model: canvas.method_label(model, comparison.marks, _LEGEND_CHARACTERS)
        for model in comparison.models
    }
    body = max(_PANEL[1] * math.ceil(len(panels) / 2), 0.5 + sum(map(_height, labels.values())))

    def paint(figure: Figure) -> None:
        heading.paint(figure)
        for index, panel in enumerate(panels):
            row, column = divmod(index, 2)
            left, top = 0.52 + column * _PANEL[0], heading.height + 0.26 + row * _PANEL[1]
            axes = canvas.add_axes(figure, left, top, _PANEL[0] - 0.62, _PANEL[1] - 0.7)
            axes.set_title(f"{'abcd'[index]}   {panel.title}", loc="left", y=1)
            _paint_panel(axes, panel, [m for m in labels if m in panel.lines], styles)
        _paint_legend(figure, heading.height + 0.12, comparison, labels, styles)

    return draw(comparison_stem(comparison), paint, (_WIDTH, heading.height + body), layout=False)


def _panels(
    comparison: Comparison, curves: list[Row], hits: list[Row], bands: list[Row]
) -> list[_Panel]:
    roc = _Panel("ROC", "False positive rate", "True positive rate")
    # The curve drawn is the one whose area the suite reports first.
    weighted = next((m for m in comparison.metrics if m in ("ap", "ap-all")), "ap") == "ap-all"
    scale = "Precision, ap-all scale" if weighted else "Precision"
    precision = _Panel("Precision and recall", "Recall", scale)
    wanted = {"roc": roc, "pr-all" if weighted else "pr": precision}
    for row in curves:
        if (panel := wanted.get(row.curve)) and not math.isnan(row.y):
            panel.lines.setdefault(row.model, []).append((row.x, row.y))

    top = _Panel("Hits in a disease's top k", "k", "Mean hits", curved=False)
    for row in hits:
        top.lines.setdefault(row.model, []).append((row.k, row.hits))
    return [roc, precision, top, *islice(_band_panels(bands), 1)]


def _band_panels(bands: list[Row]) -> Iterator[_Panel]:
    """A panel for each side that spans two bands or more. New diseases all fall in one."""
    for side, noun in (("disease", "disease"), ("mirna", "miRNA")):
        own = [row for row in bands if row.side == side and not math.isnan(row.local_auc)]
        names = list(dict.fromkeys(row.band for row in own))
        labels = f"Training pairs of the {noun}", f"AUC within the {noun}"
        panel = _Panel("Degree bands", *labels, curved=False, categories=names)
        for row in own:
            panel.lines.setdefault(row.model, []).append((names.index(row.band), row.local_auc))
        if len(names) > 1:
            yield panel


def _paint_panel(axes: Axes, panel: _Panel, models: list[str], styles: Mapping[str, Style]) -> None:
    for model in reversed(models):  # The best is drawn last, on top.
        style = styles[model]
        points = thinned(panel.lines[model]) if panel.curved else panel.lines[model]
        marker = "" if panel.curved else style.marker
        x, y = zip(*points, strict=True)
        axes.plot(x, y, color=style.colour, dashes=style.dashes, marker=marker, markeredgewidth=0)
    if panel.categories:
        axes.set_xticks(range(len(panel.categories)), panel.categories)
        axes.set_xlim(-0.3, len(panel.categories) - 0.7)
    else:
        axes.set_xlim(-0.01, 1 if panel.curved else None)
        axes.set_ylim(bottom=0)
    # A narrower range would magnify noise, and its longer ticks would run into the axis label.
    low, high = axes.get_ylim()
    if high - low < _LEAST_RANGE:
        low = max(0, high - _LEAST_RANGE)
        axes.set_ylim(low, low + _LEAST_RANGE)
    axes.locator_params("y", nbins=6, steps=[1, 2, 5, 10])
    axes.ticklabel_format(axis="y", style="plain", useOffset=False)
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
    # Labels at fixed places spare matplotlib from measuring every tick.
    axes.xaxis.set_label_coords(0.5, -0.14)
    axes.yaxis.set_label_coords(-0.175, 0.5)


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
    return thinned(points[: far + 1], tolerance)[:-1] + thinned(points[far:], tolerance)


def _height(label: str) -> float:
    return canvas.LINE * len(label.splitlines()) + _LEGEND_GAP


def _paint_legend(
    figure: Figure,
    top: float,
    comparison: Comparison,
    labels: Mapping[str, str],
    styles: Mapping[str, Style],
) -> None:
    """The methods, best first, each with its headline figure."""
    from matplotlib.lines import Line2D

    def write(left: float, text: str) -> None:
        for index, line in enumerate(text.splitlines()):
            place = canvas.at(figure, left, top + 0.1 + index * canvas.LINE)
            figure.text(*place, line, size=canvas.SMALL)

    left, headline = 2 * _PANEL[0] + 0.1, comparison.metrics[0]
    write(left + 0.47, wrap(headline, 26, lines=1))
    top += _height("metric")
    for model, label in labels.items():
        style = styles[model]
        sample = [canvas.at(figure, left + step, top + 0.07) for step in (0, 0.2, 0.4)]
        line = Line2D(*zip(*sample, strict=True), color=style.colour, marker=style.marker)
        line.set(dashes=style.dashes, markevery=[1], markeredgewidth=0)
        figure.add_artist(line)
        write(left + 0.92, label)
        if row := comparison.figures.get((model, headline)):
            write(left + 0.47, f"{row.mean:.4f}")
        top += _height(label)
