"""mdstack's numerics, each against an independent calculation."""

from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from mdbench_plugins.models.mdstack.graphs import nearest, token_cosine
from mdbench_plugins.models.mdstack.logistic import kernel_regression, popularity, ridge_regression
from mdbench_plugins.models.mdstack.network import Examples, Network, fit_network
from mdbench_plugins.models.mdstack.paper_features import Attention
from mdbench_plugins.models.mdstack.readers import READERS


def test_nearest_keeps_ties_and_drops_self_negatives_and_gaps():
    similarity = np.array(
        [[1, 0.5, 0.5, 0.2], [0.5, 1, np.nan, -1], [0.5, 0.1, 1, 0.9], [0, 0, 0, 1]]
    )
    expected = [[0, 0.5, 0.5, 0], [0.5, 0, 0, 0], [0, 0, 0, 0.9], [0, 0, 0, 0]]
    assert nearest(similarity, 1).toarray() == pytest.approx(np.array(expected))


@settings(max_examples=30, deadline=None)
@given(arrays(float, (6, 6), elements=st.sampled_from([0, 0.5, 1])), st.permutations(range(6)))
def test_neighbours_owe_nothing_to_the_order_of_entities(similarity, order):
    moved = np.ix_(order, order)
    assert (
        nearest(similarity[moved], 2).toarray() == nearest(similarity, 2).toarray()[moved]
    ).all()


def test_token_cosine_worked_on_paper():
    shared, rare = np.log(4 / 2), np.log(4 / 1)
    alike = shared / np.hypot(shared, rare)
    expected = np.array([[1, alike, 0], [alike, 1, 0], [0, 0, 0]])
    assert token_cosine([["a", "b", "b"], ["a"], []]) == pytest.approx(expected, abs=1e-6)


def test_names_give_stems_and_numbers():
    names = np.array(["hsa-mir-29a", "hsa-miR-29b-3p", "hsa-let-7a", "hsa-mir-7", "H19"])
    found = dict(READERS["mirna"]["mirna-names"](names))
    assert np.expm1(found["number"]) == pytest.approx([29, 29, 7, 7, 0], rel=1e-5)
    assert np.argwhere(np.triu(found["stem"], 1)).tolist() == [[0, 1]]


def test_diseases_are_alike_by_their_shared_ancestors():
    found = dict(READERS["disease"]["mesh"](np.array(["C04.588.1", "C04.588.2;C06", "C04.5", ""])))
    assert found["depth"].tolist() == [3, 1, 2, 0]
    assert found["ancestors"][0, 1] > found["ancestors"][0, 2] > found["ancestors"][0, 3] == 0


def test_a_disease_has_the_parents_and_children_that_the_tree_gives():
    found = dict(READERS["disease"]["mesh"](np.array(["C04", "C04.1;C06.2", "C06", "C04.1.3", ""])))
    assert np.argwhere(found["parents"]).tolist() == [[1, 0], [1, 2], [3, 1]]
    assert np.expm1(found["branches"]) == pytest.approx([1, 1, 1, 0, 0])


def test_reports_are_counted_as_on_paper():
    # Paper 0 reports rows 0 and 1, paper 1 repeats row 0's pair, and paper 2 gives it another.
    papers, rows, columns = np.array([[0, 0, 0], [0, 1, 0], [1, 0, 0], [2, 0, 1]]).T
    attention = Attention(papers, rows, columns, (3, 2))
    totals = {name: np.exp(values) for name, values in attention.totals()}
    assert totals["reports"] - 0.5 == pytest.approx([3, 1, 0], abs=1e-5)
    assert totals["paper weight"] - 0.1 == pytest.approx([2.5, 0.5, 0], abs=1e-5)
    assert totals["reported once"] - 0.5 == pytest.approx([1, 1, 0], abs=1e-5)
    assert totals["studied alone"] - 0.5 == pytest.approx([2, 0, 0], abs=1e-5)
    assert totals["latest paper weight"][1] - 0.1 < 0.01
    assert np.argwhere(attention.companions().toarray()).tolist() == [[0, 1], [1, 0]]


