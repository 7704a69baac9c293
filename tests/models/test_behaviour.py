"""Cases worked on paper, declared abilities, and leave-one-out."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mdbench
from oracles.models import LITERAL
from tests.models.support import NETWORKS, build, by_hand, classes, distance, view

KNOWN = [[1, 0], [0, 1], [0, 0]]
MIRNAS = [[1, 0.5, 0.8], [0.5, 1, 0.2], [0.8, 0.2, 1]]
DISEASES = [[1, 0.4], [0.4, 1]]


def offering(shortcut):
    return [name for name in LITERAL if classes()[name].leave_one_out == shortcut]


@pytest.mark.parametrize(
    "name", sorted(classes().keys() - {*NETWORKS, "command", "predictions", "paper-count"})
)
def test_a_model_declares_itself_deterministic_just_if_no_seed_changes_its_scores(name):
    model = build(name)
    train = view(model)
    one, other = (model.score(replace(train, seed=seed)) for seed in (0, 1))
    assert model.deterministic == np.array_equal(one, other)


def test_wbsmda_scores_a_cold_mirna_by_its_own_side():
    scores = build("wbsmda").score(by_hand(KNOWN, MIRNAS, DISEASES))
    assert_allclose(scores[2], [0.8 / 0.2, 0.2 / 0.8], rtol=1e-6)


def test_ncpmda_on_paper():
    scores = build("ncpmda").score(by_hand(KNOWN, MIRNAS, DISEASES))
    assert scores[0, 1] == pytest.approx((0.5 + 0.4) / (1.89**0.5 + 1.16**0.5))


def test_hdmp_boosts_a_shared_family_but_not_a_missing_one():
    train = by_hand(KNOWN, MIRNAS, family=["a", "b", "a"], cluster=["", "", ""])
    assert_allclose(build("hdmp").score(train)[2], [0.8 * (1 + 0.5 / 4), 0.2])


def test_rwrmda_is_the_limit_of_its_walk():
    train = by_hand(KNOWN, MIRNAS)
    visits, transitions = train.associations, np.array(MIRNAS) / np.sum(MIRNAS, axis=0)
    for _ in range(60):
        visits = 0.7 * transitions @ visits + 0.3 * train.associations
    assert_allclose(build("rwrmda", restart=0.3).score(train), visits, rtol=1e-5)


def test_amvml_solves_its_sylvester_equation():
    # With two entities a side, each graph can only be the one edge between them.
    train, laplacian = by_hand([[1, 0], [0, 0]]), np.array([[1, -1], [-1, 1]])
    scores = build("amvml", alpha=0.3, beta=0.1).score(train)
    left_side = scores + 0.6 * laplacian @ scores + 0.2 * scores @ laplacian
    assert_allclose(left_side, train.associations, atol=1e-6)


def test_expression_weights_on_paper():
    nan = np.nan
    sides = {
        "expression": [[0, 2], [3, nan], [2, 2], [nan, nan]],
        "cohort-expression": [[nan, 5], [nan, 1], [nan, nan], [nan, nan]],
    }
    train = by_hand(np.eye(4, 2), **sides)

    def weights(**parameters):
        return build("imipmf", weight_floor=0.4, **parameters).expression_weights(train)

    assert_allclose(weights()[:, 1], [0.4, 1, 0.6, 0.4], rtol=1e-6)
    assert_allclose(weights(expression_scale="log")[:, 1], [0.4, 1, 0.7, 0.4], rtol=1e-6)
    assert_allclose(weights(expression="cohort").T, [[0.4, 1, 0.6, 0.4], [1, 0.4, 0.6, 0.4]], 1e-6)


@pytest.mark.parametrize("name", ["imipmf", "pmamca"])
def test_with_no_expression_unknown_pairs_get_the_floor(name):
    model, ignoring = build(name, penalty=0.2), build(name, penalty=0.2, expression="none")
    train = view(model)
    scores = model.score(by_hand(train.known))
    assert_array_equal(scores, ignoring.score(train))
    assert distance(scores, model.score(train)) > 0.05


def test_cohort_weights_skip_a_dataset_with_no_cohorts():
    with pytest.raises(mdbench.Skip, match="cohort-expression"):
        mdbench.training_view("simulated", build("imipmf", expression="cohort"))


@pytest.mark.parametrize("name", ["rwrmda", "imcmda", "grnmf", "mclpmda"])
def test_negative_similarities_are_declined(name):
    with pytest.raises(mdbench.Skip, match="negative"):
        build(name).score(by_hand(KNOWN, np.array(MIRNAS) - 0.3, DISEASES))


@pytest.mark.parametrize("name", LITERAL)
def test_declared_cold_starts_give_a_ranking(name):
    model = build(name)
    scores = model.score(view(model, cold=True))
    assert np.ptp(scores[1]) > 0 or not model.new_mirna
    assert np.ptp(scores[:, 1]) > 0 or not model.new_disease


@pytest.mark.parametrize("name", offering("exact"))
def test_exact_shortcuts_equal_a_literal_refit(name):
    model = build(name)
    whole = view(model, similarity="published")
    state, train = model.start(whole.without(whole.pairs[:40])), whole.without(whole.pairs[:1])
    assert distance(model.resume(train, state), LITERAL[name](model, train)) < 1e-4


@pytest.mark.parametrize("name", offering("warm"))
def test_a_warm_start_moves_to_the_refit_and_leaves_its_state_alone(name):
    model = build(name, rank=1)  # At rank 1, a refit has only one minimum to go to.
    whole = mdbench.training_view("simulated", model)
    block = whole.pairs[::45]
    state, train = model.start(whole.without(block)), whole.without(block[:1])
    before = {key: values.copy() for key, values in state.items()}
    refitted, resumed = model.score(train), model.resume(train, state)
    unmoved = state["mirna_factors"] @ state["disease_factors"].T
    assert distance(resumed, refitted) < 0.6 * distance(unmoved, refitted)
    for key, values in before.items():
        assert_array_equal(state[key], values)


def test_the_random_control_follows_the_seed():
    model = build("random")
    first, again, other = (
        model.score(mdbench.training_view("simulated", model, seed=seed)) for seed in (0, 0, 1)
    )
    assert_array_equal(first, again)
    assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 0.05
