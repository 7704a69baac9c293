"""The figures of a report, and where each is saved."""

from mdbench.core.text import file_name
from mdbench.report.comparison import Comparison


def comparison_stem(comparison: Comparison) -> str:
    labels = comparison.dataset, comparison.protocol, comparison.similarity, comparison.grid
    return _stem(*filter(None, labels))


def ranks_stem(similarity: str, protocol: str) -> str:
    return _stem(protocol, similarity, folder="figures/ranks")


def _stem(*labels: str, folder: str = "figures") -> str:
    # `file_name` never gives an underscore, so different labels cannot make the same name.
    return f"{folder}/{'_'.join(file_name(label) for label in labels)}"
