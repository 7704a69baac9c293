from collections.abc import Sequence

import torch
from torch import Tensor, nn

from mdbench import Floats, Training
from mdbench.networks import Linear, Network, constant, product
from mdbench_plugins.numerics.graph_layers import Convolutions


class MmgcnNetwork(Network):
    def __init__(
        self,
        train: Training,
        *,
        mirna_views: Sequence[Floats],
        disease_views: Sequence[Floats],
        width: int,
        rank: int,
    ) -> None:
        super().__init__(train)
        self.mirnas = _Encoder(mirna_views, width, rank)
        self.diseases = _Encoder(disease_views, width, rank)

    def forward(self) -> Tensor:
        return product(self.mirnas(), self.diseases().T)

    def loss(self) -> Tensor:
        return nn.functional.mse_loss(self(), self.known)

    def scores(self) -> Tensor:
        fitted = self.forward().double()
        shifted = fitted - fitted.min()
        return shifted / shifted.max().clamp_min(torch.finfo(fitted.dtype).tiny)


class _Encoder(nn.Module):
    def __init__(self, views: Sequence[Floats], width: int, rank: int) -> None:
        super().__init__()
        self.noise = constant(torch.randn(len(views[0]), width))
        self.views = nn.ModuleList(Convolutions(view, self.noise) for view in views)
        channels = 2 * len(views)
        self.attention = nn.Sequential(
            nn.Linear(channels, 5 * channels),
            nn.ReLU(),
            nn.Linear(5 * channels, channels),
            nn.Sigmoid(),
        )
        self.merge = Linear(channels * width, rank)

    def forward(self) -> Tensor:
        channels = [output for view in self.views for output in view()]
        weights = self.attention(torch.stack([channel.mean() for channel in channels]))
        weighted = [weight * channel for weight, channel in zip(weights, channels, strict=True)]
        return self.merge.forward(torch.cat(weighted, dim=1))
