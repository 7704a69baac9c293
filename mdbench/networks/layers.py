"""Dense building blocks. Each equals PyTorch's own, and is quicker on a processor."""

from typing import Any, cast

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

# There oneDNN was measured at twice the speed of the default, which keeps to narrower vectors.
_WIDE_VECTORS = torch.backends.cpu.get_cpu_capability() == "AVX512"
_ONEDNN = _WIDE_VECTORS and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
_WORTH_CONVERTING = 1_000_000
"""Multiplications in the smallest product that repays a call of oneDNN."""
_NEGLIGIBLE = 1e-20


def constant(array: ArrayLike) -> Tensor:
    """A tensor that moves with its module and is not trained: int64 for indices, else float32."""
    values = np.asarray(array)
    if values.dtype.kind in "iu":
        tensor = torch.tensor(np.ascontiguousarray(values), dtype=torch.int64)
    else:
        kept = np.where(np.abs(values) < _NEGLIGIBLE, 0, values)
        tensor = torch.from_numpy(kept.astype(np.float32, order="C"))
    return nn.Buffer(tensor, persistent=False)


def glorot(rows: int, columns: int, gain: float = 1.0) -> nn.Parameter:
    """Weights uniform on +-gain sqrt(6 / (rows + columns))."""
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(rows, columns), gain))


def product(left: Tensor, right: Tensor) -> Tensor:
    """`left @ right`, for two matrices."""
    is_large = left.numel() * right.shape[1] >= _WORTH_CONVERTING
    if _ONEDNN and is_large and left.is_cpu and left.dtype == torch.float32:
        return cast(Tensor, _OneDnnProduct.apply(left, right))
    return left @ right


class _OneDnnProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, left: Tensor, right: Tensor) -> Tensor:
        ctx.save_for_backward(left, right)
        return _multiply(left, right)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor | None]:
        (left, right), (for_left, for_right) = ctx.saved_tensors, ctx.needs_input_grad
        return (
            _multiply(gradient, right.T) if for_left else None,
            _multiply_transposed(left, gradient) if for_right else None,
        )


def _multiply(left: Tensor, right: Tensor) -> Tensor:
    """Through the operator that `torch.compile` uses, which takes ordinary tensors."""
    if not right.T.is_contiguous():
        right = right.contiguous()
    return cast(Tensor, torch.ops.mkldnn._linear_pointwise(left, right.T, None, "none", [], ""))


def _multiply_transposed(left: Tensor, right: Tensor) -> Tensor:
    """left' right. The operator copies a transposed first factor, so that is the smaller one."""
    if left.shape[1] > right.shape[1]:
        return _multiply(right.T, left).T
    return _multiply(left.T, right)


class Linear(nn.Linear):
    """`torch.nn.Linear`, for a matrix with a row for each node."""

    def forward(self, input: Tensor) -> Tensor:
        output = product(input, self.weight.T)
        return output if self.bias is None else output.add_(self.bias)


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """`torch.nn.functional.dropout`, with `rate` rounded to a multiple of 1/65,536."""
    if not (values.is_cpu and training and 0 < rate < 1):
        return nn.functional.dropout(values, rate, training)
    # PyTorch draws a double for each entry, which costs more than the rest of a small layer.
    bits = np.random.SFC64(int(torch.randint(2**62, ())))
    draws = bits.random_raw(values.numel() // 4 + 1).view(np.uint16)[: values.numel()]
    kept = np.multiply(draws >= round(rate * 2**16), np.float32(1 / (1 - rate)))
    return values * torch.from_numpy(kept).view(values.shape)