def test_popularity_reproduces_the_degrees():
    rng = np.random.default_rng(0)
    known = rng.random((40, 40)) < np.outer(rng.random(40), rng.random(40))
    chances = expit(np.add.outer(*popularity(known)))
    for axis in (0, 1):
        assert chances.sum(axis) == pytest.approx(known.sum(axis) + 0.2, rel=0.01)


def test_kernel_regression_converges_to_the_posterior_mode():
    rng = np.random.default_rng(0)
    basis, prior = rng.normal(0, 0.5, (15, 4)), rng.normal(-1, 1, 15)
    links = (rng.random(15) < 0.3).astype(float)

    def loss(coefficients):
        log_odds = prior + basis @ coefficients
        return (
            np.logaddexp(0, log_odds) - links * log_odds
        ).sum() + coefficients @ coefficients / 2

    change, kernel = basis @ minimize(loss, np.zeros(4)).x, basis @ basis.T
    from_others = change - np.diag(kernel) * (links - expit(prior + change))
    for steps, tolerance in ((100, 1e-4), (6, 0.1)):
        found = kernel_regression(links[:, None], prior - 1, np.ones(1), kernel, steps)
        assert found[:, 0] == pytest.approx(from_others, abs=tolerance)


def test_the_ridge_regression_is_scikit_learns():
    rng = np.random.default_rng(0)
    inputs, weights = rng.normal(size=(500, 4)), rng.random(500)
    labels = rng.random(500) < expit(inputs @ [2, -1, 0, 0.5] - 2)
    theirs = LogisticRegression(alpha=5, tol=1e-8).fit(inputs, labels, weights)
    coefficients, intercept = ridge_regression(inputs, labels, np.full(500, 3.0), weights, 5)
    assert coefficients == pytest.approx(theirs.coef_[0], abs=0.005)
    assert intercept + 3 == pytest.approx(theirs.intercept_, abs=0.005)


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    network = Network(*(rng.normal(size=shape) for shape in (3, 3, 3, (3, 4), 4, 4, 1)))
    batch = Examples(rng.normal(size=(20, 3)), rng.random(20) < 0.4, rng.random(20), rng.random(20))

    def loss():
        chances = expit(network.forward(batch.features)[0] + batch.offsets)
        return log_loss(batch.labels, chances, sample_weight=batch.weights, normalize=False) / 20

    reported, gradients = network.gradients(batch)
    assert reported == pytest.approx(loss())
    for weight, gradient in zip(network.trained, gradients, strict=True):
        direction, before = rng.normal(0, 1e-7, weight.shape), loss()
        weight += direction
        assert loss() - before == pytest.approx((gradient * direction).sum(), rel=1e-3)


def test_the_network_learns_what_no_line_can():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(3000, 2)).astype(np.float32)
    labels = points.prod(axis=1) > 0
    examples = Examples(points[:2000], labels[:2000], np.zeros(2000), np.ones(2000))
    network, _ = fit_network(examples, epochs=10, decay=1, rng=rng)
    assert roc_auc_score(labels[2000:], network.log_odds(points[2000:])) > 0.98
    assert {each.dtype for each in astuple(network)} == {np.dtype(np.float32)}


def test_offsets_undo_the_sampling_of_negatives():
    rng = np.random.default_rng(0)
    group = rng.random(100_000) < 0.5
    labels, chances = rng.random(len(group)) < 0.02, np.where(group, 0.3, 0.03)
    drawn = labels | (rng.random(len(group)) < chances)
    features = group[drawn, None].astype(np.float32)
    examples = Examples(features, labels[drawn], -np.log(chances[drawn]), np.ones(drawn.sum()))
    network, _ = fit_network(examples, epochs=5, decay=1, rng=rng)
    assert expit(network.log_odds(np.array([[0.0], [1.0]]))) == pytest.approx(0.02, rel=0.2)
