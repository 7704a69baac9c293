"""A comparison: the models that met the same splits of one dataset under one recipe."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from mdbench.core.nouns import Nouns
from mdbench.core.text import few, file_name
from mdbench.report.marks import Marks, Row, counted
from mdbench.report.selection import first_label
from mdbench.results.from_manifest import floors_of, nouns_of
from mdbench.results.uncertainty import LEVEL

if TYPE_CHECKING:
    import pandas as pd

    from mdbench.results.results import Results

KEY = ["dataset", "similarity", "protocol"]
Key = tuple[str, str, str]
_LONGEST_NAME = 220
"""File systems allow 255 bytes, and a panel's name and a suffix are yet to come."""
_FIGURES = {"f1": "F1", "mcc": "MCC"}


class QuotedGap(NamedTuple):
    """One model minus another, with the one adjusted p-value that a report gives for it."""

    difference: float
    p: float
    low: float
    high: float


@dataclass(eq=False)
class Comparison:
    dataset: str
    similarity: str
    protocol: str
    grid: str
    """If set, the models are the points of this grid. They compete with no other model."""
    pooled: bool
    figures: dict[tuple[str, str], Row]
    """The measured rows of `Results.table`, by model and metric."""
    outcomes: dict[str, str]
    """The status of every model that was paired, with a figure or not."""
    matched: dict[str, Row]
    """The rows of `Results.matched`, by model. Results of format 1 have none."""
    tests: list[Row]
    seconds: dict[str, float]
    """For one fit, by model."""
    thresholded: dict[str, dict[str, str]]
    """As `thresholded_metrics` gives them."""
    floors: dict[str, str]
    """The label of each floor that took part, by its name."""
    focus: str
    shown: Sequence[str]
    """The methods that were chosen for print, in their order. If it is empty, all are shown."""
    common_papers: float | None
    """The share of held-out pairs with a paper in common with training, if papers were cut."""
    nouns: Nouns
    stem: str
    """What its files are called."""
    metrics: list[str]
    """Those to show, in their order. The first is the headline."""
    shows_matched: bool
    has_failed_floor: bool
    beside: Comparison | None = None
    """For a grid, the comparison of the other models on the same splits."""
    marks: Marks = field(init=False)

    def __post_init__(self) -> None:
        self.marks = Marks(self.figures.values(), pooled=self.pooled)

    @property
    def key(self) -> Key:
        return self.dataset, self.similarity, self.protocol

    @property
    def scope(self) -> dict[str, str]:
        labels = {"dataset": self.dataset, "protocol": self.protocol, "similarity": self.similarity}
        return labels | ({"grid": self.grid} if self.grid else {})

    @property
    def title(self) -> str:
        return " · ".join(self.scope.values())

    @property
    def leaks(self) -> bool:
        return any(row.leaks for row in self.figures.values())

    @property
    def main_metrics(self) -> list[str]:
        """The headline, and the others that have no table of their own."""
        headline, *others = self.metrics
        apart = {label for labels in self.thresholded.values() for label in labels}
        return [headline, *(metric for metric in others if metric not in apart)]

    @property
    def metrics_to_summarise(self) -> list[str]:
        """The main metrics, and F1 to stand for the six at a threshold, unless it is optimistic."""
        wanted = self.main_metrics + [
            label
            for rule, figures in self.thresholded.items()
            for label, figure in figures.items()
            if figure == _FIGURES["f1"] and rule != "test"
        ]
        return [metric for metric in self.metrics if metric in wanted]

    @property
    def matched_metric(self) -> str:
        """The label of matched-auc, or "" if no model has that figure."""
        measured = (row.metric for row in self.matched.values() if row.status == "ok")
        return next(measured, "") if self.shows_matched else ""

    @cached_property
    def by_metric(self) -> dict[str, dict[str, Row]]:
        """The figures, with matched-auc, by metric and then by model."""
        found: dict[str, dict[str, Row]] = {}
        for row in (*self.matched.values(), *self.figures.values()):
            if row.status == "ok":
                found.setdefault(row.metric, {})[row.model] = row
        return found

    @cached_property
    def models(self) -> list[str]:
        """Those to show. A grid keeps its order, for it has no winner."""
        if self.grid:
            return list(dict.fromkeys(model for model, _ in self.figures))
        return self.chosen(self._by_merit, self.floors.values())

    @property
    def only_floors(self) -> bool:
        return all(map(self.is_floor, self._by_merit))

    def is_floor(self, model: str) -> bool:
        return model in self.floors.values()

    def chosen(self, models: Sequence[str], floors: Collection[str]) -> list[str]:
        """Those of `models` to show. The focus and the floors cannot be left out."""
        kept = [m for m in models if not self.shown or m == self.focus or m in floors]
        return list(dict.fromkeys([*(model for model in self.shown if model in models), *kept]))

    def absence(self, model: str) -> str:
        """Why `model` lacks a figure."""
        status = self.outcomes.get(model, "not run")
        return "skipped" if status == "ok" else status

    def ranked(self, metric: str) -> list[Row]:
        """Of all models that may be the best, shown or not, best first."""
        rows = self.by_metric.get(metric, {}).items()
        eligible = (row for model, row in rows if self.grid or model not in self.in_file_order)
        return sorted(eligible, key=lambda row: -row.mean)

    def is_best(self, model: str, metric: str) -> bool:
        ranked = [] if self.grid else self.ranked(metric)
        return any(row.model == model and row.mean == ranked[0].mean for row in ranked)

    @cached_property
    def in_file_order(self) -> set[str]:
        """The models that saw the dataset's own order, which may hold the answers."""
        return {row.model for row in self.figures.values() if row.file_order}

    def gap(self, metric: str, model: str, rival: str) -> QuotedGap | None:
        """None if the two were not tested against each other."""
        return self._gaps.get((metric, model, rival))

    def beats(self, metric: str, model: str, rival: str) -> bool:
        gap = self.gap(metric, model, rival)
        return gap is not None and gap.difference > 0 and gap.p < LEVEL

    def beats_counting(self, metric: str, model: str) -> bool:
        """Whether it is significantly above every floor. One that failed has not been beaten."""
        floors = self.floors.values()
        has_all = bool(floors) and not self.has_failed_floor
        return has_all and all(self.beats(metric, model, floor) for floor in floors)

    def floors_beside(self, metric: str) -> list[Row]:
        """For a grid, the figures of the floors on the same splits."""
        if self.beside is None:
            return []
        return [row for row in self.beside.ranked(metric) if self.beside.is_floor(row.model)]

    @cached_property
    def _gaps(self) -> dict[tuple[str, str, str], QuotedGap]:
        gaps = {}
        for test in (test for test in self.tests if test.quoted):
            gap = QuotedGap(test.difference, test.p_holm, test.ci_low, test.ci_high)
            gaps[test.metric, test.model, test.reference] = gap
            turned = QuotedGap(-gap.difference, gap.p, -gap.high, -gap.low)
            gaps[test.metric, test.reference, test.model] = turned
        return gaps

    @cached_property
    def _by_merit(self) -> list[str]:
        ranked = [row.model for row in self.ranked(self.metrics[0])]
        return list(dict.fromkeys([*ranked, *(model for model, _ in self.figures)]))

    @property
    def left_out(self) -> str:
        """A note on the methods that are not shown, so that hiding them cannot flatter the rest."""
        if not (hidden := [model for model in self._by_merit if model not in self.models]):
            return ""
        subject = self.focus if self.focus in self.models else self.models[0]
        ahead = [m for m in self._by_merit[: self._by_merit.index(subject)] if m in hidden]
        who = f"with {few(ahead)}" if ahead else "none"
        count = counted(len(hidden), "other method")
        return f"Not shown: {count}, {who} ahead of {subject} by {self.metrics[0]}."


