"""A grid over one parameter, as a line with error bars."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mdbench.drawing import COLOURS, Style, wrap
from mdbench.report.charts import FIGURES, Chart, LegendEntry, Line
from mdbench.report.comparison import Comparison
from mdbench.report.figures import canvas
from mdbench.report.figures.lines import VECTOR, draw_column
from mdbench.report.marks import Row
from mdbench.report.printed_settings import value_text

_METRICS = 2
_LOG_RATIO = 50
_AXIS_CHARACTERS = int(2.0 / canvas.CHARACTER)
_LONGEST_TICK = 9


def draw_sweep(
    comparison: Comparison, parameter: str, values: Mapping[str, Any], styles: Mapping[str, Style]
) -> dict[str, bytes]:
    """`values` has each point's value of `parameter`. The floors are level lines."""
    places, scale = _places(list(values.values()))
    at = dict(sorted(zip(values, places, strict=True), key=lambda item: item[1]))
    ticks = _spaced(
        {x: wrap(value_text(values[model]), _LONGEST_TICK, 1) for model, x in at.items()}
    )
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


def _places(values: Sequence[Any]) -> tuple[list[float], str]:
    """Where each value stands on the axis, and what the axis's label must add."""
    if all(type(value) in (int, float) and math.isfinite(value) for value in values):
        least = min((value for value in values if value > 0), default=math.inf)
        if max(values) < _LOG_RATIO * least:
            return list(values), ""
        if min(values) > 0:
            return [math.log10(value) for value in values], " (log scale)"
        return [sorted(values).index(value) for value in values], " (not to scale)"
    return list(range(len(values))), ""


def _spaced(ticks: Mapping[float, str]) -> dict[float, str]:
    """Sorted `ticks`, with no text where it would run into the text before it."""
    character = (max(ticks) - min(ticks)) / _AXIS_CHARACTERS
    spaced, free = {}, -math.inf
    for x, text in ticks.items():
        reach = (len(text) + 1) * character / 2
        spaced[x] = text if x - reach >= free else ""
        if spaced[x]:
            free = x + reach
    return spaced


def _error_bars(rows: Sequence[Row]) -> tuple[list[tuple[float, float]], str]:
    if not any(math.isnan(row.ci_low) for row in rows):
        return [(row.ci_low, row.ci_high) for row in rows], "Mean and 95% interval"
    if not any(math.isnan(row.std) for row in rows):
        return [(row.mean - row.std, row.mean + row.std) for row in rows], "Mean and SD"
    return [], "One figure each"
