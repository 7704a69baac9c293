"""Normalised discounted cumulative gain."""

import numpy as np

from mdbench import Floats, Ints, Ranks, Standings
from mdbench_plugins.metrics.listwise import TopK


class Ndcg(TopK):
    """Gain of 1 / log2(1 + place) for each held-out pair in the top k, over the best possible."""

    name = "ndcg"
    title = "NDCG"

    def figure_phrase(self) -> str:
        return f"normalised discounted cumulative gain in the top {self.k}"

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        above, tied = lists.block()
        size = lists.held_out.total
        places = np.arange(1, min(self.k, int((above + tied).max())) + 1)
        gains = np.concatenate(([0.0], np.cumsum(1 / np.log2(1 + places))))

        def gain_of_first(count: Ints) -> Floats:
            return np.asarray(gains.take(count, mode="clip"))

        expected_gain = (gain_of_first(above + tied) - gain_of_first(above)) / tied
        return np.asarray(size * expected_gain / gain_of_first(size))
