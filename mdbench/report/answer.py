"""What a report opens with, for each comparison: a forest plot and three lines."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from mdbench.core.text import few
from mdbench.report.comparison import Comparison
from mdbench.report.marks import Row, counted
from mdbench.report.table_parts import p_value
from mdbench.results.uncertainty import LEVEL

_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}


class ForestRow(NamedTuple):
    model: str
    marks: Sequence[str]
    gap: float
    low: float = math.nan
    high: float = math.nan
    is_significant: bool = False


class Forest(NamedTuple):
    """Each model's gap to one reference, with its 95% interval."""

    metric: str
    reference: str
    rows: list[ForestRow]

    @property
    def label(self) -> str:
        return f"{self.metric} minus that of {self.reference}"

    @property
    def span(self) -> tuple[float, float]:
        ends = (end for row in self.rows for end in (row.gap, row.low, row.high))
        known = [0.0, *(end for end in ends if not math.isnan(end))]
        return min(known), max(known)


FOREST_KEY = (
    "Bars are 95% intervals, and an untested gap has none. A filled dot is a significant gap: "
    "p < 0.05 in a paired test, after Holm's correction, which the bars do not have."
)


def forest(comparison: Comparison) -> Forest | None:
    """Against the focus, or else the strongest floor. None if there is nothing to compare."""
    metric = comparison.metrics[0]
    figures, ranked = comparison.by_metric[metric], comparison.ranked(metric)
    floors = [row for row in ranked if comparison.is_floor(row.model)]
    reference = figures.get(comparison.focus) or next(iter(floors or ranked), None)
    if comparison.grid or reference is None or len(figures) < 2:
        return None
    rows = []
    for model in (model for model in comparison.models if model in figures):
        row = ForestRow(model, comparison.marks.of(model), figures[model].mean - reference.mean)
        if gap := comparison.gap(metric, model, reference.model):
            row = row._replace(low=gap.low, high=gap.high, is_significant=gap.p < LEVEL)
        rows.append(row)
    return Forest(metric, reference.model, rows)


def three_lines(comparison: Comparison) -> list[str]:
    """Who is best, whether significantly, and whether above counting.

    With a focus they are about that model, and say first of all if it loses.
    """
    metric, focus = comparison.metrics[0], comparison.focus
    ranked = comparison.ranked(metric)
    if comparison.grid:
        return _of_grid(comparison, ranked)
    if len(ranked) < 2:
        return [
            f"Only {comparison.marks.label(row.model)} is ranked, with {metric} {row.mean:.4f}."
            for row in ranked
        ] or ["No model is ranked."]
    subject = next((row for row in ranked if row.model == focus), ranked[0])
    best = _who_is_best(comparison, ranked, subject)
    if focus and focus != subject.model:
        why = (
            "saw the file's order"
            if focus in comparison.in_file_order
            else comparison.absence(focus)
        )
        best = f"{focus} is not ranked ({why}). {best}"
    return [best, _lead(comparison, ranked, subject), _counting(comparison, ranked, subject)]


def _who_is_best(comparison: Comparison, ranked: list[Row], subject: Row) -> str:
    top = ranked[0]
    leaders = few([comparison.marks.label(row.model) for row in ranked if row.mean == top.mean])
    best = f"Best by {top.metric}: {leaders}, {top.mean:.4f}."
    if subject.mean == top.mean:
        return best
    place = 1 + sum(row.mean > subject.mean for row in ranked)
    suffix = "th" if place % 100 in (11, 12, 13) else _SUFFIXES.get(place % 10, "th")
    return f"{subject.model} is {place}{suffix} of {len(ranked)}, with {subject.mean:.4f}. {best}"


def _lead(comparison: Comparison, ranked: list[Row], subject: Row) -> str:
    best, second, *others = ranked
    if subject.mean < best.mean:
        return (
            f"The lead of {best.model} over {subject.model} {_verdict(comparison, best, subject)}."
        )
    if best.mean == second.mean:
        return "They are level, so none has a lead."
    line = f"Its lead over {second.model} {_verdict(comparison, best, second)}."
    close = [
        row.model for row in others if not comparison.beats(best.metric, best.model, row.model)
    ]
    if close and comparison.gap(best.metric, best.model, second.model):
        line += f" It has no significant lead over {few(close, 2)}."
    return line


def _counting(comparison: Comparison, ranked: list[Row], subject: Row) -> str:
    floors = [row for row in ranked if comparison.is_floor(row.model)]
    methods = [row.model for row in ranked if not comparison.is_floor(row.model)]
    if not floors or comparison.has_failed_floor:
        return "A floor is missing, so no method has been shown to beat counting."
    floor, metric = floors[0], subject.metric
    if comparison.is_floor(subject.model):
        subject = ranked[0]
    if subject.mean == floor.mean == ranked[0].mean:
        return f"No method beats counting: {floor.model} is a floor."
    winners = [model for model in methods if comparison.beats_counting(metric, model)]
    side = "is not shown to be above" if subject.mean > floor.mean else "is not above"
    line = (
        f"{subject.model} {'is above' if subject.model in winners else side} counting: its gap to "
        f"the floor {floor.model} {_verdict(comparison, subject, floor)}."
    )
    # A win by the first metric must not hide a loss by another.
    lost = [
        other
        for other in comparison.metrics[1:]
        if any(comparison.beats(other, row.model, subject.model) for row in floors)
    ]
    if lost:
        line += f" By {few(lost)} it is significantly below a floor."
    return f"{line} Methods that beat counting: {len(winners)} of {len(methods)}."


def _verdict(comparison: Comparison, one: Row, other: Row) -> str:
    size = f"({one.mean - other.mean:+.4f})"
    if gap := comparison.gap(one.metric, one.model, other.model):
        return f"{size} is {'' if gap.p < LEVEL else 'not '}significant, {p_value(gap.p)}"
    reason = one.untested or other.untested
    return f"{size} was not tested" + (f": {reason}" if reason else "")


def _of_grid(grid: Comparison, ranked: list[Row]) -> list[str]:
    highest, lowest, points = ranked[0], ranked[-1], counted(len(ranked), "point")
    lines = [
        f"Over the grid's {points}, {highest.metric} runs from {lowest.mean:.4f} to "
        f"{highest.mean:.4f}, at {highest.model}.",
        "The highest was picked on the test folds, so it is too high to report as a result.",
    ]
    for floor in grid.floors_beside(highest.metric)[:1]:
        above = sum(row.mean > floor.mean for row in ranked)
        lines.append(
            f"{above} of them are above the floor {floor.model}, {floor.mean:.4f}, untested."
        )
    return lines
