"""Held-out pairs near the top of a list. A tie across the cut-off counts by its expected share."""

import numpy as np

from mdbench import Floats, Ranks, Standings
from mdbench_plugins.metrics.listwise import TopK


class Hits(TopK):
    """How many held-out pairs are among the top k."""

    name = "hits"
    title = "Hits"

    def figure_phrase(self) -> str:
        return f"hits in the top {self.k}"

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, self.k

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        return np.asarray(lists.chance_in_top(self.k) * lists.held_out.total)


class Precision(TopK):
    """The share of the top k places that held-out pairs take."""

    name = "precision"
    title = "Precision"

    def figure_phrase(self) -> str:
        return f"precision in the top {self.k}"

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        return np.asarray(lists.chance_in_top(self.k) * lists.held_out.total / self.k)


class Recall(TopK):
    """The share of the held-out pairs that are among the top k."""

    name = "recall"
    title = "Recall"

    def figure_phrase(self) -> str:
        return f"recall in the top {self.k}"

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        return lists.chance_in_top(self.k)
