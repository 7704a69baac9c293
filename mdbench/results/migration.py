"""Bringing stored results of an earlier format up to today's. No stored figure changes."""

from operator import itemgetter
from typing import Any

from mdbench.results.comparisons import quoted
from mdbench.results.from_manifest import supplied_recipes
from mdbench.results.table_columns import PAIRING

Stored = dict[str, Any]
_pairing = itemgetter(*PAIRING)
_NEW_IN_2 = {
    "leaks": "dataset similarity model protocol metric honest_recipe leaking honest difference "
    "ci_low ci_high p test reason",
    "matched": "dataset similarity model protocol metric mean std n status reason ci_low ci_high "
    "interval untested without_twins p_holm",
}
_NEW_IN_3 = {
    "ablations": "dataset similarity model protocol metric kind change reference "
    "reference_similarity mean reference_mean difference ci_low ci_high p p_holm test reason",
    "seeds": "dataset similarity model protocol metric split seed value",
    "thresholds": "dataset similarity model protocol rule split seed threshold tp fp fn tn "
    "optimistic",
    "split_curves": "dataset similarity model protocol split curve x y",
    "histories": "dataset similarity model protocol split step figure value",
}


def migrated(stored: Stored) -> Stored:
    if stored["format"] == 1:
        stored = _from_format_1(stored)
    if stored["format"] == 2:
        stored = _from_format_2(stored)
    if stored["format"] == 3:
        stored = _from_format_3(stored)
    if stored["format"] == 4:
        stored = _from_format_4(stored)
    return stored


def _from_format_1(stored: Stored) -> Stored:
    """Format 1 did not count twins, nor measure matched-auc or what leaks add."""
    table = stored["tables"]["table"]
    rows, supplied = len(table["model"]), supplied_recipes(stored["manifest"])
    added = {
        "untested": [""] * rows,
        "supplied": [recipe in supplied for recipe in table["similarity"]],
        "twins": [0] * rows,
        "without_twins": [None] * rows,
    }
    tables = stored["tables"] | {"table": table | added} | _empty(_NEW_IN_2)
    return stored | {"format": 2, "measured_in": 1, "tables": tables}


def _from_format_2(stored: Stored) -> Stored:
    """Format 2 had one seed, and no focus, thresholds or histories."""
    tables = stored["tables"] | _empty(_NEW_IN_3)
    figures = tables["table"]["n"]
    tables["table"] |= {
        "seeds": [min(count, 1) for count in figures],
        "seed_std": [None] * len(figures),
        "optimistic": [False] * len(figures),
    }
    tables["tests"] |= {"quoted": quoted(_rows(tables["tests"]))}
    pooled = {
        _pairing(row): row["pairs"] for row in _rows(tables["splits"]) if row["split"] == "pooled"
    }
    times = _rows(tables["times"])
    fits = [pooled.get(_pairing(row), row["records"]) for row in times]
    each = [round(row["seconds"] / count, 6) for row, count in zip(times, fits, strict=True)]
    tables["times"] |= {"fits": fits, "seconds_per_fit": each}
    return stored | {"format": 3, "tables": tables}


def _from_format_3(stored: Stored) -> Stored:
    """Format 3 showed every model the dataset's own order, so that marks none of them out."""
    table = stored["tables"]["table"]
    table["file_order"] = [False] * len(table["model"])
    return stored | {"format": 4}


def _from_format_4(stored: Stored) -> Stored:
    """Format 4 had no joined rows."""
    table = stored["tables"]["table"]
    table["source"] = [""] * len(table["model"])
    return stored | {"format": 5}


def _empty(tables: dict[str, str]) -> Stored:
    return {name: {column: [] for column in columns.split()} for name, columns in tables.items()}


def _rows(table: Stored) -> list[dict[str, Any]]:
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
