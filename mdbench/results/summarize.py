"""From the records of a run to its tables."""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from mdbench.core.component import Guard, unguarded
from mdbench.core.metric import Metric
from mdbench.core.ranks import Ranks
from mdbench.errors import MdbenchError, Skip, describe
from mdbench.results import breakdowns
from mdbench.results.columns import COLUMNS, PAIRING, from_columns
from mdbench.results.comparisons import Contest, paired_tests, ranks_across_datasets
from mdbench.results.results import Results
from mdbench.results.uncertainty import Estimate, bootstrap, overlap
from mdbench.runner.record import Cell
from mdbench.suite.read import FLOOR

POOLED = "pooled"
_COPIED = ("leaks", "simulated", "development", "external", "grid", "dropped", "note")


class _Tables:
    """The columns of every table, while they grow."""

    def __init__(self) -> None:
        self.columns: dict[str, dict[str, list[Any]]] = {
            name: {column: [] for column in columns} for name, columns in COLUMNS.items()
        }

    def add_row(self, name: str, row: Mapping[str, Any]) -> None:
        for column, values in self.columns[name].items():
            values.append(row[column])

    def add_rows(self, name: str, shared: Mapping[str, Any], columns: Mapping[str, Any]) -> None:
        count = len(next(iter(columns.values())))
        for column, values in self.columns[name].items():
            values.extend(columns[column] if column in columns else [shared[column]] * count)


def summarize(
    cells: Sequence[Cell],
    metrics: Mapping[str, Metric],
    manifest: Mapping[str, Any],
    disease_names: Mapping[str, Sequence[str]] | None = None,
    guard: Guard = unguarded,
) -> Results:
    """Measure and compare `cells`. Without `disease_names`, by dataset, diseases are numbered."""
    tables = _Tables()
    contests: dict[Contest, dict[str, Estimate]] = {}
    for cell in cells:
        splits = _splits(cell)
        for label, metric in metrics.items():
            work = partial(_estimate, metric, splits, manifest.get("seed", 0))
            estimate = _measure(tables, cell, splits, label, partial(guard, metric, work))
            # A grid's best point was picked on the test folds, so it competes with nothing.
            if estimate and not cell.grid:
                contest = Contest(cell.dataset, cell.similarity, cell.protocol, label)
                contests.setdefault(contest, {})[cell.model] = estimate
        if splits:
            tables.add_row("times", _pairing(cell) | _times(cell))
        if splits and not cell.grid:
            names = (disease_names or {}).get(cell.dataset, ())
            for name, columns in _breakdowns(list(splits.values()), names):
                tables.add_rows(name, _pairing(cell), columns)

    models = manifest.get("resolved", {}).get("models", {})
    floors = [label for label, entry in models.items() if entry.get("name") == FLOOR] or [FLOOR]
    for row in paired_tests(contests, floors):
        tables.add_row("tests", row)
    for row in ranks_across_datasets(contests):
        tables.add_row("ranks", row)
    frames = {name: from_columns(name, columns) for name, columns in tables.columns.items()}
    return Results(**frames, manifest=dict(manifest))


def _pairing(cell: Cell) -> dict[str, Any]:
    return {column: getattr(cell, column) for column in PAIRING}


def _splits(cell: Cell) -> dict[str, Ranks]:
    if cell.status != "ok":
        return {}
    # Copies, so that what Ranks caches is freed with them.
    splits = {name: replace(record.ranks) for name, record in cell.records.items()}
    if any(ranks.pooled for ranks in splits.values()):
        return {POOLED: Ranks.concatenate(list(splits.values()))}
    return splits


def _measure(
    tables: _Tables,
    cell: Cell,
    splits: Mapping[str, Ranks],
    label: str,
    measure: Callable[[], Estimate],
) -> Estimate | None:
    """Add the rows of one pairing and metric, and return its figures if it has any."""
    estimate, status, reason = None, cell.status, cell.reason
    if status == "ok":
        try:
            estimate = measure()
        except Skip as skip:
            status, reason = "skipped", str(skip)
        except Exception as error:  # A faulty metric must not cost the run its other figures.
            status, reason = "failed", f"The metric failed: {describe(error)}"

    row = _pairing(cell) | {column: getattr(cell, column) for column in _COPIED}
    row |= {"metric": label, "status": status, "reason": reason, "n": 0, "interval": ""}
    row |= dict.fromkeys(("mean", "std", "ci_low", "ci_high"), math.nan)
    row["way"] = "+".join(sorted({record.way for record in cell.records.values()}))
    if estimate:
        row |= {"mean": estimate.mean, "std": estimate.std, "n": len(estimate.values)}
        row["ci_low"], row["ci_high"], _, row["interval"] = estimate.inference()
        per_split = {
            "split": list(estimate.values),
            "value": list(estimate.values.values()),
            "pairs": [len(splits[split].score) for split in estimate.values],
            "tuned": [_tuned(cell, split) for split in estimate.values],
        }
        tables.add_rows("splits", row, per_split)
        if cell.grid:
            tables.add_row("grid", row | {"point": json.dumps(dict(cell.point))})
    tables.add_row("table", row)
    return estimate


def _estimate(metric: Metric, splits: Mapping[str, Ranks], seed: int) -> Estimate:
    """The figures of the splits for which `metric` has a meaning."""
    values, skipped = {}, Skip("the protocol made no split")
    for name, ranks in splits.items():
        try:
            values[name] = float(metric.measure(ranks))
        except Skip as skip:
            skipped = skip
    if not values:
        raise skipped
    if not all(map(math.isfinite, values.values())):
        raise MdbenchError("it returned NaN or infinity. Raise Skip where it has no meaning.")
    if len(values) == 1:
        return Estimate(values, resampled=bootstrap(metric, splits[next(iter(values))], seed))
    return Estimate(values, overlap(splits))


def _tuned(cell: Cell, split: str) -> str:
    """As JSON. Pooled blocks that chose differently give a list of their choices."""
    records = [cell.records[split]] if split in cell.records else cell.records.values()
    choices = dict.fromkeys(json.dumps(dict(record.tuned)) for record in records if record.tuned)
    listed = ", ".join(choices)
    return f"[{listed}]" if len(choices) > 1 else listed


def _times(cell: Cell) -> dict[str, Any]:
    seconds = sum(record.seconds for record in cell.records.values())
    return {
        "records": len(cell.records),
        "seconds": round(seconds, 6),
        "seconds_per_record": round(seconds / len(cell.records), 6),
    }


def _breakdowns(
    splits: Sequence[Ranks], names: Sequence[str]
) -> Iterator[tuple[str, breakdowns.Columns]]:
    if not any(len(ranks.score) for ranks in splits):
        return
    last = max(ranks.disease.max(initial=0) for ranks in splits)
    names = names or [str(index) for index in range(last + 1)]
    tables: dict[str, Callable[[Sequence[Ranks]], breakdowns.Columns]] = {
        "diseases": partial(breakdowns.diseases, names=names),
        "bands": breakdowns.bands,
        "hits": breakdowns.hits,
        "warm": breakdowns.warm,
        "curves": breakdowns.curves,
    }
    for name, breakdown in tables.items():
        with suppress(Skip):
            yield name, breakdown(splits)
