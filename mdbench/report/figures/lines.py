"""Painting line charts and their legends.

They are strokes and text on a bare figure: matplotlib's axes would take three times as long.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from mdbench.drawing import Style, wrap
from mdbench.report.charts import Chart, LegendEntry, Scale, round_scale, thinned
from mdbench.report.figures import canvas
from mdbench.report.figures.canvas import Caption, Place, stroke, write
from mdbench.report.marks import signs_for

if TYPE_CHECKING:
    from matplotlib.figure import Figure

VECTOR = ("svg", "pdf")
_MARGINS = {"left": 0.6, "top": 0.26, "right": 0.17, "bottom": 0.44}
_TICK = 0.04
_BREAK = math.nan, math.nan
_GAP = 0.02
_MOST_IN_ONE_COLUMN = 5


def draw_column(
    stem: str,
    caption: Caption,
    charts: Sequence[Chart],
    entries: Sequence[LegendEntry],
    formats: Sequence[str] = VECTOR,
) -> dict[str, bytes]:
    """A figure as wide as a journal's column: `charts` one under the other, then the legend."""
    drawn = {line.label for chart in charts for line in chart.lines}
    entries = [entry for entry in entries if entry.label in drawn]
    columns = 1 if len(entries) <= _MOST_IN_ONE_COLUMN else 2
    legend = Legend(entries, charts[0].metric, canvas.COLUMN - 0.15, columns)
    size = canvas.COLUMN, 2.4 if len(charts) == 1 else 2.0
    top = caption.top - 0.15  # The charts have no titles to make room for.
    bottom = top + size[1] * len(charts)

    def paint(figure: Figure) -> None:
        for index, chart in enumerate(charts):
            paint_chart(figure, (0, top + index * size[1]), size, replace(chart, title=""), entries)
        legend.paint(figure, (0.1, bottom))

    whole = canvas.COLUMN, bottom + legend.height + 0.05
    about = " ".join(dict.fromkeys(f"{chart.title}." for chart in charts))
    return caption.saved(stem, about, paint, whole, formats)


def paint_chart(
    figure: Figure,
    corner: Place,
    size: tuple[float, float],
    chart: Chart,
    entries: Sequence[LegendEntry],
) -> None:
    left, top = corner[0] + _MARGINS["left"], corner[1] + _MARGINS["top"]
    right, bottom = (
        corner[0] + size[0] - _MARGINS["right"],
        corner[1] + size[1] - _MARGINS["bottom"],
    )
    across, up = _x_scale(chart), _y_scale(chart)

    def place(x: float, y: float) -> Place:
        return left + across.share(x) * (right - left), bottom - up.share(y) * (bottom - top)

    frame = [(left, top), (left, bottom), (right, bottom)]
    for tick, text in across.ticks.items():
        x = place(tick, 0)[0]
        frame += [_BREAK, (x, bottom), (x, bottom + _TICK)]
        write(figure, (x, bottom + 0.16), text, ha="center")
    for tick, text in up.ticks.items():
        y = place(0, tick)[1]
        frame += [_BREAK, (left, y), (left - _TICK, y)]
        write(figure, (left - 0.06, y + 0.035), text, ha="right")
    stroke(figure, frame, color="black", linewidth=0.6)
    room = int((size[0] - _MARGINS["left"]) / 0.068)
    write(figure, (left, top - 0.08), wrap(chart.title, room, lines=1), size=8)
    x_label = wrap(chart.x_label, room + 5, lines=1)
    write(figure, ((left + right) / 2, bottom + 0.33), x_label, size=8, ha="center")
    y_label = wrap(chart.y_label, int(size[1] / 0.08), lines=1)
    upright: dict[str, Any] = {"rotation": 90, "rotation_mode": "anchor", "ha": "center"}
    clear = 0.14 + canvas.CHARACTER * max(map(len, up.ticks.values()))
    write(
        figure,
        (max(left - clear, corner[0] + 0.12), (top + bottom) / 2),
        y_label,
        size=8,
        **upright,
    )

    # The first is drawn last, on top, but for the focus, which has the thickest line.
    for entry in sorted(entries, key=lambda each: -each.style.width)[::-1]:
        style = entry.style
        for line in (line for line in chart.lines if line.label == entry.label):
            places = [place(*point) for point in line.points]
            if chart.markers or len(places) == 1:
                stroke(figure, places, **_pen(style), marker=style.marker)
            else:
                stroke(figure, thinned(places, tolerance=0.003), **_pen(style))
            for (x, _), (low, high) in zip(line.points, line.ranges, strict=False):
                stroke(figure, _bar(place(x, low), place(x, high)), color=style.colour, lw=0.7)
            for dot in line.dots:
                stroke(figure, [place(*dot)], color=style.colour, marker="o", ms=6, zorder=3)


