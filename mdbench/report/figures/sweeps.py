"""A grid over one parameter, as a line with error bars."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mdbench.drawing import COLOURS, Style
from mdbench.report.charts import FIGURES, Chart, LegendEntry, Line
from mdbench.report.comparison import Comparison
from mdbench.report.figures import canvas
from mdbench.report.figures.lines import VECTOR, draw_column
from mdbench.report.marks import Row
from mdbench.report.sweep_axis import sweep_axis

_METRICS = 2


def draw_sweep(
    comparison: Comparison, parameter: str, values: Mapping[str, Any], styles: Mapping[str, Style]
) -> dict[str, bytes]:
    """`values` has each point's value of `parameter`. The floors are level lines."""
    at, ticks, scale = sweep_axis(values)
    places = list(at.values())
    charts = []
    for metric in comparison.metrics[:_METRICS]:
        rows = {
            x: row for model, x in at.items() if (row := comparison.figures.get((model, metric)))
        }
        ranges, meaning = _error_bars(list(rows.values()))
        lines = [Line(comparison.grid, [(x, row.mean) for x, row in rows.items()], ranges)]
        lines += [
            Line(floor.model, [(min(places), floor.mean), (max(places), floor.mean)])
            for floor in comparison.floors_beside(metric)
            if floor.model != comparison.grid
        ]
        x_label = parameter + scale
        charts.append(Chart(metric, meaning, x_label, metric, lines, markers=True, x_ticks=ticks))
    own = dict.fromkeys(mark for model in at for mark in comparison.marks.of(model))
    floors = dict.fromkeys(line.label for chart in charts for line in chart.lines[1:])
    legend = [LegendEntry(comparison.grid, Style(COLOURS[0], (), "o"), list(own))]
    legend += [LegendEntry(label, replace(styles[label], marker="")) for label in floors]
    stem, formats = f"{FIGURES}/{comparison.stem}", (*VECTOR, "png")
    return draw_column(stem, canvas.caption_of(comparison), charts, legend, formats)


def _error_bars(rows: Sequence[Row]) -> tuple[list[tuple[float, float]], str]:
    if not any(math.isnan(row.ci_low) for row in rows):
        return [(row.ci_low, row.ci_high) for row in rows], "Mean and 95% interval"
    if not any(math.isnan(row.std) for row in rows):
        return [(row.mean - row.std, row.mean + row.std) for row in rows], "Mean and SD"
    return [], "One figure each"
