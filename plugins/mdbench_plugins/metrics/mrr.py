"""Mean reciprocal rank."""

import numpy as np

from mdbench import Floats, Ranks, Standings
from mdbench_plugins.metrics.listwise import TopOfList


class Mrr(TopOfList):
    """Mean of 1 / rank, each held-out pair being ranked against the candidates alone."""

    name = "mrr"
    title = "MRR"

    def figure_phrase(self) -> str:
        return "mean reciprocal rank"

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        from scipy.special import digamma

        # The mean of 1 / rank over the places of a tie is a difference of harmonic numbers.
        above, tied, _ = lists.candidates
        harmonic_span: Floats = digamma(above + tied + 2.0) - digamma(above + 1.0)
        return np.asarray(harmonic_span / (tied + 1))