def _pen(style: Style) -> dict[str, Any]:
    pattern = (0, style.dashes) if style.dashes else "-"
    return {"color": style.colour, "linestyle": pattern, "linewidth": style.width}


def _bar(low: Place, high: Place) -> list[Place]:
    caps = [[_BREAK, (x - _TICK / 2, y), (x + _TICK / 2, y)] for x, y in (low, high)]
    return [low, high, *caps[0], *caps[1]]


def _x_scale(chart: Chart) -> Scale:
    values = [x for line in chart.lines for x, _ in line.points]
    low, high = min([*values, *chart.x_ticks]), max([*values, *chart.x_ticks])
    if not chart.x_ticks:
        return round_scale(min(low, 0), high, whole=all(float(x).is_integer() for x in values))
    margin = (high - low) * 0.06 or 1
    return Scale(low - margin, high + margin, chart.x_ticks)


def _y_scale(chart: Chart) -> Scale:
    values = [y for line in chart.lines for _, y in line.points]
    values += [end for line in chart.lines for ends in line.ranges for end in ends]
    low, high = min(values), max(values)
    if chart.from_zero:
        low = min(low, 0)
    if high - low < chart.least_range:
        low = max(min(low, 0), high - chart.least_range)
        high = low + chart.least_range
    return round_scale(low, high)


class Legend:
    """Names in columns, each with its line and its figure. Marks are signs, with a key below."""

    def __init__(
        self, entries: Sequence[LegendEntry], metric: str, width: float, columns: int
    ) -> None:
        self._metric, self._width = metric, width / columns
        self._indent = 0.76 if metric else 0.34
        signs = signs_for(mark for entry in entries for mark in entry.marks)
        room = int((self._width - self._indent) / canvas.CAPITAL)

        def labelled(entry: LegendEntry) -> tuple[LegendEntry, str]:
            own = "".join(signs[mark] for mark in entry.marks)
            return entry, wrap(entry.label, max(room - len(own), 4), lines=3) + own

        rows = max(1, math.ceil(len(entries) / columns))
        self._columns = [
            list(map(labelled, entries[start : start + rows]))
            for start in range(0, len(entries), rows)
        ]
        room = int(width / canvas.CHARACTER)
        self._head = wrap(metric, room - 6, lines=1)
        self._key = "\n".join(f"{sign} {mark}" for mark, sign in signs.items())

    @property
    def height(self) -> float:
        return self._names_height + canvas.text_height(self._key)

    @property
    def _names_height(self) -> float:
        heights = (sum(canvas.text_height(t) + _GAP for _, t in rows) for rows in self._columns)
        return canvas.text_height(self._head) + max(heights, default=0) + _GAP

    def paint(self, figure: Figure, corner: Place) -> None:
        write(figure, (corner[0] + 0.34, corner[1] + 0.1), self._head)
        for entry, text, (left, top) in self._placed(corner):
            sample = [(left + step, top + 0.065) for step in (0, 0.15, 0.3)]
            stroke(figure, sample, **_pen(entry.style), marker=entry.style.marker, markevery=[1])
            write(figure, (left + 0.34, top + 0.1), entry.figure_text(self._metric))
            write(figure, (left + self._indent, top + 0.1), text)
        foot = corner[0], corner[1] + self._names_height + 0.1
        write(figure, foot, self._key, color=canvas.MARK_COLOUR)

    def _placed(self, corner: Place) -> Iterator[tuple[LegendEntry, str, Place]]:
        for index, rows in enumerate(self._columns):
            top = corner[1] + canvas.text_height(self._head) + _GAP
            for entry, text in rows:
                yield entry, text, (corner[0] + index * self._width, top)
                top += canvas.text_height(text) + _GAP
