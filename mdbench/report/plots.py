"""The charts of one comparison: its curves, those of each fold, and the course of training."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from mdbench.drawing import Style, method_styles
from mdbench.report.charts import FIGURES, Chart, LegendEntry, Line, Plots
from mdbench.report.comparison import Comparison, grouped, shortened, stem_of
from mdbench.report.marks import Row
from mdbench.report.selection import first_label
from mdbench.results.from_manifest import floors_of
from mdbench.results.results import Results
from mdbench.runner.record import CHOSEN

_MOST_PICKED = 8
_BEST_PICKED = 3
_LEAST_RANGE = 0.1
_FOCUS_WIDTH = 2.0
_FOLD_WIDTH = 0.7
_COUNTERS = ("epoch", "step", "sweep", "iteration")
_MEAN = "mean"


def styles_of(results: Results) -> dict[str, Style]:
    """One style for each method, throughout a report. A floor keeps its own under any label."""
    floors = {labels[0]: name for name, labels in floors_of(results.manifest).items() if labels}
    focus = results.manifest.get("focus", "")
    # Those that are shown get the first styles, which differ most.
    first = list(filter(None, (focus, *results.manifest.get("shown", ()))))
    labels = [*first, *results.table.loc[results.table["grid"] == "", "model"]]
    styles = method_styles(label for label in labels if label not in floors)
    styles |= {label: styles[name] for label, name in floors.items()}
    if focus:
        styles[focus] = replace(styles[focus], width=_FOCUS_WIDTH)
    return styles


class Plotter:
    def __init__(self, results: Results) -> None:
        self.styles, self._results = styles_of(results), results
        self._curves, self._hits, self._bands, self._histories = map(
            grouped, (results.curves, results.hits, results.bands, results.histories)
        )

    def curves(self, comparison: Comparison) -> Plots:
        """ROC, precision and recall, hits at k and degree bands, as far as they were measured."""
        key = comparison.key
        hits = _lines(comparison, ((r.model, r.k, r.hits) for r in self._hits.get(key, [])))
        title = comparison.nouns.worded("Hits in a disease's top k")
        charts = [
            *(
                replace(chart, lines=_lines(comparison, _points(self._curves.get(key, []), curve)))
                for curve, chart in self._empty_curves(comparison).items()
            ),
            Chart("hits", title, "k", "Mean hits", hits, markers=True, from_zero=True),
            *islice(_band_charts(comparison, self._bands.get(key, [])), 1),
        ]
        charts = [replace(chart, least_range=_LEAST_RANGE) for chart in charts if chart.lines]
        stems = [f"{FIGURES}/panels/{comparison.stem}_{chart.name}" for chart in charts]
        return Plots(charts, self.legend(comparison), stems, comparison.metrics[0])

    def legend(self, comparison: Comparison) -> list[LegendEntry]:
        models = comparison.models
        picked = {*models[:_BEST_PICKED], comparison.focus, *comparison.floors.values()}
        return [
            LegendEntry(
                model,
                self.styles[model],
                comparison.marks.of(model),
                {m: row.mean for (own, m), row in comparison.figures.items() if own == model},
                picked=len(models) <= _MOST_PICKED or model in picked,
            )
            for model in models
        ]

    def training(self, comparison: Comparison) -> Plots:
        """For each model that kept a history, its loss and validation figures, a line a split."""
        rows = self._histories.get(comparison.key, [])
        charts, stems = [], []
        for model in comparison.models:
            own = list(_history_charts(comparison, model, [r for r in rows if r.model == model]))
            charts += own
            stems += [self._stem("training", comparison, model)] * len(own)
        splits = list(dict.fromkeys(line.label for chart in charts for line in chart.lines))
        styles = method_styles(splits)
        legend = [LegendEntry(split, replace(styles[split], marker="")) for split in splits]
        return Plots(charts, legend, stems)

    def folds(
        self, comparison: Comparison, model: str, means: Plots, folds: list[Row], figures: list[Row]
    ) -> Plots:
        """One model's curve on each split, with its mean. `figures` are its rows of `splits`."""
        splits = list(dict.fromkeys(row.split for row in folds))
        styles = method_styles(splits)
        [whole] = (entry for entry in means.legend if entry.label == model)
        legend = [
            LegendEntry(_MEAN, Style("#000000", (), "", _FOCUS_WIDTH), figures=whole.figures)
        ] + [
            LegendEntry(
                split,
                replace(styles[split], marker="", width=_FOLD_WIDTH),
                figures={row.metric: row.value for row in figures if row.split == split},
            )
            for split in splits
        ]
        charts = []
        for curve, chart in self._empty_curves(comparison).items():
            lines = [
                Line(split, points)
                for split in splits
                if (points := [(r.x, r.y) for r in folds if (r.split, r.curve) == (split, curve)])
            ]
            if lines:
                [drawn] = (each for each in means.charts if each.name == chart.name)
                lines += [line._replace(label=_MEAN) for line in drawn.lines if line.label == model]
                title = f"{chart.title}: {comparison.marks.label(model)}"
                charts.append(replace(chart, title=title, lines=lines))
        stems = [self._stem("folds", comparison, model, c.name) for c in charts]
        return Plots(charts, legend, stems)

    def _empty_curves(self, comparison: Comparison) -> dict[str, Chart]:
        """By the name of the curve in `Results.curves`."""
        named = {first_label(self._results, "metrics", each): each for each in comparison.metrics}
        area = named.get("auc", comparison.metrics[0])
        rates = "False positive rate", "True positive rate"
        roc = Chart("roc", "ROC", *rates, [], from_zero=True, metric=area)
        # The curve drawn is the one whose area the suite reports first.
        label = next((label for label in named if label in ("ap", "ap-all")), "")
        area = named.get(label, comparison.metrics[0])
        curve, scale = (
            ("pr-all", "Precision among all pairs") if label == "ap-all" else ("pr", "Precision")
        )
        title = "Precision and recall"
        return {
            "roc": roc,
            curve: Chart("pr", title, "Recall", scale, [], from_zero=True, metric=area),
        }

    def _stem(self, folder: str, comparison: Comparison, model: str, chart: str = "") -> str:
        name = f"{comparison.stem}_{stem_of(first_label(self._results, 'models', model), chart)}"
        return f"{FIGURES}/{folder}/{shortened(name)}"