def stem_of(*labels: str) -> str:
    """A file's name, less its suffix."""
    # `file_name` never gives an underscore, so different labels cannot make the same name.
    return shortened("_".join(map(file_name, filter(None, labels))))


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else file_name(name)


def comparisons(results: Results, whole: bool = False) -> list[Comparison]:
    """All that hold a figure, grids included. Those that leak follow those that do not.

    They keep to the methods and metrics that were chosen for print, unless `whole` is true.
    """
    shown: list[str] = [] if whole else results.manifest.get("shown", [])
    chosen: list[str] = [] if whole else results.manifest.get("shown_metrics", [])
    pooled, floors = pooled_protocols(results), floors_of(results.manifest)
    matched, tests, times = map(grouped, (results.matched, results.tests, results.times))
    thresholded, found = thresholded_metrics(results), []
    for (*key, grid), rows in grouped(results.table, [*KEY, "grid"]).items():
        dataset, similarity, protocol = place = key[0], key[1], key[2]
        measured = [row for row in rows if row.status == "ok" and not math.isnan(row.mean)]
        metrics = list(dict.fromkeys(row.metric for row in measured))
        metrics = [metric for metric in chosen or metrics if metric in metrics]
        if not metrics or (grid and shown and grid not in shown):
            continue
        models = {row.model for row in measured}
        failed = {row.model: row.status for row in rows if row.status == "failed"}
        comparison = Comparison(
            dataset,
            similarity,
            protocol,
            grid,
            pooled=protocol in pooled,
            figures={(row.model, row.metric): row for row in measured},
            outcomes={row.model: row.status for row in rows} | failed,
            matched={row.model: row for row in matched.get(place, []) if row.model in models},
            tests=[] if grid else tests.get(place, []),
            seconds={row.model: row.seconds_per_fit for row in times.get(place, [])},
            thresholded=thresholded,
            floors={
                floor: next(label for label in labels if label in models)
                for floor, labels in floors.items()
                if models.intersection(labels)
            },
            focus="" if grid else results.manifest.get("focus") or "",
            shown=shown,
            common_papers=results.manifest.get("common_papers", {}).get(dataset, {}).get(protocol),
            nouns=nouns_of(results.manifest, dataset),
            stem=stem_of(
                first_label(results, "datasets", dataset),
                first_label(results, "protocols", protocol),
                similarity,
                first_label(results, "models", grid),
            ),
            metrics=metrics,
            shows_matched=not chosen or not set(chosen).isdisjoint(results.matched["metric"]),
            has_failed_floor=any(label in failed for own in floors.values() for label in own),
        )
        if comparison.models:
            found.append(comparison)
    comparisons = {each.key: each for each in found if not each.grid}
    for each in (each for each in found if each.grid):
        each.beside = comparisons.get(each.key)
    if not whole:  # Where a grid meets only floors, the grid is what the suite asks about.
        gridded = {each.key for each in found if each.grid}
        found = [c for c in found if c.grid or c.key not in gridded or not c.only_floors]
    datasets = list(results.table["dataset"].unique())
    protocols = list(results.table["protocol"].unique())
    return sorted(
        found, key=lambda c: (datasets.index(c.dataset), protocols.index(c.protocol), c.leaks)
    )


