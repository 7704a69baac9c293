"""Bringing stored results of an earlier format up to today's. No stored figure changes."""

from typing import Any

from mdbench.results.settings import supplied_recipes

Stored = dict[str, Any]
_NEW_IN_2 = {
    "leaks": "dataset similarity model protocol metric honest_recipe leaking honest difference "
    "ci_low ci_high p test reason",
    "matched": "dataset similarity model protocol metric mean std n status reason ci_low ci_high "
    "interval untested without_twins p_holm",
}


def migrated(stored: Stored) -> Stored:
    return _from_format_1(stored) if stored["format"] == 1 else stored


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
    empty: Stored = {
        name: {column: [] for column in columns.split()} for name, columns in _NEW_IN_2.items()
    }
    tables = stored["tables"] | {"table": table | added} | empty
    return stored | {"format": 2, "measured_in": 1, "tables": tables}
