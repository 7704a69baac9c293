"""What a leaking recipe adds to each figure."""

import math

from mdbench.report.comparison import Comparison
from mdbench.report.marks import Marks
from mdbench.report.table import Entry, Table, number


def honest_twin(leaking: Comparison, found: list[Comparison]) -> Comparison | None:
    """The same splits under `leak-free`, or else under the first recipe that does not leak."""
    twins = [
        other
        for other in found
        if (other.dataset, other.protocol, other.grid) == (leaking.dataset, leaking.protocol, "")
        and not other.leaks
    ]
    return min(twins, key=lambda twin: twin.similarity != "leak-free", default=None)


def gains(leaking: Comparison, twin: Comparison, metric: str) -> dict[str, float]:
    """By model, the leaking figure minus the honest one."""
    return {
        row.model: row.mean - twin.figures[row.model, metric].mean
        for row in leaking.ranked(metric)
        if (row.model, metric) in twin.figures
    }


def leak_table(leaking: Comparison, twin: Comparison) -> Table:
    by_metric = {metric: gains(leaking, twin, metric) for metric in leaking.metrics}
    marks = Marks([*leaking.figures.values(), *twin.figures.values()], leaking.pooled)
    rows = [
        [
            Entry(model, marks=marks.of(model)),
            *(number(gain.get(model, math.nan), "+.4f") for gain in by_metric.values()),
        ]
        for model in leaking.models
        if any(model in gain for gain in by_metric.values())
    ]
    scope = {
        "dataset": leaking.dataset,
        "protocol": leaking.protocol,
        "similarity": f"{leaking.similarity} minus {twin.similarity}",
    }
    explanation = "Differences of means on the same splits."
    headings = ["model", *by_metric]
    return Table(
        "leaks", "What leaks add", headings, rows, explanation, scope, marks.shared, marks.notes
    )
