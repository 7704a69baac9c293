"""Where the figures and tables of a report are saved. A stem is a path less its suffix."""

from mdbench.core.text import file_name
from mdbench.drawing.table import Table
from mdbench.report.comparison import Comparison

_LONGEST_NAME = 245
"""File systems allow 255 bytes, suffix included."""


def comparison_stem(comparison: Comparison, *parts: str, folder: str = "figures") -> str:
    labels = comparison.dataset, comparison.protocol, comparison.similarity, comparison.grid
    return stem(folder, *filter(None, labels), *parts)


def ranks_stem(similarity: str, protocol: str) -> str:
    return stem("figures/ranks", protocol, similarity)


def table_stem(table: Table) -> str:
    labels = [*table.scope.values(), *table.variant.values()] or ["all"]
    return stem(f"tables/{table.kind}", *labels)


def stem(folder: str, *labels: str) -> str:
    # `file_name` never gives an underscore, so different labels cannot make the same name.
    name = "_".join(map(file_name, labels))
    return f"{folder}/{name if len(name) <= _LONGEST_NAME else file_name(name)}"
