"""The critical-difference diagram of Demšar (2006)."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mdbench.drawing import Style
from mdbench.report.figures import canvas
from mdbench.report.marks import Marks, Row
from mdbench.report.run_tables import critical_difference, rank_test_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARGIN = 2.1
_BAR_GAP = 0.07
_LABEL_CHARACTERS = 24


def cliques(ranks: Sequence[float], significant_gap: float) -> list[tuple[int, int]]:
    """First and last index of each longest run of sorted `ranks` that the test cannot part."""
    runs: list[tuple[int, int]] = []
    for first, rank in enumerate(ranks):
        last = sum(other - rank < significant_gap for other in ranks) - 1
        if last > first and (not runs or last > runs[-1][1]):
            runs.append((first, last))
    return runs


def draw_ranks(
    stem: str, ranks: list[Row], marks: Marks, styles: Mapping[str, Style]
) -> dict[str, bytes]:
    """`ranks` holds the rows of one recipe and protocol. The first metric is drawn."""
    first = ranks[0]
    rows = sorted((row for row in ranks if row.metric == first.metric), key=lambda r: r.mean_rank)
    count = len(rows)
    if count < 2:
        return {}
    bars = cliques([row.mean_rank for row in rows], critical_difference(first))
    labels = [
        canvas.method_label(row.model, marks.of(row.model), _LABEL_CHARACTERS) for row in rows
    ]
    # The better half is labelled on the left, and the outermost of each half comes first.
    half, top = math.ceil(count / 2), 0.15 + _BAR_GAP * len(bars)
    heights = np.array([0.08 + canvas.LINE * len(label.splitlines()) for label in labels])
    ends = np.concatenate([heights[:half].cumsum(), heights[half:][::-1].cumsum()[::-1]])
    places, depth = top + ends - heights / 2, top + ends.max()
    caption = canvas.Caption(f"{first.protocol} · {first.similarity}", marks)

    def paint(figure: Figure) -> None:
        # The y axis counts inches down from the scale.
        axes = canvas.add_axes(
            figure, _MARGIN, caption.top + 0.25, canvas.PAGE - 2 * _MARGIN, depth
        )
        edges = 1 - 0.03 * count, count + 0.03 * count
        axes.set(xlim=edges, ylim=(depth, 0), yticks=[])
        axes.set_xticks(range(1, count + 1, math.ceil(count / 10)))
        axes.xaxis.tick_top()
        axes.spines[:].set_visible(False)
        axes.spines["top"].set(visible=True, bounds=(1, count))
        for index, (row, label) in enumerate(zip(rows, labels, strict=True)):
            right, y = index >= half, places[index]
            style = styles[row.model]
            edge, outward = (edges[1], 1) if right else (edges[0], -1)
            (line,) = axes.plot([row.mean_rank, row.mean_rank, edge], [0, y, y], clip_on=False)
            line.set(color=style.colour, dashes=style.dashes, marker=style.marker, markevery=[2])
            for text, points in ((f"{row.mean_rank:.2f}", 6), (label, 33)):
                axes.annotate(
                    text,
                    (edge, y),
                    (outward * points, 0),
                    textcoords="offset points",
                    ha="left" if right else "right",
                    va="center",
                    size=canvas.SMALL,
                    annotation_clip=False,
                )
        for index, (low, high) in enumerate(bars):
            span = [rows[low].mean_rank, rows[high].mean_rank]
            axes.plot(span, [0.12 + _BAR_GAP * index] * 2, color="black", linewidth=2.5)

    about = (
        f"Mean rank by {first.metric} on {first.datasets} datasets; {rank_test_text(first)}. A bar "
        "joins methods that the tests cannot tell apart."
    )
    return caption.saved(stem, about, paint, (canvas.PAGE, caption.top + depth + 0.35))
