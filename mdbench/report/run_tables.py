"""The tables that span a whole run."""

import math
from collections.abc import Iterator
from dataclasses import replace

from mdbench.core.nouns import plural
from mdbench.drawing.table import LEAKS, Datum, Table, number
from mdbench.report.comparison import Comparison, grouped, marks_of_all, stem_of
from mdbench.report.marks import Marks, Row
from mdbench.report.selection import first_label
from mdbench.report.table_parts import difference, p_value, reasons_text
from mdbench.results.from_manifest import nouns_of
from mdbench.results.results import Results
from mdbench.results.uncertainty import LEVEL


def ranks_stem(results: Results, similarity: str, protocol: str) -> str:
    return stem_of(first_label(results, "protocols", protocol), similarity)


def mean_ranks(ranks: list[Row], marks: Marks, stem: str) -> Table:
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
    return Table("ranks", "Mean ranks", headings, rows, explanation, scope, marks.shared, stem=stem)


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
        worded = nouns_of(results.manifest, place[1]).worded(reason)
        models.setdefault((*place, metrics, worded), []).append(model)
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


def models_by_source(results: Results) -> dict[str, list[str]]:
    """Those that were joined, by where they were measured."""
    found = grouped(results.table[results.table["source"] != ""], ["source"])
    return {
        source: list(dict.fromkeys(row.grid or row.model for row in rows))
        for (source,), rows in found.items()
    }


def provenance(results: Results) -> Iterator[Table]:
    manifest, sources = results.manifest, models_by_source(results).items()
    rows = [[Datum(source), Datum(", ".join(models))] for source, models in sources]
    yield Table("", "Not measured here", ["measured in", "models"], rows)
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
    headings = ["dataset", *map(plural, nouns_of(manifest)), "pairs", "description", "SHA-256"]
    yield Table("", "Data", headings, rows, "manifest.json has every checksum in full.")
    for key, name, headings in (
        ("versions", "Versions", ["package", "version"]),
        ("devices", "Devices", ["model", "device"]),
        ("broken_plugins", "Plugins that did not load", ["plugin", "error"]),
    ):
        rows = [[Datum(item), Datum(str(text))] for item, text in manifest.get(key, {}).items()]
        yield Table("", name, headings, rows)


def leak_table(leaks: list[Row], found: list[Comparison], stem: str) -> Table:
    """`leaks` holds the rows of one dataset, recipe and protocol."""
    first = leaks[0]
    recipes = first.similarity, first.honest_recipe
    both = [c for c in found if c.key in [(first.dataset, r, first.protocol) for r in recipes]]
    marks = marks_of_all(both)
    shown = {model for comparison in both for model in comparison.models}
    gains = {(row.model, row.metric): row for row in leaks if row.model in shown}
    measured = dict.fromkeys(row.metric for row in leaks)
    metrics = [m for each in both[:1] for m in each.metrics_to_summarise if m in measured]
    by_gain = sorted(
        (row for row in gains.values() if row.metric in metrics[:1]),
        key=lambda row: math.inf if math.isnan(row.difference) else -row.difference,
    )
    rows = [
        [
            Datum(row.model, marks=marks.of(row.model)),
            number(row.honest),
            number(row.leaking),
            *(
                difference(own) if (own := gains.get((row.model, metric))) else number(math.nan)
                for metric in metrics
            ),
        ]
        for row in by_gain
    ]
    sources = [
        f"{m} from {pairs}" for m in metrics[:1] for pairs in ("training pairs", "all pairs")
    ]
    headings = ["model", *sources, *(f"gain in {metric}" for metric in metrics)]
    explanation = (
        f"The recipe {first.similarity}, against the same recipe built from each split's training "
        "pairs."
    ) + reasons_text("No interval", (row.reason for row in leaks))
    scope = {"dataset": first.dataset, "protocol": first.protocol, "similarity": first.similarity}
    shared = list(dict.fromkeys([LEAKS, *marks.shared]))
    table = Table(
        "leaks", "What leaks add", headings, rows, explanation, scope, shared, marks.notes
    )
    return replace(table, stem=stem)
