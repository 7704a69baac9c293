"""A comparison: the models that met the same splits of one dataset under one recipe."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mdbench.report.marks import Marks, Row
from mdbench.results.settings import floors_of

if TYPE_CHECKING:
    import pandas as pd

    from mdbench.results.results import Results

KEY = ["dataset", "similarity", "protocol"]
Key = tuple[str, str, str]


@dataclass
class Comparison:
    dataset: str
    similarity: str
    protocol: str
    grid: str
    """If set, the models are the points of this grid. They compete with no other model."""
    pooled: bool
    figures: dict[tuple[str, str], Row]
    """The measured rows of `Results.table`, by model and metric."""
    matched: dict[str, Row]
    """The rows of `Results.matched`, by model. Results of format 1 have none."""
    floors: dict[str, str]
    """The label of each floor that took part, by its name."""
    common_papers: float | None
    """The share of held-out pairs with a paper in common with training, if papers were cut."""
    marks: Marks = field(init=False)

    def __post_init__(self) -> None:
        self.marks = Marks(self.figures.values(), pooled=self.pooled)

    @property
    def key(self) -> Key:
        return self.dataset, self.similarity, self.protocol

    @property
    def title(self) -> str:
        return " · ".join(filter(None, (self.dataset, self.protocol, self.similarity, self.grid)))

    @property
    def leaks(self) -> bool:
        return any(row.leaks for row in self.figures.values())

    @property
    def metrics(self) -> list[str]:
        """In the suite's order. The first is the headline."""
        return list(dict.fromkeys(metric for _, metric in self.figures))

    @property
    def matched_metric(self) -> str:
        """The label of matched-auc, or "" if no model has that figure."""
        return next((row.metric for row in self.matched.values() if row.status == "ok"), "")

    @property
    def models(self) -> list[str]:
        """Best first by the headline metric. A grid keeps its order, for it has no winner."""
        models = list(dict.fromkeys(model for model, _ in self.figures))
        if self.grid:
            return models
        return list(dict.fromkeys([row.model for row in self.ranked(self.metrics[0])] + models))

    def ranked(self, metric: str) -> list[Row]:
        rows = [row for row in self.figures.values() if row.metric == metric]
        return sorted(rows, key=lambda row: -row.mean)


def comparisons(results: Results) -> list[Comparison]:
    """All that hold a figure, grids included. Those that leak follow those that do not."""
    pooled = pooled_protocols(results)
    figures: dict[tuple[str, ...], dict[tuple[str, str], Row]] = {}
    for row in rows_of(results.table):
        if row.status == "ok" and not math.isnan(row.mean):
            group = row.dataset, row.similarity, row.protocol, row.grid
            figures.setdefault(group, {})[row.model, row.metric] = row
    matched, floors = grouped(results.matched), floors_of(results.manifest)
    found = []
    for (dataset, similarity, protocol, grid), rows in figures.items():
        models = {model for model, _ in rows}
        beside = matched.get((dataset, similarity, protocol), [])
        took_part = {
            floor: next(label for label in labels if label in models)
            for floor, labels in floors.items()
            if models.intersection(labels)
        }
        comparison = Comparison(
            dataset,
            similarity,
            protocol,
            grid,
            pooled=protocol in pooled,
            figures=rows,
            matched={row.model: row for row in beside if row.model in models},
            floors=took_part,
            common_papers=results.manifest.get("common_papers", {}).get(dataset, {}).get(protocol),
        )
        found.append(comparison)
    datasets = list(results.table["dataset"].unique())
    protocols = list(results.table["protocol"].unique())
    return sorted(
        found, key=lambda c: (datasets.index(c.dataset), protocols.index(c.protocol), c.leaks)
    )


def pooled_protocols(results: Results) -> set[str]:
    """The labels of the leave-one-out protocols."""
    return set(results.splits.loc[results.splits["split"] == "pooled", "protocol"])


def rows_of(table: pd.DataFrame) -> Iterable[Row]:
    return table.itertuples(index=False)


def grouped(table: pd.DataFrame, columns: list[str] = KEY) -> dict[tuple[str, ...], list[Row]]:
    """The rows of `table` by their values in `columns`: by default, by comparison."""
    groups: dict[tuple[str, ...], list[Row]] = {}
    keys = zip(*(table[column].tolist() for column in columns), strict=True)
    for key, row in zip(keys, rows_of(table), strict=True):
        groups.setdefault(key, []).append(row)
    return groups


def marks_across_datasets(found: list[Comparison], similarity: str, protocol: str) -> Marks:
    """For a figure that rests on several datasets: each mark that any of them carries."""
    parts = [c for c in found if (c.similarity, c.protocol, c.grid) == (similarity, protocol, "")]
    rows = (row for comparison in parts for row in comparison.figures.values())
    return Marks(rows, pooled=any(comparison.pooled for comparison in parts))
