"""The tables of one comparison."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any

from mdbench.core.nouns import plural
from mdbench.drawing.table import Datum, Sign, Table, number
from mdbench.report.comparison import Comparison
from mdbench.report.diseases import held_out_heading
from mdbench.report.marks import Row
from mdbench.report.table_parts import difference, p_datum, reasons_text, table_of
from mdbench.results.uncertainty import LEVEL, METHOD

SHOWN_DISEASES = 25
SECONDS = "seconds per fit"


def leaderboard(comparison: Comparison) -> Table:
    headline, *others = comparison.main_metrics
    metrics = list(dict.fromkeys(filter(None, (headline, comparison.matched_metric, *others))))
    has_twins = any(not math.isnan(row.without_twins) for row in comparison.figures.values())
    headings, models = ["model"], comparison.models
    rows = [[model_datum(comparison, model)] for model in models]
    for metric in metrics:
        headings += [metric, f"{metric}, no twins"] if has_twins else [metric]
        measured = comparison.by_metric[metric]
        for model, row in zip(models, rows, strict=True):
            row.append(figure_datum(comparison, model, metric))
            if has_twins:
                row.append(number(measured[model].without_twins if model in measured else math.nan))
    for model, row in zip(models, rows, strict=True):
        row.append(_seconds(comparison, model))
    explanation = spread_text(comparison, comparison.main_metrics)
    tested = {test.metric for test in comparison.tests if test.against == "focus"}
    if tested and comparison.matched_metric not in {*tested, ""}:
        explanation += f" {comparison.matched_metric} was not tested against {comparison.focus}."
    kind, name = ("grids", "Grid") if comparison.grid else ("leaderboard", "Leaderboard")
    table = table_of(comparison, kind, name, [*headings, SECONDS], rows, explanation)
    return with_focus(table, comparison)


def with_focus(table: Table, comparison: Comparison) -> Table:
    """`table` has a row for each model that is shown."""
    if comparison.focus not in comparison.models:
        return table
    return replace(table, lead_row=comparison.models.index(comparison.focus))


def spread_text(comparison: Comparison, metrics: Collection[str]) -> str:
    """How to read the figures that `figure_datum` gives."""
    figures = [row for row in comparison.figures.values() if row.metric in metrics]
    count = max(row.n for row in figures)
    text = f"Means over {count} splits." if count > 1 else "One figure each."
    if (seeds := max(row.seeds for row in figures)) > 1:
        text += f" A split's figure is its mean over {seeds} seeds."
    text += reasons_text("No interval and no test", (row.untested for row in figures))
    if any(row.interval not in ("", METHOD) for row in figures):
        text += " Intervals are by an earlier method, and can be too narrow."
    if comparison.grid:
        return f"{text} Every point was scored on the test folds."
    return f"{text} The best is in bold."


def figure_datum(comparison: Comparison, model: str, metric: str) -> Datum:
    """Bold only if no other model is higher, whether that one is shown or not."""
    measured = comparison.by_metric[metric]
    if (row := measured.get(model)) is None:
        return number(math.nan)
    gap = comparison.gap(metric, model, comparison.focus)
    return Datum(
        f"{row.mean:.4f}",
        row.mean,
        std=row.std,
        interval=(row.ci_low, row.ci_high),
        best=comparison.is_best(model, metric),
        sign=focus_sign(gap.difference, gap.p, comparison.focus) if gap else None,
    )


def focus_sign(lead: float, p: float, focus: str) -> Sign | None:
    """For a model that is `lead` above the focus."""
    if not p < LEVEL:
        return None
    if lead > 0:
        return Sign("↑", "^", f"significantly above {focus}")
    return Sign("↓", "v", f"significantly below {focus}")


def _seconds(comparison: Comparison, model: str) -> Datum:
    """Blank for predictions made elsewhere, where only the reading of a file was timed."""
    external = any(row.external for row in comparison.figures.values() if row.model == model)
    seconds = math.nan if external else comparison.seconds.get(model, math.nan)
    if seconds < 0.001:
        return Datum("< 0.001", seconds)
    return number(seconds, ",.0f" if seconds >= 100 else ".1f" if seconds >= 10 else ".3f")


def seed_spread(comparison: Comparison) -> Table:
    """It has no rows unless some split was fitted more than once."""
    metrics, rows = comparison.main_metrics, []
    for model in comparison.models:
        own = [comparison.figures.get((model, metric)) for metric in metrics]
        if (seeds := max((row.seeds for row in own if row), default=0)) > 1:
            spreads = ((row.std, row.seed_std) if row else (math.nan, math.nan) for row in own)
            data = [number(spread) for pair in spreads for spread in pair]
            rows.append([model_datum(comparison, model), number(seeds, "d"), *data])
    between = [f"{metric}, SD between {what}" for metric in metrics for what in ("splits", "seeds")]
    explanation = (
        "Between splits: of each split's mean over its seeds. Between seeds: of the fits of one "
        "split, pooled over splits."
    )
    name = "Spread between splits and between seeds"
    return table_of(comparison, "seeds", name, ["model", "seeds", *between], rows, explanation)


def paired_tests(comparison: Comparison) -> Table:
    shown = set(comparison.models)
    rows = [
        [
            model_datum(comparison, test.model),
            Datum(test.metric),
            Datum(test.against),
            model_datum(comparison, test.reference),
            difference(test),
            p_datum(test.p_holm) if test.quoted else Datum("see the other row", test.p_holm),
        ]
        for test in comparison.tests
        if test.model in shown and test.metric in comparison.metrics
    ]
    headings = ["model", "metric", "against", "reference", "difference", "Holm p"]
    explanation = (
        "Model minus reference on the same splits, with an unadjusted 95% interval. Tests against "
        "each reference are corrected together. Where two models meet in several rows, the "
        "p-value is given once: against the focus, or else a floor, or else the best."
    )
    return table_of(comparison, "tests", "Paired tests", headings, rows, explanation)


def without_cold_pairs(comparison: Comparison, warm: list[Row]) -> Table:
    rows = [
        [
            model_datum(comparison, row.model),
            number(row.cold_share, ".1%"),
            *map(number, (row.auc, row.warm_auc, row.ap, row.warm_ap)),
        ]
        for row in _best_first(comparison, warm)
        if not math.isnan(row.warm_auc)
    ]
    headings = ["model", "cold share", "auc", "auc, no cold", "ap", "ap, no cold"]
    explanation = (
        "Each figure over all pairs, and without those of which a name has no training pair."
    )
    return table_of(comparison, "cold-pairs", "Cold pairs left out", headings, rows, explanation)


def hits_at_k(comparison: Comparison, hits: list[Row]) -> Table:
    headings, rows = _by_model(comparison, hits, "k", lambda row: number(row.hits, ".3f"))
    headings = ["model", *(f"top {k}" for k in headings)]
    explanation = comparison.nouns.worded(
        "Held-out miRNAs among the top k of a disease, as a mean over diseases."
    )
    return table_of(comparison, "hits", "Hits at k", headings, rows, explanation)


def degree_bands(comparison: Comparison, bands: list[Row]) -> Iterator[Table]:
    for side, noun in (("disease", comparison.nouns.disease), ("mirna", comparison.nouns.mirna)):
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
    noun = comparison.nouns.disease
    headings = [noun, held_out_heading(measured_in), *map(comparison.marks.label, models)]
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
            f"Up to {SHOWN_DISEASES} {plural(noun)}, those with the most held-out pairs. "
            "The file details/diseases.csv has them all."
        )
        name = f"{metric.upper()} by {noun}"
        yield table_of(comparison, f"disease-{metric}", name, headings, rows, explanation)


def run_times(comparison: Comparison, times: list[Row]) -> Table:
    unit = "block" if comparison.pooled else "split"
    rows = [
        [
            model_datum(comparison, row.model),
            number(row.records, ",d"),
            number(row.seconds, ",.2f"),
            number(row.seconds_per_record, ",.3f"),
        ]
        for row in _best_first(comparison, times)
    ]
    headings = ["model", f"{unit}s", "seconds", f"seconds per {unit}"]
    explanation = "As measured when each result was computed, perhaps by an earlier run."
    return table_of(comparison, "times", "Run times", headings, rows, explanation)


def model_datum(comparison: Comparison, model: str) -> Datum:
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
        [model_datum(comparison, model), *(own.get(column, number(math.nan)) for column in columns)]
        for model, own in data.items()
    ]
