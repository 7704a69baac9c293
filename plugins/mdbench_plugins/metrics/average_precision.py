"""Areas under the precision-recall curve."""

from typing import Literal

import numpy as np

from mdbench import Floats, Ranks, Skip, Standings
from mdbench_plugins.metrics.listwise import Listwise, require_all_candidates


class AveragePrecision(Listwise):
    """Average precision. Tied pairs share the precision at their score, as in scikit-learn."""

    name = "ap"
    title = "AP"

    def figure_phrase(self) -> str:
        return "average precision"

    def positive_weight(self, ranks: Ranks) -> float:
        return 1.0

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        return lists.precision(self.positive_weight(ranks))

    def slope(self, lists: Standings, ranks: Ranks) -> Floats:
        return lists.precision_slope(self.positive_weight(ranks))

    def lift(self, lists: Standings, ranks: Ranks) -> Floats:
        """A pair raises the precision of every pair from its own score down."""
        held_out = lists.held_out
        gain = -self.slope(lists, ranks) / (held_out.above + held_out.tied)
        before = np.concatenate(([0.0], np.cumsum(gain)))
        start = np.searchsorted(lists.list_number, lists.list_number)
        return np.asarray(before[start + held_out.total] - before[start + held_out.above])


class ApAll(AveragePrecision):
    """Average precision with the held-out pairs weighted up to the dataset's known pairs.

    It does not shrink as folds get smaller, and is the scale of the PMFMDA paper's AUPR.
    """

    name = "ap-all"
    title = "AP of all pairs"
    per: Literal["split"] = "split"
    """Fixed: the weight belongs to the whole split."""

    def figure_phrase(self) -> str:
        return "average precision with held-out pairs weighted up to all known pairs"

    def positive_weight(self, ranks: Ranks) -> float:
        require_all_candidates(ranks)
        if not ranks.pair_level:
            raise Skip("ap-all applies only where held-out pairs are a random share of all pairs")
        if ranks.local:
            raise Skip("ap-all does not apply to a ranking within diseases")
        return ranks.known_pairs / len(ranks.score)


class DiseaseAp(AveragePrecision):
    """Average precision within each disease, averaged over the diseases with a held-out pair."""

    name = "disease-ap"
    title = "AP by disease"
    per: Literal["disease"] = "disease"
    """Fixed. Use `ap` for other lists."""


class MirnaAp(AveragePrecision):
    """Average precision within each miRNA, averaged over the miRNAs with a held-out pair."""

    name = "mirna-ap"
    title = "AP by miRNA"
    per: Literal["mirna"] = "mirna"
    """Fixed. Use `ap` for other lists."""


class TrapezoidAupr(AveragePrecision):
    """The precision-recall curve's area by the trapezoid rule. It flatters ties: prefer ap."""

    name = "aupr-trapezoid"
    title = "Trapezoid AUPR"

    def figure_phrase(self) -> str:
        return "the trapezoid area under the precision-recall curve"

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        above, _ = lists.block()
        precision_above = np.where(above > 0, lists.held_out.above / np.maximum(above, 1), 1.0)
        return np.asarray((precision_above + lists.precision()) / 2)
