"""Metrics: from the ranks of held-out pairs to one figure."""

from abc import abstractmethod
from typing import ClassVar

from mdbench.core.arrays import Floats
from mdbench.core.component import Component
from mdbench.core.ranks import Ranks, Standings


class Metric(Component):
    """A figure of merit. Higher is better."""

    kind = "metric"
    pin_tolerance: ClassVar[float] = 0.002
    """How far a pinned figure may move, as another processor's rounding makes it do."""

    @abstractmethod
    def measure(self, ranks: Ranks) -> float:
        """The figure for one split. Raise `Skip` where it has no meaning."""

    def linear_form(self, ranks: Ranks) -> tuple[Standings, Floats] | None:
        """Standings, and a credit for each pair, such that `standings.mean(credit)` is the figure.

        Optional. It makes the bootstrap over diseases one matrix product. Without it, `measure`
        is called on each resample.
        """
        return None
