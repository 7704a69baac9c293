"""The tables of one comparison."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from mdbench.drawing.table import Datum, Table, number
from mdbench.report.comparison import Comparison
from mdbench.report.explanations import matched_meaning
from mdbench.report.marks import Row
from mdbench.report.table import difference, p_text, reasons_text, table_of
from mdbench.results.uncertainty import METHOD

SHOWN_DISEASES = 25


def leaderboard(comparison: Comparison) -> Table:
    headline, *others = comparison.metrics
    metrics = list(dict.fromkeys(filter(None, (headline, comparison.matched_metric, *others))))
    shown = comparison.figures | {
        (row.model, row.metric): row for row in comparison.matched.values() if row.status == "ok"
    }
    figures = shown.values()
    best = {metric: max(row.mean for row in figures if row.metric == metric) for metric in metrics}

    def datum(model: str, metric: str) -> Datum:
        if (row := shown.get((model, metric))) is None:
            return number(math.nan)
        text = f"{row.mean:.4f}" + ("" if math.isnan(row.std) else f" ± {row.std:.4f}")
        leads = row.mean == best[metric] and not comparison.grid
        return Datum(text, row.mean, std=row.std, interval=(row.ci_low, row.ci_high), best=leads)

    def without_twins(model: str, metric: str) -> Datum:
        row = shown.get((model, metric))
        return number(math.nan if row is None else row.without_twins)

    columns = [(metric, metric, datum) for metric in metrics]
    if any(not math.isnan(row.without_twins) for row in figures):
        beside = [(f"{metric}, no twins", metric, without_twins) for metric in metrics]
        columns = [column for pair in zip(columns, beside, strict=True) for column in pair]
    rows = [
        [_model(comparison, model), *(show(model, metric) for _, metric, show in columns)]
        for model in comparison.models
    ]
    count = max(row.n for row in figures)
    explanation = f"Mean ± SD over {count} splits" if count > 1 else "One figure each"
    explanation += ", and 95% interval." if any(row.interval for row in figures) else "."
    explanation += reasons_text("No interval and no test", (row.untested for row in figures))
    if any(row.interval not in ("", METHOD) for row in figures):
        explanation += " Intervals are by an earlier method, and can be too narrow."
    if comparison.grid:
        kind, name = "grids", "Grid"
        explanation += " Every point was scored on the test folds: none is a tuned result."
    else:
        kind, name = "leaderboard", "Leaderboard"
        explanation += " The best is in bold."
    if comparison.matched_metric:
        explanation += f" {matched_meaning(comparison.matched_metric)}"
    headings = ["model", *(heading for heading, _, _ in columns)]
    return table_of(comparison, kind, name, headings, rows, explanation)


def paired_tests(comparison: Comparison, tests: list[Row]) -> Table:
    rows = [
        [
            _model(comparison, test.model),
            Datum(test.metric),
            Datum(test.against),
            _model(comparison, test.reference),
            difference(test),
            Datum("" if math.isnan(test.p_holm) else p_text(test.p_holm), test.p_holm),
        ]
        for test in tests
    ]
    headings = ["model", "metric", "against", "reference", "difference", "Holm p"]
    explanation = "Model minus reference on the same splits, with an unadjusted 95% interval."
    return table_of(comparison, "tests", "Paired tests", headings, rows, explanation)


def without_cold_pairs(comparison: Comparison, warm: list[Row]) -> Table:
    rows = [
        [
            _model(comparison, row.model),
            number(row.cold_share, ".1%"),
            *map(number, (row.auc, row.warm_auc, row.ap, row.warm_ap)),
        ]
        for row in _best_first(comparison, warm)
        if not math.isnan(row.warm_auc)
    ]
    headings = ["model", "cold share", "auc", "auc, no cold", "ap", "ap, no cold"]
    explanation = (
        "A pair is cold if its miRNA or its disease has no training pair. Where every entity has "
        "a known pair, that alone betrays a held-out one, so a lead should hold without them."
    )
    return table_of(comparison, "cold-pairs", "Cold pairs left out", headings, rows, explanation)


def hits_at_k(comparison: Comparison, hits: list[Row]) -> Table:
    headings, rows = _by_model(comparison, hits, "k", lambda row: number(row.hits, ".3f"))
    headings = ["model", *(f"top {k}" for k in headings)]
    explanation = "Held-out miRNAs among the top k of a disease, as a mean over diseases."
    return table_of(comparison, "hits", "Hits at k", headings, rows, explanation)


def degree_bands(comparison: Comparison, bands: list[Row]) -> Iterator[Table]:
    for side, noun in (("disease", "disease"), ("mirna", "miRNA")):
        own = [row for row in bands if row.side == side]
        names, rows = _by_model(comparison, own, "band", lambda row: number(row.local_auc))
        explanation = f"AUC within the pair's own {noun}, by the {noun}'s count of training pairs."
        name, headings = f"Bands of {noun} degree", ["model", *names]
        yield table_of(comparison, f"{side}-bands", name, headings, rows, explanation)


def per_disease(comparison: Comparison, diseases: list[Row], measured_in: int) -> Iterator[Table]:
    """`diseases` holds the rows of the diseases to show, in their order."""
    found = {(row.disease, row.model): row for row in diseases}
    pairs = {row.disease: row.pairs for row in diseases}
    models = [model for model in comparison.models if any((d, model) in found for d in pairs)]
    counted = "held out, summed over splits" if measured_in == 1 else "held out"
    headings = ["disease", counted, *map(comparison.marks.label, models)]
    for metric in ("auc", "ap"):
        rows = [
            [
                Datum(disease),
                number(count, ",d"),
                *(number(getattr(found.get((disease, m)), metric, math.nan)) for m in models),
            ]
            for disease, count in pairs.items()
        ]
        explanation = (
            f"Up to {SHOWN_DISEASES} diseases, those with the most held-out pairs. "
            "The file details/diseases.csv has them all."
        )
        name = f"Per-disease {metric}"
        yield table_of(comparison, f"disease-{metric}", name, headings, rows, explanation)


def run_times(comparison: Comparison, times: list[Row]) -> Table:
    unit = "block" if comparison.pooled else "split"
    rows = [
        [
            _model(comparison, row.model),
            number(row.records, ",d"),
            number(row.seconds, ",.2f"),
            number(row.seconds_per_record, ",.3f"),
        ]
        for row in _best_first(comparison, times)
    ]
    headings = ["model", f"{unit}s", "seconds", f"seconds per {unit}"]
    explanation = "As measured when each result was computed, perhaps by an earlier run."
    return table_of(comparison, "times", "Run times", headings, rows, explanation)


def _model(comparison: Comparison, model: str) -> Datum:
    return Datum(model, marks=comparison.marks.of(model))


def _best_first(comparison: Comparison, rows: list[Row]) -> list[Row]:
    return [row for model in comparison.models for row in rows if row.model == model]


def _by_model(
    comparison: Comparison, rows: list[Row], across: str, datum: Callable[[Row], Datum]
) -> tuple[list[Any], list[list[Datum]]]:
    """The values of the column `across`, and a row per model with a datum for each."""
    columns = list(dict.fromkeys(getattr(row, across) for row in rows))
    data: dict[str, dict[object, Datum]] = {}
    for row in _best_first(comparison, rows):
        data.setdefault(row.model, {})[getattr(row, across)] = datum(row)
    return columns, [
        [_model(comparison, model), *(own.get(column, number(math.nan)) for column in columns)]
        for model, own in data.items()
    ]
