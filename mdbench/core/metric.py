"""Metrics: from the ranks of held-out pairs to one figure."""

from abc import abstractmethod

from mdbench.core.component import Component
from mdbench.core.ranks import Ranks


class Metric(Component):
    """A figure of merit. Higher is better."""

    kind = "metric"

    @abstractmethod
    def measure(self, ranks: Ranks) -> float:
        """The figure for one split. Raise `Skip` where it has no meaning."""
