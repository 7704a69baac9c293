"""Two worlds share their training pairs and differ in every held-out label."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mdbench
from mdbench.host.registry import Registry
from mdbench.suite.components import Builder
from mdbench_plugins.datasets.simulated import Simulated
from tests.models.support import marks, quick
from tests.run.support import first_fit

TRAINING = 190
REGISTRY = Registry()
# These three read files or run a program that the user supplies.
FROM_USERS = {"command", "predictions", "matrix"}
MODELS = [
    pytest.param(quick(name), id=name, marks=marks(name))
    for name in REGISTRY.classes("model")
    if name not in {*FROM_USERS, "paper-count"}
]
SIMILARITIES = [
    ({"name": name, "of": f"{axis}-embedding"} if name == "features" else name, axis)
    for name, similarity in REGISTRY.classes("similarity").items()
    for axis in similarity.axes
    if name not in FROM_USERS
]


class World(Simulated):
    name = "world"
    moved: bool = False

    def load(self):
        data = super().load()
        rng = np.random.default_rng(0)
        pairs = rng.permutation(data.pairs)
        if self.moved:
            pairs[TRAINING:] = rng.permutation(np.argwhere(~data.known))[: len(pairs) - TRAINING]
        return replace(data, pairs=pairs)

    def side_data(self):
        def supplied(size):
            return mdbench.Side(lambda _: np.eye(size) * 0.9 + 0.1, independent=True)

        def embedding(size):
            values = np.random.default_rng(0).normal(size=(size, 4))
            return mdbench.Side(lambda _: values, independent=True)

        def from_all_pairs(data):
            return data.known.astype(float) @ data.known.T / self.diseases

        return {
            **super().side_data(),
            "functional": mdbench.Side(from_all_pairs, independent=False),
            "mirna-embedding": embedding(self.mirnas),
            "disease-embedding": embedding(self.diseases),
            "mirna-similarity": supplied(self.mirnas),
            "disease-similarity": supplied(self.diseases),
        }


class LastPairs(mdbench.Protocol):
    name = "last-pairs"

    def splits(self, data, seed):
        yield mdbench.Split("only", data.pairs[:TRAINING], data.pairs[TRAINING:], ~data.known)


class Greedy(mdbench.Model):
    """Asks for the side data that derives from the pairs."""

    name = "greedy"
    wants = ("functional",)

    def score(self, train):
        return train.side.get("functional", np.eye(train.shape[0])) @ train.associations


def scores(moved, model, recipe):
    suite = {
        "datasets": [World(mirnas=40, diseases=30, associations=240, moved=moved)],
        "similarities": [recipe],
        "models": [model],
        "protocols": [LastPairs()],
        "keep-scores": True,
    }
    return first_fit(suite).matrix


def leaks(model, recipe):
    return not np.array_equal(scores(False, model, recipe), scores(True, model, recipe))


def recipe_of(similarity, axis, **more):
    return {"name": "trial", "mirna": "gip", "disease": "gip", axis: [similarity], **more}


@pytest.mark.parametrize("recipe", ["leak-free", "gip"])
@pytest.mark.parametrize("model", MODELS)
def test_no_held_out_label_changes_any_score(model, recipe):
    assert not leaks(model, recipe)


@pytest.mark.parametrize(("similarity", "axis"), SIMILARITIES)
def test_no_held_out_label_changes_any_similarity(similarity, axis):
    assert not leaks("ncpmda", recipe_of(similarity, axis))


@pytest.mark.parametrize("model", MODELS)
def test_the_same_test_catches_the_published_recipe(model):
    inputs = Builder(REGISTRY, Path()).build("model", model).inputs()
    assert leaks(model, "published") == any("similarities" in names for names in inputs)


def test_the_same_test_catches_a_composed_recipe_that_asks_for_all_pairs():
    assert leaks("ncpmda", recipe_of("cosine", "mirna", **{"all-pairs": True}))


def test_side_data_from_the_pairs_reaches_neither_models_nor_leak_free_recipes():
    assert not leaks(Greedy(), "published")
    assert not leaks("ncpmda", recipe_of({"name": "functional", "supplied": True}, "mirna"))


def test_tuning_sees_no_held_out_label():
    assert not leaks({"name": "rlsmda", "tune": {"over": {"eta": [0.1, 1, 10]}}}, "leak-free")


def test_the_view_is_read_only():
    train = mdbench.training_view("simulated", Greedy())
    parts = train.similarities("disease").parts.values()
    arrays = [train.known, train.associations, train.pairs, train.queries, train.mirna_similarity]
    for array in [*arrays, *train.side.values(), *(part.values for part in parts)]:
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.setflags(write=True)
