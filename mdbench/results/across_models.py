"""The tables that set models against each other. A run and a join make them in the same way."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from mdbench.core.board import FigureKey
from mdbench.results.ablations import ablations
from mdbench.results.comparisons import (
    ComparisonKey,
    Estimates,
    paired_tests,
    ranks_across_datasets,
    tests_against,
)
from mdbench.results.from_manifest import floors_of
from mdbench.results.measuring import Figures
from mdbench.results.results import Results
from mdbench.results.table_columns import COLUMNS, from_columns
from mdbench.results.uncertainty import Estimate
from mdbench.suite.read import FLOOR


def with_comparisons(results: Results, estimates: Mapping[FigureKey, Estimate]) -> Results:
    """`results` with its `tests`, `ablations` and `ranks`, and the p-values of `matched`."""
    table, manifest, floors = results.table, results.manifest, floors_of(results.manifest)
    # A grid's best point was picked on the test folds, so it competes with nothing.
    points = table.loc[table["grid"] != "", "model"].unique().tolist()
    entries = table[table["grid"] == ""]
    compared = _by_comparison(entries, estimates)
    # The file's order may hold the answers, so a model that saw it is tested but never leads.
    eligible = _by_comparison(entries[~entries["file_order"]], estimates)
    focus = {"focus": [manifest["focus"]]} if manifest.get("focus") else {}
    outcomes: dict[ComparisonKey, dict[str, Figures]] = {}
    for key, status, reason in zip(keys_of(table), table["status"], table["reason"], strict=True):
        figures = Figures(status, reason, estimates.get(key))
        outcomes.setdefault(_comparison(key), {})[key.model] = figures
    # `degree` scores 0.5 in matched-auc.
    matched = results.matched
    p_holm = {
        (key, test["model"]): test["p_holm"]
        for key, models in _by_comparison(
            matched[~matched["model"].isin(points)], estimates
        ).items()
        for test in tests_against(floors[FLOOR], models)
    }
    p_values = [p_holm.get((_comparison(key), key.model), math.nan) for key in keys_of(matched)]
    return replace(
        results,
        tests=_table("tests", paired_tests(compared, eligible, floors | focus)),
        ablations=_table("ablations", ablations(outcomes, points, manifest)),
        ranks=_table("ranks", ranks_across_datasets(eligible)),
        matched=matched.assign(p_holm=pd.Series(p_values, dtype="float64")),
    )


def keys_of(rows: pd.DataFrame) -> list[FigureKey]:
    return list(map(FigureKey, *(rows[name].tolist() for name in FigureKey._fields), strict=True))


def _comparison(key: FigureKey) -> ComparisonKey:
    return ComparisonKey(key.dataset, key.similarity, key.protocol, key.metric)


def _by_comparison(rows: pd.DataFrame, estimates: Mapping[FigureKey, Estimate]) -> Estimates:
    compared: dict[ComparisonKey, dict[str, Estimate]] = {}
    for key in keys_of(rows[rows["status"] == "ok"]):
        compared.setdefault(_comparison(key), {})[key.model] = estimates[key]
    return compared


def _table(name: str, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    rows = list(rows)
    return from_columns(name, {column: [row[column] for row in rows] for column in COLUMNS[name]})
