"""The focus beside its variants."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace

from mdbench.drawing.table import Datum, Table, number
from mdbench.report.answers.gaps import ModelNames
from mdbench.report.comparison import Comparison
from mdbench.report.comparison_tables import focus_sign
from mdbench.report.explanations import counted
from mdbench.report.marks import GRID_POINT, Marks, Row
from mdbench.report.printed_settings import localised, settings_text
from mdbench.report.table_parts import difference, p_datum, reasons_text, table_of
from mdbench.results.uncertainty import LEVEL


def ablation_tables(own: Comparison, found: list[Comparison], variants: list[Row]) -> list[Table]:
    """One for each metric. `variants` has the rows of `Results.ablations` for `own`."""
    # One set of marks, in which the focus under another recipe is a model of its own.
    labels = {(own.focus, own.similarity): own.focus}
    labels |= {(row.model, row.similarity): _label(row, own) for row in variants}
    figures = [
        row._replace(model=labels[model, each.similarity])
        for each in found
        if (each.dataset, each.protocol) == (own.dataset, own.protocol)
        for (model, _), row in each.figures.items()
        if (model, each.similarity) in labels
    ]
    marks = Marks(figures, pooled=own.pooled)
    return [
        _table(own, [row for row in variants if row.metric == metric], marks)
        for metric in own.metrics_to_summarise
        if any(row.metric == metric for row in variants)
    ]


def _table(own: Comparison, variants: list[Row], marks: Marks) -> Table:
    metric, blank = variants[0].metric, number(math.nan)
    focus = Datum(own.focus, marks=marks.of(own.focus))
    rows = [[focus, number(variants[0].reference_mean), blank, blank, Datum("")]] + [
        [
            Datum(_label(row, own), marks=marks.of(_label(row, own))),
            number(row.mean)._replace(sign=focus_sign(row.difference, row.p_holm, own.focus)),
            difference(row),
            p_datum(row.p_holm),
            Datum(settings_text(localised(json.loads(row.change)))),
        ]
        for row in variants
    ]
    headings = ["model", "mean", "difference", "Holm p", "what differs"]
    explanation = (
        f"Each variant minus {own.focus} on the same splits, with an unadjusted 95% interval. "
        f"The p-values allow for the other tests against {own.focus}."
    ) + reasons_text("No test", (row.reason for row in variants))
    table = table_of(own, "ablation", f"Ablation by {metric}", headings, rows, explanation)
    variant = {"metric": metric}
    return replace(table, marks=marks.shared, notes=marks.notes, variant=variant, lead_row=0)


def ablation_answer(own: Comparison, variants: list[Row]) -> Iterator[str]:
    metric = variants[0].metric
    rows = [row for row in variants if row.metric == metric]
    points = {row.model for row in rows if row.kind == "grid"}
    names = ModelNames(lambda label: f"{label} ({GRID_POINT})" if label in points else label)
    tested = [row for row in rows if not math.isnan(row.p_holm)]
    groups = {
        "Significantly worse": [r for r in tested if r.p_holm < LEVEL and r.difference < 0],
        "Significantly better": [r for r in tested if r.p_holm < LEVEL and r.difference > 0],
        "No significant difference": [row for row in tested if row.p_holm >= LEVEL],
        "Not tested": [row for row in rows if math.isnan(row.p_holm)],
    }
    verdicts = (
        f"{verdict}: {names(*(_label(row, own) for row in group))}."
        for verdict, group in groups.items()
        if group
    )
    yield " ".join(
        [
            f"{own.focus} has {counted(len(rows), 'variant')} here, set against it by {metric}.",
            *verdicts,
        ]
    )


def _label(variant: Row, own: Comparison) -> str:
    same_recipe = variant.similarity == own.similarity
    return str(variant.model) if same_recipe else f"{variant.model} under {variant.similarity}"
