"""Metrics: from the ranks of held-out pairs to one figure."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple

from mdbench.core.arrays import Floats
from mdbench.core.component import Component
from mdbench.core.ranks import Ranks, Standings


class Influence(NamedTuple):
    """A figure taken apart. Each array has a number for every held-out pair of `lists`."""

    lists: Standings
    credit: Floats
    """The figure is `lists.mean(credit)`."""
    slope: Floats
    """The derivative of the credit by the logarithm of the count of candidates ahead."""
    lift: Floats | float = 0.0
    """What the pair's presence adds to the credits of its list, if they depend on each other."""
    bounds: tuple[float, float] | None = None
    """The least and the greatest possible figure, which an interval then stays within."""


class Metric(Component):
    """A figure of merit. Higher is better."""

    kind = "metric"
    pin_tolerance: ClassVar[float] = 0.002
    """How far a pinned figure may move, as another processor's rounding makes it do."""

    @abstractmethod
    def measure(self, ranks: Ranks) -> float:
        """The figure for one split. Raise `Skip` where it has no meaning."""

    def influence(self, ranks: Ranks) -> Influence | None:
        """How the figure depends on each pair. Without it there is no interval and no test."""
        return None
