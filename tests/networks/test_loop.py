"""Seeding, negatives, early stopping, the device, and what the authors' quirks imply."""

import importlib.util
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import mdbench
from tests.models.support import NETWORKS, build, by_hand, view

torch = pytest.importorskip("torch")

from mdbench.networks import Network, NetworkModel, Samples  # noqa: E402


class Peaked(NetworkModel):
    """Ranks by popularity at epoch 7, and with more noise the further from it."""

    name = "peaked"

    def network(self, train):
        VIEWS.append(train)
        return _Peaked(train)


class _Peaked(Network):
    def __init__(self, train):
        super().__init__(train)
        self.weight, self.age = torch.nn.Parameter(torch.zeros(1)), 0
        self.noise = torch.randn(train.shape)

    def epoch(self, optimiser, number):
        self.age = number
        return 1 / number

    def scores(self):
        popularity = self.known.sum(1, keepdim=True) * self.known.sum(0)
        return popularity + 1000 * abs(self.age - 7) * self.noise


VIEWS = []


def test_early_stopping_chooses_on_validation_pairs_then_trains_on_all():
    VIEWS.clear()
    model = Peaked(early_stopping=True, patience=5)
    train = mdbench.training_view("simulated", model)
    fitted = model.fit(train)

    inner, final = VIEWS
    assert final is train
    assert_array_equal(inner.known, train.validation().train.known)
    assert not np.array_equal(inner.disease_similarity, train.disease_similarity)
    history = fitted.history.set_index("epoch")
    assert history.index.tolist() == list(range(1, 13))
    assert history["chosen"].dropna().index.tolist() == [history["validation_auc"].idxmax()] == [7]
    assert_array_equal(fitted.matrix, np.outer(train.known.sum(1), train.known.sum(0)))


def test_a_loss_that_diverges_is_an_error():
    model = build("nimcgcn", learning_rate=1e12, width=8, last_relu=False)
    with pytest.raises(mdbench.MdbenchError, match="lower `learning_rate`"):
        model.fit(view(model))


def test_samples_are_the_training_pairs_and_as_many_distinct_others():
    train = view(build("degree"))
    samples = Samples(train)
    assert len(np.unique(samples.pairs, axis=0)) == 2 * len(train.pairs)
    assert_array_equal(samples.labels, train.known[tuple(samples.pairs.T)])
    assert samples.labels.sum() == len(train.pairs)
    assert len(Samples(by_hand([[1, 1], [1, 0]])).pairs) == 4


@pytest.mark.parametrize("name", NETWORKS)
def test_the_seed_decides_everything(name):
    model = build(name, epochs=1)
    train = view(model, shape=(12, 10))
    before = torch.get_rng_state()
    first, again, other = (model.fit(replace(train, seed=seed)).matrix for seed in (0, 0, 1))
    assert_array_equal(first, again)
    assert not np.array_equal(first, other)
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("name", NETWORKS)
def test_no_tensor_stays_behind_when_a_network_moves_to_another_device(name):
    model = build(name)
    network = model.network(view(model, shape=(12, 10))).to("meta")
    held = [each for module in network.modules() for each in vars(module).values()]
    assert not any(isinstance(each, torch.Tensor) for each in held)
    assert network.loss().is_meta and network.eval().scores().is_meta


def test_minimda_ranks_mirnas_alike_for_every_disease_until_it_is_repaired():
    def interaction(**parameters):
        model = build("minimda", epochs=5, **parameters)
        logits = torch.tensor(model.fit(view(model)).matrix).logit()
        return (logits - logits[:1] - logits[:, :1] + logits[0, 0]).abs().max()

    assert interaction() < 1e-5 < 0.01 < interaction(decoder_relu=True)


def test_agaemd_keeps_its_targets_out_of_its_graph_and_stops_on_a_plateau():
    model = build("agaemd", width=4, layers=1, heads=1, plateau=3)
    train = view(model)
    network = model.network(train)
    targets = network.samples.pairs[network.samples.labels == 1]
    graph = network.for_training.neighbours.graph
    edges = set(zip(graph.rows.tolist(), (graph.columns - train.shape[0]).tolist(), strict=True))
    assert len(targets) == pytest.approx(len(train.pairs) / 4, abs=1)
    assert len(edges) == 2 * (len(train.pairs) - len(targets))
    assert edges.isdisjoint(map(tuple, targets.tolist()))
    losses = model.fit(train).history["loss"]
    assert losses.argmin() == len(losses) - 4


def test_mmgcn_takes_views_that_hold_no_pairs():
    model = build("mmgcn", second_views="side-data", epochs=1, width=8)
    train = view(model)
    assert "sequence" in train.side
    kernels = build("mmgcn", epochs=1, width=8).fit(train).matrix
    assert not np.allclose(model.fit(train).matrix, kernels)


def test_a_new_network_is_short_and_learns(tmp_path):
    source = mdbench.new("model", "mine", tmp_path, torch=True) / "src/mdbench_model_mine/model.py"
    assert len(list(filter(None, source.read_text().splitlines()))) <= 30
    spec = importlib.util.spec_from_file_location("mine", source)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    model = module.MineModel(epochs=60)
    split = mdbench.training_view("simulated", model).validation()
    fitted = model.fit(split.train)
    assert split.auc(fitted.matrix) > 0.65
    assert fitted.history["chosen"].sum() == 1
