"""What a leaking recipe adds to each figure, against the same recipe built from training pairs."""

from mdbench.drawing.table import LEAKS, Datum, Table, number
from mdbench.report.comparison import Comparison, marks_of_all
from mdbench.report.marks import Row
from mdbench.report.table import difference, reasons_text


def leak_table(leaks: list[Row], found: list[Comparison]) -> Table:
    """`leaks` holds the rows of one dataset, recipe and protocol."""
    first = leaks[0]
    recipes = first.similarity, first.honest_recipe
    both = [c for c in found if c.key in [(first.dataset, r, first.protocol) for r in recipes]]
    marks = marks_of_all(both)
    shown = {model for comparison in both for model in comparison.models}
    metrics = list(dict.fromkeys(row.metric for row in leaks))
    rows = [
        [
            Datum(row.model, marks=marks.of(row.model)),
            Datum(row.metric),
            number(row.honest),
            number(row.leaking),
            difference(row),
        ]
        for row in sorted(leaks, key=lambda row: (metrics.index(row.metric), -row.leaking))
        if row.model in shown
    ]
    headings = ["model", "metric", "from training pairs", "from all pairs", "leaks add"]
    explanation = (
        f"The recipe {first.similarity}, and the same recipe built from each split's training "
        "pairs, on the same splits. The difference has its 95% interval."
    ) + reasons_text("No interval", (row.reason for row in leaks))
    scope = {"dataset": first.dataset, "protocol": first.protocol, "similarity": first.similarity}
    shared = list(dict.fromkeys([LEAKS, *marks.shared]))
    return Table("leaks", "What leaks add", headings, rows, explanation, scope, shared, marks.notes)
