"""Graphs as sparse matrices, whose products take the place of message passing."""

from typing import Any, Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from mdbench.networks.layers import constant


class Sparse(nn.Module):
    """A matrix's non-zero entries, row by row: their `rows`, `columns` and `values`."""

    def __init__(self, matrix: Any) -> None:
        """`matrix` is a NumPy or SciPy array."""
        super().__init__()
        entries = csr_array(matrix, dtype=np.float64, copy=True)
        entries.sum_duplicates()
        entries.eliminate_zeros()
        self.height, width = entries.shape
        rows = np.repeat(np.arange(self.height), np.diff(entries.indptr))
        self.rows, self.columns = constant(rows), constant(entries.indices)
        self.values, self.row_starts = constant(entries.data), constant(entries.indptr[:-1])
        by_column = np.argsort(entries.indices, kind="stable")
        self.by_column, self.rows_by_column = constant(by_column), constant(rows[by_column])
        self.column_starts = constant(np.searchsorted(entries.indices[by_column], np.arange(width)))

    @classmethod
    def averaging(cls, links: Any) -> Self:
        """With each row divided by its sum, so that `times` takes the mean over neighbours."""
        links = csr_array(links, dtype=np.float64)
        sums = abs(links).sum(axis=1)
        return cls(links / np.where(sums > 0, sums, 1)[:, None])

    def times(self, dense: Tensor, values: Tensor | None = None) -> Tensor:
        """This matrix times `dense`. `values`, such as attention, replace its own."""
        values = self.values if values is None else values
        sums = _weighted_sums(self.columns, dense.detach(), self.row_starts, values)
        attached: Tensor = _DenseGradient.apply(sums, dense, values.detach(), self)
        return attached

    def transposed_times(self, dense: Tensor, values: Tensor) -> Tensor:
        """For use in a backward pass."""
        reordered = values.index_select(0, self.by_column)
        return _weighted_sums(self.rows_by_column, dense, self.column_starts, reordered)

    def softmax(self, values: Tensor) -> Tensor:
        """One value for each entry, made into shares of its row."""
        zeros = values.new_zeros(self.height)
        greatest = zeros.scatter_reduce(0, self.rows, values.detach(), "amax", include_self=False)
        raised = (values - greatest.index_select(0, self.rows)).exp()
        return raised / zeros.index_add(0, self.rows, raised).index_select(0, self.rows)


def _weighted_sums(picked: Tensor, dense: Tensor, starts: Tensor, weights: Tensor) -> Tensor:
    # This is a sparse product, three times quicker than that of PyTorch's sparse tensors.
    return nn.functional.embedding_bag(
        picked, dense.contiguous(), starts, mode="sum", per_sample_weights=weights.contiguous()
    )


class _DenseGradient(torch.autograd.Function):
    """The gradient for the dense factor, without the sort that PyTorch would make at each step."""

    @staticmethod
    def forward(ctx: Any, sums: Tensor, dense: Tensor, values: Tensor, matrix: Sparse) -> Tensor:
        ctx.matrix = matrix
        ctx.save_for_backward(values)
        return sums.detach()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        if not ctx.needs_input_grad[1]:
            return gradient, None, None, None
        return gradient, ctx.matrix.transposed_times(gradient, *ctx.saved_tensors), None, None
