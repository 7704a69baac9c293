"""AGAEMD's attention. Each head has its own copy of the graph, so one product serves them all."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import coo_array, eye_array, kron
from torch import Tensor, nn

from mdbench import Mask
from mdbench.networks import Sparse, constant, dropout
from mdbench_plugins.numerics.graph_layers import bipartite

SLOPE = 0.2


class Neighbours(nn.Module):
    """For each node and head, the sum over neighbours k of w_ik Z_k.

    w_i = dropout(softmax(e_i)), where e_ik = a . leakyrelu(Z_i + Z_k). That is the same in both
    directions, so it is computed once for each edge.
    """

    def __init__(self, links: Mask, heads: int) -> None:
        super().__init__()
        self.graph = Sparse(kron(bipartite(links), eye_array(heads), format="csr"))
        ends = np.sort(np.column_stack([self.graph.rows, self.graph.columns]), axis=1)
        head = ends[:, 0] % heads
        edges, edge_of = np.unique(np.column_stack([head, ends]), axis=0, return_inverse=True)
        self.edge_of, self.ends = constant(edge_of), constant(edges[:, 1:])
        touching = edges[:, 1:].ravel(), np.arange(len(edges)).repeat(2)
        shape = self.graph.height, len(edges)
        self.incidence = Sparse(coo_array((np.ones(2 * len(edges)), touching), shape))

    def forward(self, mixed: Tensor, attention: Tensor, rate: float) -> Tensor:
        """From nodes x (heads width) to nodes x heads x width."""
        by_head = mixed.view(-1, attention.shape[1])
        logits = _EdgeLogits.apply(by_head, attention, self)  # type: ignore[no-untyped-call]
        shares = self.graph.softmax(logits.index_select(0, self.edge_of))
        sums = self.graph.times(by_head, dropout(shares, rate, self.training))
        return sums.view(-1, *attention.shape)


class _EdgeLogits(torch.autograd.Function):
    """e, with a gradient worked out by hand: autograd would make four more arrays of edges x width.

    With s the slope of the leaky ReLU at Z_i + Z_k, e_ik = (a s) . (Z_i + Z_k). So with
    T_i = sum over k of g_ik s, where g is the gradient of e, Z_i gets a T_i and a gets Z . T.
    """

    @staticmethod
    def forward(ctx: Any, mixed: Tensor, attention: Tensor, neighbours: Neighbours) -> Tensor:
        sums = nn.functional.embedding_bag(neighbours.ends, mixed, mode="sum")
        nn.functional.leaky_relu_(sums, SLOPE)
        by_head = sums.view(len(attention), len(sums) // len(attention), attention.shape[1])
        logits = torch.cat([edges @ head for edges, head in zip(by_head, attention, strict=True)])
        ctx.incidence = neighbours.incidence
        ctx.save_for_backward(mixed, attention, sums.sign_().clamp_min_(SLOPE))
        return logits

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        mixed, attention, slopes = ctx.saved_tensors
        at_ends = gradient.index_select(0, ctx.incidence.columns)
        totals = ctx.incidence.times(slopes, at_ends).view(-1, *attention.shape)
        for_attention = (totals * mixed.view_as(totals)).sum(dim=0)
        return totals.mul_(attention).view_as(mixed), for_attention, None
