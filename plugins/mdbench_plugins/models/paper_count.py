"""The floor where whole papers are held out."""

import numpy as np

from mdbench import Floats, Model, Skip, Training

_UNSTUDIED = 0.05
# As a share of the training papers, so that it needs no dates and suits a dataset of any size.
_HALF_LIFE = 0.25


class PaperCount(Model):
    """The floor where papers are held out: the miRNA's share of papers x the disease's.

    Each training paper shares a weight of 1 among its pairs, so a screen of 200 miRNAs counts as
    much as a study of one. The score is (the row's sum + 0.05) x (the column's sum + 0.05).

    In a forecast, a paper's weight halves with each quarter of the training papers that follows it.
    """

    name = "paper-count"
    needs = ()
    new_disease = True
    new_mirna = True
    deterministic = True

    def score(self, train: Training) -> Floats:
        if train.reports is None:
            raise Skip("paper-count needs PMIDs, and a protocol that holds out whole papers")
        paper, mirna, disease = train.reports.T
        weight = 1 / np.bincount(paper)[paper]
        if train.cut == "latest":
            later_share = (paper.max() - paper) / (paper.max() + 1)
            weight *= 0.5 ** (later_share / _HALF_LIFE)
        mirnas, diseases = train.shape
        return np.outer(
            np.bincount(mirna, weight, mirnas) + _UNSTUDIED,
            np.bincount(disease, weight, diseases) + _UNSTUDIED,
        )

    def memory(self, mirnas: int, diseases: int) -> int:
        return 8 * mirnas * diseases
