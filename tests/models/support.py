"""Views and comparisons that the tests of the models share."""

from functools import cache
from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import mdbench
from mdbench.core.recipe import Fusion, Ingredient, Recipe
from mdbench.core.training import Context
from mdbench.host.registry import Registry
from mdbench.verification.sample import Sample
from mdbench_plugins.similarities.gip import Gip


@cache
def classes():
    return Registry().classes("model")


NETWORKS = [name for name, model in classes().items() if "torch" in model.libraries]
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="needs the extra torch")


_SMALL = {
    "agaemd": {"width": 8, "layers": 2, "heads": 2},
    "gaemda": {"width": 32, "epochs": 1, "dropout": 0.1, "learning_rate": 0.01},
    "mkgat": {"widths": [8, 4]},
}


def quick(name):
    """A suite's entry. A network is small, gets few epochs, and chooses among them."""
    if name not in NETWORKS:
        return {"name": name}
    return {"name": name, "epochs": 3, "early_stopping": True, **_SMALL.get(name, {"width": 8})}


def marks(name):
    return [needs_torch] if name in NETWORKS else []


def build(name, **parameters):
    return classes()[name](**parameters)


def view(model, shape=(44, 28), similarity="leak-free", cold=False):
    """A simulated training set with every sort of side data. `cold` empties a row and a column."""
    whole = mdbench.training_view(
        Sample(mirnas=shape[0], diseases=shape[1]), model, None, similarity
    )
    return whole.without(whole.pairs[(whole.pairs == 1).any(axis=1)] if cold else whole.pairs[::7])


def by_hand(known, mirna_similarity=None, disease_similarity=None, **side):
    """A view of exactly these matrices. A similarity that is not given is the training kernel."""
    known = np.array(known, dtype=bool)
    fusion = Fusion((Ingredient("given", Gip()),))
    given = {"mirna": mirna_similarity, "disease": disease_similarity}
    fixed = {
        (axis, "given"): mdbench.Part.of(np.array(values, dtype=float))
        for axis, values in given.items()
        if values is not None
    }
    names = (tuple(map(str, range(size))) for size in known.shape)
    side = {name: np.array(values) for name, values in side.items()}
    return mdbench.Training(Context(*names, side, Recipe("given", fusion, fusion), fixed), known)


def distance(scores, expected):
    """Relative to `expected`, unless that has shrunk to nothing."""
    return np.linalg.norm(scores - expected) / max(np.linalg.norm(expected), 1e-3)


def auc(scores, held_out, known):
    positives, negatives = scores[tuple(held_out.T)], scores[~known]
    labels = np.arange(len(positives) + len(negatives)) < len(positives)
    return roc_auc_score(labels, np.r_[positives, negatives].astype(np.float32))
