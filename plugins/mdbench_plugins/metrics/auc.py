"""The area under the ROC curve."""

from typing import Literal

from mdbench import Floats, Ranks, Standings
from mdbench_plugins.metrics.listwise import Listwise


class Auc(Listwise):
    """The chance that a held-out pair outranks a candidate. Ties get half credit."""

    name = "auc"
    title = "AUC"
    # A swap of two neighbours moves it far less than it moves a figure of the top places.
    pin_tolerance = 0.0005

    def figure_phrase(self) -> str:
        return "the area under the ROC curve"

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        return lists.candidates.share_below()

    def slope(self, lists: Standings, ranks: Ranks) -> Floats:
        return self.credit(lists, ranks) - 1


class DiseaseAuc(Auc):
    """AUC within each disease, averaged over the diseases with a held-out pair."""

    name = "disease-auc"
    title = "AUC by disease"
    per: Literal["disease"] = "disease"
    """Fixed. Use `auc` for other lists."""


class MirnaAuc(Auc):
    """AUC within each miRNA, averaged over the miRNAs with a held-out pair."""

    name = "mirna-auc"
    title = "AUC by miRNA"
    per: Literal["mirna"] = "mirna"
    """Fixed. Use `auc` for other lists."""
