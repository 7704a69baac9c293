"""Each network, trained for a few epochs, against its equations and a hand-written Adam."""

import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.models.support import build, distance, view

torch = pytest.importorskip("torch")

from mdbench.core.seeding import seeded  # noqa: E402
from mdbench.networks import dropout  # noqa: E402
from oracles import networks as literal  # noqa: E402

CASES = [
    ("nimcgcn", {}),
    ("nimcgcn", {"last_relu": False}),
    ("mmgcn", {}),
    ("gaemda", {"epochs": 1}),
    ("gaemda", {"epochs": 1, "negative_edges": False, "zero_fill": True}),
    ("agaemd", {"width": 12}),
    ("minimda", {}),
    ("minimda", {"train_graph_layers": True, "separate_orders": True, "decoder_relu": True}),
    ("mkgat", {}),
    ("mkgat", {"exact_solves": True, "random_start": False, "zero_fill": True}),
    ("lagcn", {"epochs": 45}),
    ("lagcn", {"double_sigmoid": False, "scores": "logits"}),
]


def bent(values, rate, training=True):
    """In the place of dropout. It keeps zeros, and shows where it was applied and at what rate."""
    return values * (1 - rate / 2 * values.tanh()) if training else values


def drawn_by(model, train):
    with seeded(train.seed):
        network = model.network(train)
    weights = {name: each.double().detach() for name, each in network.named_parameters()}
    others = {
        name: each.double() if each.is_floating_point() else each
        for name, each in network.named_buffers()
        if name.endswith(("noise", "coefficients", "samples.mirnas", "samples.diseases"))
    }
    return {name: each.clone().requires_grad_() for name, each in weights.items()} | others


@pytest.mark.parametrize("cold", [False, True])
@pytest.mark.parametrize(("name", "parameters"), CASES)
def test_training_follows_the_equations(name, parameters, cold, monkeypatch):
    model = build(name, **{"epochs": 4, **parameters})
    train = view(model, shape=(30, 24), cold=cold)
    case = literal.Case(model, train, drawn_by(model, train))
    for module in [each for key, each in sys.modules.items() if key.startswith("mdbench_plugins")]:
        if vars(module).get("dropout") is dropout:
            monkeypatch.setattr(module, "dropout", bent)
    untrained = literal.LITERAL[name].forward(case, None).detach().numpy()
    losses, expected = literal.fit(case, bent)

    fitted = model.fit(train)
    by_epoch = np.reshape(losses, (model.epochs, -1)).mean(axis=1)
    assert_allclose(fitted.history["loss"], by_epoch, rtol=1e-3)
    # Measured against how far training moved the scores, since a few steps move them little.
    assert distance(fitted.matrix - untrained, expected.numpy() - untrained) < 0.01
