"""The quick layers against PyTorch's own dense ones."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

torch = pytest.importorskip("torch")

from mdbench.networks import Linear, Sparse, dropout, product  # noqa: E402


def assert_same_with_gradients(ours, theirs, inputs):
    upstream = torch.randn_like(theirs)
    found = [ours, *torch.autograd.grad(ours, inputs, upstream)]
    expected = [theirs, *torch.autograd.grad(theirs, inputs, upstream)]
    torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-3)


@given(st.permutations([70, 130, 260]), st.booleans(), st.booleans())
def test_a_large_product_in_any_layout(sizes, left_transposed, right_transposed):
    torch.manual_seed(0)
    a, b, c = sizes
    left = torch.randn(b, a).T if left_transposed else torch.randn(a, 2 * b)[:, :b]
    right = torch.randn(c, b).T if right_transposed else torch.randn(b, 2 * c)[:, ::2]
    inputs = left.requires_grad_(), right.requires_grad_()
    assert_same_with_gradients(product(left, right), left @ right, inputs)


def test_linear_is_pytorchs():
    layer, nodes = Linear(200, 100), torch.randn(90, 200, requires_grad=True)
    expected = torch.nn.functional.linear(nodes, layer.weight, layer.bias)
    assert_same_with_gradients(layer(nodes), expected, [nodes, *layer.parameters()])


@given(st.integers(1, 9), st.integers(1, 9), st.floats(0, 1), st.integers(0, 99))
def test_sparse_attention_is_a_masked_softmax_and_a_dense_product(height, width, density, seed):
    torch.manual_seed(seed)
    linked = torch.rand(height, width) < density
    graph = Sparse(linked.numpy())
    logits, dense = (100 * torch.randn(height, width)).requires_grad_(), torch.randn(width, 3)
    shares = logits.masked_fill(~linked, -1e9).softmax(dim=1) * linked
    ours = graph.times(dense.requires_grad_(), graph.softmax(logits[linked]))
    assert_same_with_gradients(ours, shares @ dense, [logits, dense])


@pytest.mark.parametrize("rate", [0.1, 0.6, 0.7])
def test_dropout_drops_its_share_independently_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    ones = torch.ones(501, 399)
    first, second = (dropout(ones, rate, training=True).numpy() for _ in range(2))
    assert np.unique(first) == pytest.approx([0, 1 / (1 - rate)])
    assert np.mean(first == 0) == pytest.approx(rate, abs=0.004)
    for other in (second, np.roll(first, 1)):
        assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 0.01
    assert torch.equal(dropout(ones, rate, training=False), ones)
    torch.manual_seed(0)
    assert np.array_equal(dropout(ones, rate, training=True), first)
