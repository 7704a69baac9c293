"""The focus beside its variants."""

import json
import math
from dataclasses import replace

from mdbench.drawing.table import Datum, Table, number
from mdbench.report.comparison import Comparison
from mdbench.report.comparison_tables import focus_sign
from mdbench.report.marks import Marks, Row
from mdbench.report.printed_settings import localised, settings_text
from mdbench.report.table_parts import difference, p_datum, reasons_text, table_of


def ablation_table(own: Comparison, found: list[Comparison], variants: list[Row]) -> Table:
    """A row for each variant, and a column for each metric."""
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
    tested = {(_label(row, own), row.metric): row for row in variants}
    of_focus = {row.metric: row.reference_mean for row in variants}
    metrics = [metric for metric in own.metrics_to_summarise if metric in of_focus]
    changes = {_label(row, own): localised(json.loads(row.change)) for row in variants}
    blank = number(math.nan)

    def mean(label: str, metric: str) -> Datum:
        if label == own.focus:
            return number(of_focus[metric])
        if row := tested.get((label, metric)):
            return number(row.mean)._replace(sign=focus_sign(row.difference, row.p_holm, own.focus))
        return blank

    def row_of(label: str) -> list[Datum]:
        first, *others = (mean(label, metric) for metric in metrics)
        test = tested.get((label, metrics[0]))
        gap = [difference(test), p_datum(test.p_holm)] if test else [blank, blank]
        change = Datum(settings_text(changes.get(label, {})))
        return [Datum(label, marks=marks.of(label)), first, *gap, *others, change]

    headings = ["model", *metrics[:1], "difference", "Holm p", *metrics[1:], "what differs"]
    rows = list(map(row_of, [own.focus, *changes])) if metrics else []
    explanation = (
        f"Each variant minus {own.focus} on the same splits, with an unadjusted 95% interval."
    ) + reasons_text("No test", (row.reason for row in variants))
    table = table_of(own, "ablation", "Ablation", headings, rows, explanation)
    return replace(table, marks=marks.shared, notes=marks.notes, lead_row=0, left_out="")


def _label(variant: Row, own: Comparison) -> str:
    same_recipe = variant.similarity == own.similarity
    return str(variant.model) if same_recipe else f"{variant.model} under {variant.similarity}"
