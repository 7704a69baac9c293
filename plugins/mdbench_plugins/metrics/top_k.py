"""Held-out pairs near the top of a list. A tie across the cut-off counts by its expected share."""

from mdbench import Floats, Ranks, Standings
from mdbench_plugins.metrics.listwise import TopK


class Hits(TopK):
    """How many held-out pairs are among the top k."""

    name = "hits"

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, self.k

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        return lists.chance_in_top(self.k) * lists.held_out.total


class Precision(TopK):
    """The share of the top k places that held-out pairs take."""

    name = "precision"

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        return lists.chance_in_top(self.k) * lists.held_out.total / self.k


class Recall(TopK):
    """The share of the held-out pairs that are among the top k."""

    name = "recall"

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        return lists.chance_in_top(self.k)
