"""The tables that span a whole run."""

import math
from collections.abc import Iterator
from typing import Any

from mdbench.drawing.table import LEAKS, Datum, Table, number
from mdbench.report.comparison import Comparison, grouped, marks_of_all
from mdbench.report.marks import Marks, Row
from mdbench.report.table_parts import difference, p_value, reasons_text
from mdbench.results.results import Results
from mdbench.results.uncertainty import LEVEL


def mean_ranks(ranks: list[Row], marks: Marks) -> Table:
    """`ranks` holds the rows of one recipe and protocol."""
    first = ranks[0]
    tested = {row.metric: row for row in ranks}
    found = {(row.model, row.metric): row.mean_rank for row in ranks}
    in_order = sorted(ranks, key=lambda row: (row.metric != first.metric, row.mean_rank))
    rows = [
        [
            Datum(model, marks=marks.of(model)),
            *(number(found.get((model, metric), math.nan), ".2f") for metric in tested),
        ]
        for model in dict.fromkeys(row.model for row in in_order)
    ]
    explanation = "1 is best. " + " ".join(
        f"By {metric}: {row.datasets} datasets, {rank_test_text(row)}."
        for metric, row in tested.items()
    )
    scope = {"protocol": first.protocol, "similarity": first.similarity}
    headings = ["model", *tested]
    return Table(
        "ranks", "Mean ranks", headings, rows, explanation, scope, marks.shared, marks.notes
    )


def critical_difference(row: Row) -> float:
    """Infinite where no gap is significant. Nemenyi's test applies only after Friedman's."""
    parts_some = row.friedman_p < LEVEL and not math.isnan(row.critical_difference)
    return float(row.critical_difference) if parts_some else math.inf


def rank_test_text(row: Row) -> str:
    gap = critical_difference(row)
    verdict = "no gap is significant" if math.isinf(gap) else f"critical difference {gap:.2f}"
    return f"Friedman {p_value(row.friedman_p)}, {verdict}"


def problems(results: Results) -> Table:
    """Failures, then skips. Models that stopped for the same reason share a row."""
    table = results.table
    stopped = table[table["status"] != "ok"].sort_values("status", kind="stable")
    metric_count = table["metric"].nunique()
    columns = ["status", "dataset", "protocol", "similarity", "reason", "model"]
    models: dict[tuple[str, ...], list[str]] = {}
    for (*place, reason, model), rows in grouped(stopped, columns).items():
        metrics = "all" if len(rows) == metric_count else ", ".join(row.metric for row in rows)
        models.setdefault((*place, metrics, reason), []).append(model)
    data = [
        [Datum(text) for text in (*place, ", ".join(names), metrics, reason)]
        for (*place, metrics, reason), names in models.items()
    ]
    headings = [*columns[:4], "models", "metrics", "reason"]
    return Table("problems", "Failed and skipped", headings, data)


def outcome_counts(results: Results) -> tuple[int, int, int]:
    """How many pairings ran, failed and were skipped."""
    cells = grouped(results.table, ["dataset", "similarity", "model", "protocol"])
    statuses = [{row.status for row in rows} for rows in cells.values()]
    failed = sum("failed" in status for status in statuses)
    skipped = statuses.count({"skipped"})
    return len(cells) - failed - skipped, failed, skipped


def cell_counts(results: Results) -> str:
    return "Pairings: {} ran, {} failed, {} skipped.".format(*outcome_counts(results))


def provenance(manifest: dict[str, Any]) -> Iterator[Table]:
    datasets = manifest.get("data", {})
    counts = ["mirnas", "diseases", "associations"]
    rows = [
        [
            Datum(label),
            *(number(data[count], ",d") for count in counts),
            Datum(data.get("description", "")),
            Datum(data["sha256"][:16]),
        ]
        for label, data in datasets.items()
    ]
    headings = ["dataset", "miRNAs", "diseases", "pairs", "description", "SHA-256"]
    yield Table("", "Data", headings, rows, "manifest.json has every checksum in full.")
    for key, name, headings in (
        ("versions", "Versions", ["package", "version"]),
        ("devices", "Devices", ["model", "device"]),
        ("broken_plugins", "Plugins that did not load", ["plugin", "error"]),
    ):
        rows = [[Datum(item), Datum(str(text))] for item, text in manifest.get(key, {}).items()]
        yield Table("", name, headings, rows)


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
