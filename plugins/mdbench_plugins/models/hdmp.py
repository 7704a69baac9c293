"""HDMP: weighted k most similar neighbours."""

from itertools import product

import numpy as np
from pydantic import Field

from mdbench import Floats, Ints, Mask, State, Training
from mdbench_plugins.numerics.linear_algebra import sparse
from mdbench_plugins.numerics.neighbours import graph, nearest
from mdbench_plugins.numerics.staged import TwoStageModel


class Hdmp(TwoStageModel):
    """A vote of the most similar miRNAs, in which members of one family or cluster count more.

    F[i,j] is the sum of Sm[i,v] A[v,j] f g over the neighbours v of i. If i and v share a family,
    f = 1 + (the share of that family linked to j) / alpha, and otherwise 1. g is the same for
    genomic clusters, with beta. A dataset without families or clusters has f = 1 or g = 1.
    """

    name = "hdmp"
    title = "HDMP"
    wants = ("family", "cluster")
    new_mirna = True
    deterministic = True
    search_space = {"neighbours": [20, 5, 50, 150, 400]}
    citation = """@article{xuan2013hdmp,
  author = {Xuan, Ping and others},
  title = {Prediction of {microRNAs} associated with human diseases based on weighted k most
    similar neighbors},
  journal = {PLoS ONE}, volume = {8}, pages = {e70204}, year = {2013}
}"""

    neighbours: int = Field(20, ge=1)
    """k, the miRNAs that vote."""
    alpha: float = Field(4.0, gt=0)
    """The divisor of a family's boost."""
    beta: float = Field(4.0, gt=0)
    """The divisor of a cluster's boost."""
    groups: bool = True
    """Whether to use families and clusters where the dataset has them."""

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        wants = self.wants if self.groups else ()
        return self.needs, wants

    def start(self, train: Training) -> State:
        neighbours, similarities = nearest(train.mirna_similarity, self.neighbours)
        return {"neighbours": neighbours, "similarities": similarities}

    def resume(self, train: Training, state: State) -> Floats:
        neighbours, scores = state["neighbours"], np.zeros(train.shape)
        by_family = self._boosts(train, "family", neighbours, self.alpha)
        by_cluster = self._boosts(train, "cluster", neighbours, self.beta)
        # Neighbours are of four sorts, by what they share with the miRNA. Each sort votes at once.
        for (in_family, f), (in_cluster, g) in product(by_family, by_cluster):
            voters = graph(neighbours, state["similarities"] * (in_family & in_cluster))
            voters.eliminate_zeros()
            scores += f * g * (voters @ train.associations)
        return scores

    def _boosts(
        self, train: Training, kind: str, neighbours: Ints, divisor: float
    ) -> list[tuple[Mask, Floats | float]]:
        """The neighbours outside and inside each miRNA's group, with the factor of each sort."""
        if not self.groups or kind not in train.side:
            return [(np.ones(neighbours.shape, dtype=bool), 1.0)]
        labels = train.side[kind]
        _, group, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        members = sparse(np.arange(len(sizes))[:, None] == group)
        shares = members @ train.associations / sizes[:, None]
        shared = (group[neighbours] == group[:, None]) & (labels != "")[:, None]
        return [(~shared, 1.0), (shared, (1 + shares / divisor)[group])]
