"""What mdstack may see, what it must survive, and how well it ranks."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.metrics import average_precision_score, roc_auc_score

import mdbench
from mdbench.core.literature import Literature, Mentions
from mdbench.core.training import Context, Training
from mdbench.core.validation import OwnValidation
from mdbench_plugins.models.degree import Degree
from mdbench_plugins.models.mdstack import Group, MdStack, SideGroup
from mdbench_plugins.models.mdstack.descriptions import Describer
from mdbench_plugins.models.mdstack.readers import READERS
from mdbench_plugins.models.mdstack.stacking_sets import stacking_sets

QUICK = MdStack(folds=3, epochs=2)
PLAIN = MdStack(without=("recipe",))
SMALL = {"name": "simulated", "mirnas": 60, "diseases": 40}


@pytest.fixture(scope="module")
def small():
    return mdbench.training_view(SMALL, QUICK)


def bare(known, side=None, cut="pairs"):
    names = (tuple(map(str, range(size))) for size in known.shape)
    return Training(Context(*names, side or {}, cut=cut), known)


def reported(reports, shape, cut="latest", mentions=None):
    view = bare(mdbench.mask_of(reports[:, 1:], shape), cut=cut)
    return replace(view, _literature=Literature(np.unique(reports, axis=0), mentions or {}))


def fashions(papers=3000):
    """A report for each paper. Each miRNA is in fashion for a time, and five are never reported."""
    rng = np.random.default_rng(0)
    peaks, times = rng.uniform(-0.1, 1.1, 100), np.linspace(0, 1, papers)
    interest = -(((times[:, None] - peaks) / 0.2) ** 2)
    mirnas = (interest + rng.gumbel(size=interest.shape)).argmax(axis=1)
    return np.column_stack([np.arange(papers), mirnas, rng.integers(80, size=papers)]), (105, 84)


def hide(whole, new):
    """A view without a fifth of the pairs, rows or columns, and the pairs to rank."""
    if new is None:
        train = whole.without(np.random.default_rng(1).permutation(whole.pairs)[::5])
        return train, ~train.known & np.outer(train.known.any(axis=1), train.known.any(axis=0))
    ranked = np.indices(whole.shape)[int(new == "disease")] % 5 == 1
    return whole.without(np.argwhere(whole.known & ranked)), ranked


def degree(train):
    return np.outer(train.known.sum(axis=1) + 1, train.known.sum(axis=0) + 1)


@pytest.mark.parametrize("cut", ["pairs", "mirnas", "diseases", "both"])
def test_stacking_sets_label_only_hidden_pairs_and_never_a_row_emptied_by_chance(small, cut):
    found = list(stacking_sets(small, small.validation(4, cut=cut), np.random.default_rng(0)))
    assert len(found) == 4
    for stacking_set in found:
        places, seen = (stacking_set.mirnas, stacking_set.diseases), stacking_set.view.known
        assert stacking_set.labels.any()
        assert not seen[places].any()
        assert (stacking_set.labels == small.known[places]).all()
        assert (seen.any(axis=1)[stacking_set.mirnas] == (cut in ("pairs", "diseases"))).all()
        assert (seen.any(axis=0)[stacking_set.diseases] == (cut in ("pairs", "mirnas"))).all()


def test_a_fold_is_described_by_the_targets_that_were_known_then():
    reports, shape = fashions(300)
    late = Mentions(np.array([0, 1]), np.array(["TP53", "TP53"]), np.array([0, 299]), shape[0])
    train, describer = reported(reports, shape, mentions={"targets": late}), Describer()
    views = train, train.validation().train, train
    graphs = [describer.describe(view, "mirna").graphs["targets shared"] for view in views]
    assert [graph.nnz for graph in graphs] == [2, 0, 2]


def test_scores_follow_the_seed_and_not_what_else_is_asked(small):
    scores, asked = QUICK.score(small), np.eye(*small.shape, dtype=bool) & ~small.known
    assert (scores == QUICK.score(replace(small, _queries=asked)))[asked].all()
    assert (scores != QUICK.score(replace(small, seed=1))).any()


def test_it_forecasts_a_trend_and_the_reports_help():
    reports, shape = fashions()
    train = reported(reports[:2400], shape)
    ranked = ~train.known & np.outer(train.known.any(axis=1), train.known.any(axis=0))
    truth = mdbench.mask_of(reports[2400:, 1:], shape)[ranked]
    blind = MdStack(without=("recipe", "reports"))
    ours, without_reports, floor = (
        roc_auc_score(truth, scores[ranked])
        for scores in (PLAIN.score(train), blind.score(train), degree(train))
    )
    assert ours > without_reports + 0.02
    assert without_reports > 0.5 > floor


@pytest.mark.parametrize("cut", ["pairs", "papers", "latest"])
def test_a_new_disease_expects_as_many_pairs_as_the_least_studied(cut):
    train = reported(*fashions(1000), cut)
    fitted, degrees = PLAIN.fit(train), train.known.sum(axis=0)
    expected = np.exp(fitted.matrix[train.known.any(axis=1)]).sum(axis=0)
    rarest = degrees == degrees[degrees > 0].min()
    assert expected[degrees == 0].mean() == pytest.approx(expected[rarest].mean(), rel=1e-3)
    assert len(fitted.history.groupby(["new_mirna", "new_disease"])) == 3
    assert fitted.history.loss.between(0, 1).all()


@pytest.mark.parametrize("new_share", [0.02, 0.9])
def test_a_given_validation_says_where_new_diseases_stand(new_share):
    rng = np.random.default_rng(0)
    shape, diseases = (100, 300), np.arange(300)
    early = (rng.random(shape) < 0.1) & (diseases < 100)
    rates = np.where(diseases < 100, 1 - new_share, new_share * (diseases < 200))
    later = (rng.random(shape) < 0.1 * rates) & ~early
    negatives = (rng.random(shape) < 0.05) & ~early & ~later
    train = replace(
        bare(early | later, cut="given"), _given=OwnValidation(np.argwhere(later), negatives)
    )
    scores = PLAIN.score(train)
    assert (scores[:, 200:].mean() > scores[:, :100].mean()) == (new_share > 0.5)


@pytest.mark.parametrize("cut", ["latest", "papers", "given"])
def test_a_cut_that_cannot_be_made_is_learned_from_random_pairs(small, cut):
    assert (PLAIN.score(bare(small.known, cut=cut)) == PLAIN.score(bare(small.known))).all()


@settings(max_examples=25, deadline=None)
@given(
    arrays(int, st.tuples(st.integers(1, 20), st.just(3)), elements=st.integers(0, 4)),
    arrays(bool, (5, 5)),
    st.sampled_from(get_args(mdbench.Cut)),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_few_reports_get_finite_scores(reports, undated, cut):
    train = reported(reports, (5, 5), cut)
    model = MdStack(folds=2, without=("recipe",))
    assert np.isfinite(model.score(replace(train, known=train.known | undated))).all()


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


@pytest.mark.real_data
def test_it_forecasts_hmdd2_better_than_degree():
    fold = mdbench.training_view("hmdd2", MdStack()).validation()
    ranked = fold.candidates | mdbench.mask_of(fold.test, fold.train.shape)
    ours, floor = (
        average_precision_score(~fold.candidates[ranked], model.score(fold.train)[ranked])
        for model in (MdStack(), Degree())
    )
    assert ours > 1.05 * floor
