import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import elu, softplus

from mdbench import Training
from mdbench.networks import Network, Sparse, constant, dropout, glorot, product
from mdbench_plugins.numerics.graph_layers import Joint, bipartite, inverse_roots
from mdbench_plugins.numerics.linear_algebra import non_negative


class LagcnNetwork(Network):
    def __init__(
        self,
        train: Training,
        *,
        width: int,
        similarity_weight: float,
        graph_rate: float,
        rate: float,
        double_sigmoid: bool,
        scores_logits: bool,
    ) -> None:
        super().__init__(train)
        self.graph_rate, self.rate, self.sizes = graph_rate, rate, list(train.shape)
        self.double_sigmoid, self.scores_logits = double_sigmoid, scores_logits
        self.graph = _normalised_graph(train, similarity_weight)
        self.features = Sparse(bipartite(train.known))
        self.known_cells = constant(np.flatnonzero(train.known))
        self.weights = nn.ParameterList(glorot(n, width) for n in (sum(self.sizes), width, width))
        self.shares = nn.Parameter(torch.tensor([0.5, 0.33, 0.25]))
        self.decoder = glorot(width, width)

    def forward(self) -> Tensor:
        spread = self.graph.dropped(self.graph_rate)
        features = dropout(self.features.values, self.rate, self.training)
        outputs = [elu(spread(self.features.times(self.weights[0], features)))]
        for weights in list(self.weights)[1:]:
            dropped = dropout(outputs[-1], self.rate, self.training)
            outputs.append(elu(spread(product(dropped, weights))))
        nodes = (self.shares[:, None, None] * torch.stack(outputs)).sum(dim=0)
        mirnas, diseases = nodes.split_with_sizes(self.sizes)
        return product(mirnas, product(diseases, self.decoder.T).T)

    def loss(self) -> Tensor:
        """Half the mean loss of the known pairs, and half that of all other cells."""
        logits = self.forward().flatten()
        if self.double_sigmoid:
            logits = logits.sigmoid()
        at_known = logits.index_select(0, self.known_cells)
        of_others = softplus(logits).sum() - softplus(at_known).sum()
        return (softplus(-at_known).mean() + of_others / max(len(logits) - len(at_known), 1)) / 2

    def scores(self) -> Tensor:
        return self.forward() if self.scores_logits else self.forward().sigmoid()

    def epoch(self, optimiser: torch.optim.Optimizer, number: int) -> float:
        step = number - 1
        wave = 1 - abs(step % 40 - 20) / 20
        for group in optimiser.param_groups:
            group["lr"] = optimiser.defaults["lr"] * (1 + 9 * 0.995**step * wave)
        return super().epoch(optimiser, number)


def _normalised_graph(train: Training, similarity_weight: float) -> Joint:
    mirnas = similarity_weight * non_negative(train.mirna_similarity)
    diseases = similarity_weight * non_negative(train.disease_similarity)
    rows = inverse_roots(mirnas.sum(axis=1) + train.known.sum(axis=1))
    columns = inverse_roots(diseases.sum(axis=1) + train.known.sum(axis=0))
    return Joint(
        mirnas * np.outer(rows, rows),
        train.known * np.outer(rows, columns),
        diseases * np.outer(columns, columns),
    )