def thresholded_metrics(results: Results) -> dict[str, dict[str, str]]:
    """By the rule of their threshold: the labels of its metrics, with the figure that each is."""
    optimistic = set(results.table.loc[results.table["optimistic"], "metric"])
    rules: dict[str, dict[str, str]] = {}
    for label, entry in results.manifest.get("resolved", {}).get("metrics", {}).items():
        rule = "test" if label in optimistic else str(entry.get("threshold", ""))
        if rule and (figure := entry.get("figure")):
            rules.setdefault(rule, {})[label] = _FIGURES.get(figure, figure)
    return rules


def pooled_protocols(results: Results) -> set[str]:
    """The labels of the leave-one-out protocols."""
    return set(results.splits.loc[results.splits["split"] == "pooled", "protocol"])


def grouped(table: pd.DataFrame, columns: list[str] = KEY) -> dict[tuple[str, ...], list[Row]]:
    """The rows of `table` by their values in `columns`: by default, by comparison."""
    groups: dict[tuple[str, ...], list[Row]] = {}
    keys = zip(*(table[column].tolist() for column in columns), strict=True)
    for key, row in zip(keys, table.itertuples(index=False), strict=True):
        groups.setdefault(key, []).append(row)
    return groups


def across_datasets(found: list[Comparison], similarity: str, protocol: str) -> list[Comparison]:
    return [c for c in found if (c.similarity, c.protocol, c.grid) == (similarity, protocol, "")]


def marks_of_all(parts: list[Comparison]) -> Marks:
    """For a figure that rests on several comparisons: each mark that any of them carries."""
    rows = (row for comparison in parts for row in comparison.figures.values())
    return Marks(rows, pooled=any(comparison.pooled for comparison in parts))
