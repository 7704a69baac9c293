"""Bringing stored results of an earlier format up to today's. No stored figure changes."""

from typing import Any

from mdbench.results.settings import supplied_recipes

Stored = dict[str, Any]


def migrated(stored: Stored) -> Stored:
    return _from_format_1(stored) if stored["format"] == 1 else stored


def _from_format_1(stored: Stored) -> Stored:
    """Format 1 neither counted twins nor measured what leaks add."""
    table = stored["tables"]["table"]
    rows, supplied = len(table["model"]), supplied_recipes(stored["manifest"])
    added = {
        "untested": [""] * rows,
        "supplied": [recipe in supplied for recipe in table["similarity"]],
        "twins": [0] * rows,
        "without_twins": [None] * rows,
    }
    leak_columns = (
        "dataset similarity model protocol metric honest_recipe leaking honest difference "
        "ci_low ci_high p test reason"
    )
    leaks: dict[str, list[Any]] = {column: [] for column in leak_columns.split()}
    tables = stored["tables"] | {"table": table | added, "leaks": leaks}
    return stored | {"format": 2, "measured_in": 1, "tables": tables}
