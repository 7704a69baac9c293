"""The figures of one comparison: its forest plot, and its curves apart and together."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from mdbench.drawing import COLOURS, wrap
from mdbench.report.answer import FOREST_KEY, Forest
from mdbench.report.charts import FIGURES, Plots, round_scale
from mdbench.report.comparison import Comparison
from mdbench.report.figures import canvas
from mdbench.report.figures.canvas import caption_of, stroke, write
from mdbench.report.figures.lines import Legend, draw_column, paint_chart
from mdbench.report.marks import meaning, signs_for

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PANEL = (2.25, 2.1)
_LONGEST_LABEL = 20


def draw_forest(comparison: Comparison, forest: Forest) -> dict[str, bytes]:
    caption, scale = caption_of(comparison), round_scale(*forest.span)
    signs = signs_for(mark for row in forest.rows for mark in row.marks)
    labels = [
        wrap(row.model, _LONGEST_LABEL, lines=1) + "".join(signs[mark] for mark in row.marks)
        for row in forest.rows
    ]
    left, right = 0.2 + canvas.CAPITAL * max(map(len, labels)), canvas.COLUMN - 0.22
    bottom = caption.top + canvas.LINE * (len(labels) + 0.5)

    def across(gap: float) -> float:
        return left + scale.share(gap) * (right - left)

    def paint(figure: Figure) -> None:
        stroke(figure, [(across(0), caption.top), (across(0), bottom)], color="#777777", lw=0.6)
        stroke(figure, [(left, bottom), (right, bottom)], color="black", lw=0.6)
        step = 1 + (len(scale.ticks) > 5)
        zero = min(range(len(scale.ticks)), key=lambda index: abs([*scale.ticks][index]))
        for tick, text in [*scale.ticks.items()][zero % step :: step]:
            stroke(figure, [(across(tick), bottom + y) for y in (0, 0.04)], color="black", lw=0.6)
            write(figure, (across(tick), bottom + 0.16), text, ha="center")
        write(figure, (right, bottom + 0.33), wrap(forest.label, 44, lines=1), 8, ha="right")
        for index, (row, label) in enumerate(zip(forest.rows, labels, strict=True)):
            y = caption.top + canvas.LINE * (index + 0.5)
            write(figure, (left - 0.08, y + 0.035), label, ha="right")
            stroke(figure, [(across(row.low), y), (across(row.high), y)], color=COLOURS[0], lw=1)
            fill = COLOURS[0] if row.is_significant else "white"
            dot = {"marker": "o", "mfc": fill, "markeredgewidth": 0.8}
            stroke(figure, [(across(row.gap), y)], color=COLOURS[0], **dot)

    key = (f"{sign} {meaning(mark)}." for mark, sign in signs.items())
    about = " ".join([f"Each method's {forest.label}.", FOREST_KEY, *key])
    stem = f"{FIGURES}/{comparison.stem}_forest"
    return caption.saved(stem, about, paint, (canvas.COLUMN, bottom + 0.42))


def draw_apart(comparison: Comparison, plots: Plots) -> dict[str, bytes]:
    """A figure for each of the stems of `plots`."""
    files: dict[str, bytes] = {}
    for stem in dict.fromkeys(plots.stems):
        charts = [c for c, own in zip(plots.charts, plots.stems, strict=True) if own == stem]
        files |= draw_column(stem, caption_of(comparison), charts, plots.legend)
    return files


def draw_together(comparison: Comparison, plots: Plots) -> dict[str, bytes]:
    caption, left = caption_of(comparison), 2 * _PANEL[0]
    legend = Legend(plots.legend, plots.metric, canvas.PAGE - left - 0.05, columns=1)
    body = max(_PANEL[1] * math.ceil(len(plots.charts) / 2), legend.height + 0.2)
    lettered = dict(zip(("(a)", "(b)", "(c)", "(d)"), plots.charts, strict=False))

    def paint(figure: Figure) -> None:
        for index, (letter, chart) in enumerate(lettered.items()):
            row, column = divmod(index, 2)
            corner = column * _PANEL[0], caption.top + row * _PANEL[1]
            paint_chart(figure, corner, _PANEL, replace(chart, title=letter), plots.legend)
        legend.paint(figure, (left, caption.top + 0.1))

    about = " ".join(f"{letter} {chart.title}." for letter, chart in lettered.items())
    stem = f"{FIGURES}/{comparison.stem}"
    return caption.saved(
        stem, f"Means over splits. {about}", paint, (canvas.PAGE, caption.top + body)
    )
