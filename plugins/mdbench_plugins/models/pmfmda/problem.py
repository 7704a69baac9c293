"""What PMFMDA's objective is made of on one training set. Both solvers read it."""

from typing import NamedTuple

import numpy as np

from mdbench import Floats, Training
from mdbench_plugins.numerics.linear_algebra import non_negative, single, sparse


class Side(NamedTuple):
    """The terms of the miRNAs, or of the diseases."""

    rows: slice
    """Its rows of the factors, which are U stacked on V."""
    similarity: Floats
    ridge: float
    """lu or lv, on the size of its factors."""
    weight: float
    """l1 or l2, on its similarity."""


class Problem:
    def __init__(
        self, train: Training, ridges: tuple[float, float], weights: tuple[float, float]
    ) -> None:
        self.associations = sparse(train.known, np.float32)
        self._pair_mirnas, self._pair_diseases = train.pairs.T.copy()
        mirna_similarity = non_negative(single(train.mirna_similarity))
        disease_similarity = non_negative(single(train.disease_similarity))
        mirnas = train.shape[0]
        self.mirnas = Side(slice(mirnas), mirna_similarity, ridges[0], weights[0])
        self.diseases = Side(slice(mirnas, None), disease_similarity, ridges[1], weights[1])

    def split(self, stacked: Floats) -> tuple[Floats, Floats]:
        """The miRNAs' rows and the diseases', as views."""
        return stacked[self.mirnas.rows], stacked[self.diseases.rows]

    def known_scores(self, mirna_factors: Floats, disease_factors: Floats) -> Floats:
        """U V' at the known pairs, in the order of `associations.data`."""
        scores: Floats = np.einsum(
            "ij,ij->i",
            mirna_factors.take(self._pair_mirnas, axis=0),
            disease_factors.take(self._pair_diseases, axis=0),
        )
        return scores
