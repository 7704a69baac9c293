"""What mdstack may see, what it must survive, and how well it ranks."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.metrics import average_precision_score, roc_auc_score

import mdbench
from mdbench.core.training import Context, Training
from mdbench_plugins.models.mdstack import Group, MdStack, SideGroup
from mdbench_plugins.models.mdstack.folds import inner_folds
from mdbench_plugins.models.mdstack.readers import READERS

QUICK = MdStack(folds=3, epochs=2)
SMALL = {"name": "simulated", "mirnas": 60, "diseases": 40}


@pytest.fixture(scope="module")
def small():
    return mdbench.training_view(SMALL, QUICK)


def bare(known, side=None):
    names = (tuple(map(str, range(size))) for size in known.shape)
    return Training(Context(*names, side or {}), known)


def hide(whole, new):
    """A view without a fifth of the pairs, rows or columns, and the pairs to rank."""
    if new is None:
        train = whole.without(np.random.default_rng(1).permutation(whole.pairs)[::5])
        return train, ~train.known & np.outer(train.known.any(axis=1), train.known.any(axis=0))
    ranked = np.indices(whole.shape)[int(new == "disease")] % 5 == 1
    return whole.without(np.argwhere(whole.known & ranked)), ranked


def degree(train):
    return np.outer(train.known.sum(axis=1) + 1, train.known.sum(axis=0) + 1)


@pytest.mark.parametrize("new", [None, "mirna", "disease"])
def test_inner_folds_label_only_hidden_pairs_and_permitted_negatives(small, new):
    reserved = ~small.known & (np.random.default_rng(0).random(small.shape) < 0.5)
    train, times_hidden = replace(small, _reserved=reserved), np.zeros(small.shape, dtype=int)
    for fold in inner_folds(train, new, 4, np.random.default_rng(0)):
        places, seen = (fold.mirnas, fold.diseases), fold.view.known
        assert fold.labels.any()
        assert not seen[places].any()
        assert not reserved[places].any()
        assert (fold.labels == train.known[places]).all()
        assert (seen.any(axis=1)[fold.mirnas] == (new != "mirna")).all()
        assert (seen.any(axis=0)[fold.diseases] == (new != "disease")).all()
        times_hidden += train.known & ~seen
    assert (times_hidden == train.known).all()


def test_scores_follow_the_seed_and_not_the_queries(small):
    scores = QUICK.score(small)
    assert (scores == QUICK.score(replace(small, _queries=np.eye(*small.shape, dtype=bool)))).all()
    assert (scores != QUICK.score(replace(small, seed=1))).any()


def test_resuming_on_the_same_view_gives_the_same_scores(small):
    train = small.without(small.pairs[(small.pairs < 2).any(axis=1)])
    assert (QUICK.resume(train, QUICK.start(train)) == QUICK.score(train)).all()


def test_every_declared_kind_of_side_data_is_read():
    assert {*READERS["mirna"], *READERS["disease"]} == set(get_args(SideGroup))


@pytest.mark.parametrize("group", ["family", "semantic", "recipe", "profiles", "regression"])
def test_leaving_out_a_group_changes_the_scores(small, group):
    ablated = QUICK.model_copy(update={"without": (group,)})
    assert (ablated.score(small.shown_to(ablated)) != QUICK.score(small)).any()


def test_with_every_group_left_out_it_ranks_by_popularity(small):
    model = MdStack(folds=3, without=get_args(Group))
    assert model.inputs() == ((), ())
    scores = model.score(small.shown_to(model))
    assert np.corrcoef(scores.ravel(), np.log(degree(small)).ravel())[0, 1] > 0.7


@settings(max_examples=25, deadline=None)
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=5)))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_tiny_matrix_with_blank_side_data_gets_finite_scores(known):
    side = {}
    for size, readers in zip(known.shape, READERS.values(), strict=True):
        for name in readers:
            numeric = name in ("expression", "semantic") or name.endswith("similarity")
            side[name] = np.full((size, size), np.nan) if numeric else np.full(size, "")
    scores = MdStack(folds=2, without=("recipe",)).score(bare(known, side))
    assert scores.shape == known.shape
    assert np.isfinite(scores).all()


def test_it_finds_blocks_with_no_side_data():
    blocks = np.equal.outer(np.arange(60) % 4, np.arange(48) % 4)
    known = blocks & (np.random.default_rng(0).random(blocks.shape) < 0.6)
    scores = MdStack(folds=5, without=("recipe",)).score(bare(known))
    assert roc_auc_score(blocks[~known], scores[~known]) > 0.97


@pytest.mark.parametrize("new", [None, "mirna", "disease"])
def test_it_beats_degree_on_simulated_data(new):
    whole = mdbench.training_view("simulated", QUICK)
    train, ranked = hide(whole, new)
    ours, floor = (
        average_precision_score(whole.known[ranked], scores[ranked])
        for scores in (QUICK.score(train), degree(train))
    )
    assert ours > 1.1 * floor


@pytest.mark.real_data
def test_its_lead_on_hmdd2_holds_without_cold_pairs():
    whole = mdbench.training_view("hmdd2", MdStack())
    train, warm = hide(whole, None)
    truth, scores, floor = whole.known[warm], MdStack().score(train)[warm], degree(train)[warm]
    assert roc_auc_score(truth, scores) > roc_auc_score(truth, floor) + 0.015
    assert average_precision_score(truth, scores) > average_precision_score(truth, floor) + 0.08
