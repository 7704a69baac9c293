"""One head of AGAEMD's attention. A head's arrays fit in the processor's cache, and six do not."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import coo_array
from torch import Tensor, nn

from mdbench import Mask
from mdbench.networks import Sparse, constant, dropout
from mdbench_plugins.numerics.graph_layers import bipartite

SLOPE = 0.2


class Neighbours(nn.Module):
    """For each node i, the sum over its neighbours k of w_ik Z_k.

    w_i = dropout(softmax(e_i)), where e_ik = a . leakyrelu(Z_i + Z_k). That is the same in both
    directions, so it is computed once for each edge.
    """

    def __init__(self, links: Mask) -> None:
        super().__init__()
        self.graph = Sparse(bipartite(links))
        ends = np.sort(np.column_stack([self.graph.rows, self.graph.columns]), axis=1)
        edges, edge_of = np.unique(ends, axis=0, return_inverse=True)
        self.ends, self.edge_of = constant(edges), constant(edge_of)
        touching = edges.ravel(), np.arange(len(edges)).repeat(2)
        shape = self.graph.height, len(edges)
        self.incidence = Sparse(coo_array((np.ones(edges.size), touching), shape))

    def forward(self, mixed: Tensor, attention: Tensor, rate: float) -> Tensor:
        logits = _EdgeLogits.apply(mixed, attention, self)
        shares = self.graph.softmax(logits.index_select(0, self.edge_of))
        return self.graph.times(mixed, dropout(shares, rate, self.training))


class _EdgeLogits(torch.autograd.Function):
    """e, with a gradient worked out by hand: autograd would make several arrays of edges x width.

    With s the slope of the leaky ReLU at Z_i + Z_k, e_ik = (a s) . (Z_i + Z_k). So with
    T_i = sum over k of g_ik s, where g is the gradient of e, Z_i gets a T_i and a gets Z . T.
    """

    @staticmethod
    def forward(ctx: Any, mixed: Tensor, attention: Tensor, neighbours: Neighbours) -> Tensor:
        sums = nn.functional.embedding_bag(neighbours.ends, mixed.detach(), mode="sum")
        logits = nn.functional.leaky_relu_(sums, SLOPE) @ attention
        ctx.incidence = neighbours.incidence
        ctx.save_for_backward(mixed, attention, sums.sign_().clamp_min_(SLOPE))
        return logits

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        mixed, attention, slopes = ctx.saved_tensors
        totals = ctx.incidence.times(slopes, gradient.index_select(0, ctx.incidence.columns))
        for_attention = (totals * mixed).sum(dim=0)
        return totals.mul_(attention), for_attention, None