def _points(rows: list[Row], curve: str) -> Iterator[tuple[str, float, float]]:
    return ((row.model, row.x, row.y) for row in rows if row.curve == curve)


def _lines(comparison: Comparison, points: Iterable[tuple[str, float, float]]) -> list[Line]:
    """A line for each model that is shown, from points of model, x and y."""
    found: dict[str, list[tuple[float, float]]] = {}
    for model, x, y in points:
        if not math.isnan(y):
            found.setdefault(model, []).append((x, y))
    return [Line(model, found[model]) for model in comparison.models if model in found]


def _band_charts(comparison: Comparison, bands: list[Row]) -> Iterator[Chart]:
    """A chart for each side that spans two bands or more. New diseases all fall in one."""
    for side, noun in (("disease", comparison.nouns.disease), ("mirna", comparison.nouns.mirna)):
        own = [row for row in bands if row.side == side and not math.isnan(row.local_auc)]
        names = list(dict.fromkeys(row.band for row in own))
        if len(names) > 1:
            lines = _lines(comparison, ((r.model, names.index(r.band), r.local_auc) for r in own))
            labels = f"Training pairs of the {noun}", f"AUC within the {noun}"
            ticks: dict[float, str] = dict(enumerate(names))
            yield Chart("bands", "Degree bands", *labels, lines, markers=True, x_ticks=ticks)


def _history_charts(comparison: Comparison, model: str, rows: list[Row]) -> Iterator[Chart]:
    steps: dict[str, dict[int, dict[str, float]]] = {}
    for row in rows:
        steps.setdefault(row.split, {}).setdefault(row.step, {})[row.figure] = row.value
    logged = list(dict.fromkeys(row.figure for row in rows))
    figures = [name for name in logged if "loss" in name.lower() or name.lower().startswith("val")]
    counter = next((name for name in _COUNTERS if name in logged), "step")
    for figure in figures or [name for name in logged if name not in (*_COUNTERS, CHOSEN)][:2]:
        lines = [line for name, own in steps.items() for line in _runs(name, own, counter, figure)]
        if lines:
            x_label = counter.capitalize()
            if any(line.dots for line in lines):
                x_label += " (dot: the one chosen)"
            y_label = figure.replace("_", " ")
            yield Chart(figure, comparison.marks.label(model), x_label, y_label, lines)


def _runs(
    split: str, steps: Mapping[int, Mapping[str, float]], counter: str, figure: str
) -> Iterator[Line]:
    """A line for each run of training. A new one begins where the counter goes back."""
    points: list[tuple[float, float]] = []
    dots: list[tuple[float, float]] = []
    for step, logged in steps.items():
        point = logged.get(counter, step + 1), logged.get(figure, math.nan)
        if any(map(math.isnan, point)):
            continue
        if points and point[0] <= points[-1][0]:
            yield Line(split, points, dots=dots)
            points, dots = [], []
        points.append(point)
        if logged.get(CHOSEN):
            dots.append(point)
    if points:
        yield Line(split, points, dots=dots)
