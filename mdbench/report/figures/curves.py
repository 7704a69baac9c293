"""The figures of a comparison's curves: each alone, and all as the panels of one."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from mdbench.drawing import draw
from mdbench.report.charts import Plots
from mdbench.report.comparison import Comparison
from mdbench.report.figures.canvas import Heading
from mdbench.report.figures.lines import Legend, draw_column, paint_chart
from mdbench.report.paths import comparison_stem

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDTH = 7.2
"""Two columns of a journal: 183 mm."""
_PANEL = (2.65, 2.35)


def draw_apart(comparison: Comparison, plots: Plots) -> dict[str, bytes]:
    """A figure for each of the stems of `plots`."""
    files: dict[str, bytes] = {}
    for stem in dict.fromkeys(plots.stems):
        charts = [c for c, own in zip(plots.charts, plots.stems, strict=True) if own == stem]
        files |= draw_column(stem, comparison.title, comparison.marks, charts, plots.legend)
    return files


def draw_together(comparison: Comparison, plots: Plots) -> dict[str, bytes]:
    heading = Heading.of(comparison.title, comparison.marks, _WIDTH)
    left = 2 * _PANEL[0]
    legend = Legend(plots.legend, comparison.metrics[0], _WIDTH - left - 0.05, columns=1)
    body = max(_PANEL[1] * math.ceil(len(plots.charts) / 2), legend.height + 0.2)

    def paint(figure: Figure) -> None:
        heading.paint(figure)
        for index, chart in enumerate(plots.charts):
            row, column = divmod(index, 2)
            corner = column * _PANEL[0], heading.height + row * _PANEL[1]
            lettered = replace(chart, title=f"({'abcd'[index]}) {chart.title}")
            paint_chart(figure, corner, _PANEL, lettered, plots.legend)
        legend.paint(figure, (left, heading.height + 0.1))

    return draw(comparison_stem(comparison), paint, (_WIDTH, heading.height + body), layout=False)
