"""A parameter grid: heat maps, or a line if only one parameter varies."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from mdbench.core.arrays import Floats
from mdbench.drawing import Style, wrap
from mdbench.report.charts import FIGURES
from mdbench.report.comparison import Comparison
from mdbench.report.figures import canvas
from mdbench.report.figures.sweeps import draw_sweep
from mdbench.report.marks import Row
from mdbench.report.printed_settings import settings_text, value_text
from mdbench.results.from_manifest import varying

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_METRICS = 2
_CELL = (0.62, 0.3)
_MOST_COLUMNS = 10
_MOST_ROWS = 60
_LABEL_CHARACTERS = 40


def draw_grid(
    comparison: Comparison, points: list[Row], styles: Mapping[str, Style]
) -> dict[str, bytes]:
    """A map for each of the first metrics. A grid with too many rows is left to its table."""
    settings = _tied({row.model: json.loads(row.point) for row in points})
    names = list(dict.fromkeys(name for point in settings.values() for name in point))
    values = {name: {value_text(point.get(name)) for point in settings.values()} for name in names}
    if len(swept := [name for name in names if len(values[name]) > 1]) == 1:
        along = {model: point.get(swept[0]) for model, point in settings.items()}
        return draw_sweep(comparison, swept[0], along, styles)
    # The columns are the last parameter that fits there. The rows combine the others.
    fitting = [
        name
        for name in names
        if len(names) > 1
        and len(values[name]) <= _MOST_COLUMNS
        and max(map(len, values[name])) < 17
    ]
    across = fitting[-1] if fitting else ""
    places = {
        model: (
            settings_text({name: value for name, value in point.items() if name != across}),
            value_text(point.get(across)) if across else "",
        )
        for model, point in settings.items()
    }
    rows, columns = (list(dict.fromkeys(side)) for side in zip(*places.values(), strict=True))
    if len(rows) > _MOST_ROWS:
        return {}
    maps = {m: np.full((len(rows), len(columns)), np.nan) for m in comparison.metrics[:_METRICS]}
    for point in points:
        row, column = places[point.model]
        if point.metric in maps:
            maps[point.metric][rows.index(row), columns.index(column)] = point.mean
    labels = [wrap(row, _LABEL_CHARACTERS) for row in rows]
    margin = 0.3 + canvas.CHARACTER * max(len(line) for text in labels for line in text.split("\n"))
    size = max(_CELL[0] * len(columns), 1.2), _CELL[1] * len(rows)
    width, caption = margin + len(maps) * (size[0] + 0.25), canvas.caption_of(comparison)

    def paint(figure: Figure) -> None:
        for index, (metric, means) in enumerate(maps.items()):
            left = margin + index * (size[0] + 0.25)
            axes = canvas.add_axes(figure, left, caption.top + 0.25, *size)
            _paint_map(axes, means)
            axes.set_title(wrap(metric, 16, lines=1), y=1)
            axes.set_xticks(np.arange(len(columns)) + 0.5, [wrap(text, 8) for text in columns])
            axes.set_yticks(np.arange(len(rows)) + 0.5, [""] * len(rows) if index else labels)
            axes.set_xlabel(wrap(across, int(size[0] / canvas.CHARACTER), lines=1))

    height = caption.top + size[1] + (0.85 if across else 0.4)
    about = "Means on the test folds."
    return caption.saved(f"{FIGURES}/{comparison.stem}", about, paint, (width, height))


def _tied(points: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """`points` with the parameters that move together as one, named "a = b"."""
    joined = {name: " = ".join(names) for names in varying([*points.values()]) for name in names}
    return {
        model: {joined.get(name, name): value for name, value in point.items()}
        for model, point in points.items()
    }


def _paint_map(axes: Axes, means: Floats) -> None:
    low, high = np.nanmin(means), np.nanmax(means)
    shades = (means - low) / (high - low or 1)
    axes.pcolormesh(shades, cmap="cividis", vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    for (row, column), mean in np.ndenumerate(means):
        if not math.isnan(mean):
            colour = "black" if shades[row, column] > 0.55 else "white"
            place = column + 0.5, row + 0.5
            axes.text(*place, f"{mean:.4f}", ha="center", va="center", size=7, color=colour)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.set_frame_on(False)
