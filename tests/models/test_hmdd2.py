"""Figures on HMDD v2.0, leak-free, over one 5-fold. `pytest -s` prints them."""

import numpy as np
import pytest

import mdbench
from oracles.models import LITERAL
from tests.models.support import auc, build, distance

pytestmark = pytest.mark.real_data

# From a separate implementation of each method, on the same folds.
REFERENCES = [
    ("rlsmda", {}, 0.8444),
    ("rlsmda", {"variant": "no-inverse"}, 0.8829),
    ("rwrmda", {}, 0.7563),
    ("rwrmda", {"seeds": "binary"}, 0.8921),
    ("rwrmda", {"restart": 0.1, "seeds": "binary"}, 0.8667),
    ("ncpmda", {}, 0.9125),
    ("ncpmda", {"variant": "epsilon"}, 0.8805),
    ("cmfmda", {}, 0.8668),
    ("imcmda", {}, 0.8375),
    ("wbsmda", {}, 0.8172),
    ("hdmp", {"groups": False}, 0.8355),
    ("grnmf", {}, 0.8933),
    ("amvml", {}, 0.8809),
    ("nrlmf", {}, 0.9117),
    ("mclpmda", {}, 0.9223),
    ("lplns", {}, 0.9132),
    ("lfemda", {}, 0.9084),
]


def folds_for(model):
    whole = mdbench.training_view("hmdd2", model)
    pairs = np.random.default_rng(0).permutation(mdbench.load("hmdd2").pairs)
    return [(whole.without(fold), fold, whole.known) for fold in np.array_split(pairs, 5)]


def mean_auc(model, folds):
    mean = np.mean([auc(model.score(train), *answers) for train, *answers in folds])
    print(f"\n{model.name} {model.model_dump(exclude_defaults=True)}: {mean:.4f}")
    return mean


@pytest.fixture(scope="module")
def folds():
    return folds_for(build("ncpmda"))


@pytest.mark.parametrize(("name", "parameters", "expected"), REFERENCES, ids=str)
def test_auc_agrees_with_the_reference(folds, name, parameters, expected):
    assert mean_auc(build(name, **parameters), folds) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(("name", "published"), [("imipmf", 0.891), ("pmamca", 0.882)])
def test_expression_weighted_models_reach_their_papers_level(name, published):
    model = build(name)
    folds = folds_for(model)
    assert mean_auc(model, folds) > published
    train, *answers = folds[0]
    literal = auc(LITERAL[name](model, train), *answers)
    assert auc(model.score(train), *answers) == pytest.approx(literal, abs=0.001)


def test_fast_imcmda_leaves_the_rank_one_plateau_as_the_exact_iteration_does(folds):
    train, *answers = folds[0]
    fast, exact = (build("imcmda", solver=solver).score(train) for solver in ("fast", "exact"))
    assert distance(fast, exact) < 0.03
    assert auc(fast, *answers) == pytest.approx(auc(exact, *answers), abs=0.001)
