"""Metrics: from the ranks of held-out pairs to one figure."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from mdbench.core.arrays import Floats
from mdbench.core.calls import ThresholdRule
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
    ahead: Sequence[Sequence[int]] | None = None
    """If `slope` is by the false positives of a threshold: `Calls.fp_by_entity`."""


class Metric(Component):
    """A figure of merit. Higher is better."""

    kind = "metric"
    pin_tolerance: ClassVar[float] = 0.002
    """How far a pinned figure may move, as another processor's rounding makes it do."""

    @property
    def threshold_rule(self) -> ThresholdRule | None:
        """What it passes to `Ranks.calls_at`. Under "test", its figures are marked optimistic."""
        return None

    def expanded_entries(self) -> Mapping[str, Metric]:
        """The metrics that it stands for in a suite, if several, by what each adds to a label."""
        return {}

    @abstractmethod
    def measure(self, ranks: Ranks) -> float:
        """The figure for one split. Raise `Skip` where it has no meaning."""

    def influence(self, ranks: Ranks) -> Influence | None:
        """How the figure depends on each pair. Without it there is no interval and no test."""
        return None
