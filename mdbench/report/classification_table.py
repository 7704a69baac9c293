"""The table that papers print: accuracy, precision and the like, at a threshold on the scores."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from statistics import median

from mdbench.core.calls import USUAL
from mdbench.drawing.table import Datum, Table, number
from mdbench.report.comparison import Comparison, stem_of
from mdbench.report.comparison_tables import figure_datum, model_datum, spread_text, with_focus
from mdbench.report.marks import OPTIMISTIC, Row
from mdbench.report.table_parts import table_of

_NAMES = {
    "auto": f"of {USUAL}, or chosen on validation pairs",
    "validation": "chosen on validation pairs",
    "test": "chosen on the test labels",
}


def threshold_phrase(rule: str) -> str:
    if rule == "test":
        return f"each fit had the threshold with the best F1 on its test labels ({OPTIMISTIC})"
    if rule == "validation":
        return (
            "each fit called as large a share of the unknown pairs as gave the best F1 on "
            "validation pairs"
        )
    if rule == "auto":
        return (
            f"a method that gives probabilities had the threshold {USUAL}, and for any other "
            f"{threshold_phrase('validation')}"
        )
    return f"a pair was called positive if its score was at least {rule}"


def threshold_tables(comparison: Comparison, calls: list[Row]) -> Iterator[Table]:
    """A table for each rule. `calls` has the comparison's rows of `Results.thresholds`."""
    for rule, figures in comparison.thresholded.items():
        measured = {label: name for label, name in figures.items() if label in comparison.metrics}
        if measured:
            yield _table(comparison, rule, measured, [row for row in calls if row.rule == rule])


def _table(
    comparison: Comparison, rule: str, figures: Mapping[str, str], calls: list[Row]
) -> Table:
    rows = [
        [
            model_datum(comparison, model),
            *(figure_datum(comparison, model, label) for label in figures),
            _threshold([row.threshold for row in calls if row.model == model]),
        ]
        for model in comparison.models
    ]
    explanation = f"{spread_text(comparison, figures)} Here {threshold_phrase(rule)}."
    if rule in _NAMES:
        explanation += " The last column is the median threshold over fits."
    if positives := sum(row.tp + row.fn for row in calls):
        ratio = sum(row.fp + row.tn for row in calls) / positives
        explanation += f" The test has {ratio:,.1f} negatives for each positive."
    if any(math.isnan(row[1].value or 0) for row in rows):
        explanation += " A blank row is explained among the failed and skipped."
    name = f"At a threshold {_NAMES.get(rule, f'of {rule}')}"
    headings = ["model", *figures.values(), "threshold"]
    table = table_of(comparison, "classification", name, headings, rows, explanation)
    marks = [*table.marks, OPTIMISTIC] if rule == "test" else table.marks
    return with_focus(
        replace(table, marks=marks, variant={"rule": rule}, stem=f"{table.stem}_{stem_of(rule)}"),
        comparison,
    )


def _threshold(values: list[float]) -> Datum:
    return number(median(values) if values else math.nan, ".3g")
