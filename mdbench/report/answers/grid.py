"""What a grid shows. It has no winner, for its points were scored on the test folds."""

from collections.abc import Iterator

from mdbench.report.comparison import Comparison
from mdbench.report.explanations import counted


def grid_answer(grid: Comparison) -> Iterator[str]:
    metric = grid.metrics[0]
    ranked = grid.ranked(metric)
    highest, lowest, points = ranked[0], ranked[-1], counted(len(ranked), "point")
    yield f"Over the grid's {points}, {metric} runs from {lowest.mean:.4f} to {highest.mean:.4f}."
    if len(ranked) > 1:
        label = grid.marks.label
        yield f"It is highest at {label(highest.model)}, and lowest at {label(lowest.model)}."
    for floor in grid.floors_beside(metric):
        above = sum(row.mean > floor.mean for row in ranked)
        yield (
            f"The floor {floor.model} scores {floor.mean:.4f}. Points above it, untested: "
            f"{above} of {len(ranked)}."
        )
    yield "The highest was picked on the test folds, so it is too high to report as a result."
