"""Each model against its literal version."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import mdbench
from mdbench_plugins.models import imipmf
from mdbench_plugins.models.imcmda import merging
from oracles import models as literal_models
from oracles.models import LITERAL
from tests.models.support import build, by_hand, distance, view

ROUNDING = 1e-4
ITERATED = 5e-3

# Name, parameters, and the distance allowed from the literal scores.
CASES = [
    ("rlsmda", {}, ROUNDING),
    ("rlsmda", {"eta": 2.5, "mirna_weight": 0.3}, ROUNDING),
    ("rlsmda", {"variant": "no-inverse"}, ROUNDING),
    ("rwrmda", {}, ROUNDING),
    ("rwrmda", {"seeds": "binary", "restart": 0.4}, ROUNDING),
    ("rwrmda", {"variant": "stationary"}, ROUNDING),
    ("ncpmda", {}, ROUNDING),
    ("ncpmda", {"variant": "epsilon"}, ROUNDING),
    ("cmfmda", {}, ITERATED),
    ("cmfmda", {"rank": 3, "penalty": 2, "lambda_m": 0.2, "lambda_d": 0.5, "decay": 1}, ROUNDING),
    ("cmfmda", {"rank": 4, "neighbours": 0, "sweeps": 7}, ROUNDING),
    ("imcmda", {"solver": "exact", "sweeps": 100}, ROUNDING),
    ("imcmda", {"solver": "exact", "sweeps": 60, "rank": 4, "lambda_1": 0.1}, ROUNDING),
    ("imipmf", {"penalty": 0.5, "tolerance": 0}, 0.02),
    ("wbsmda", {}, ROUNDING),
    ("wbsmda", {"variant": "literal"}, ROUNDING),
    ("hdmp", {}, ROUNDING),
    ("hdmp", {"neighbours": 3, "alpha": 0.5, "beta": 2}, ROUNDING),
    ("hdmp", {"groups": False}, ROUNDING),
    ("grnmf", {}, ITERATED),
    ("grnmf", {"rank": 6, "penalty": 0.2, "lambda_m": 2, "graph_neighbours": 2}, ITERATED),
    ("amvml", {}, ROUNDING),
    ("amvml", {"alpha": 0.05, "beta": 0.01, "sweeps": 3, "rounds": 4}, ROUNDING),
    ("pmamca", {}, ROUNDING),
    ("pmamca", {"penalty": 0.5, "rank": 6, "expression": "cohort"}, ROUNDING),
    ("pmamca", {"penalty": 0.5, "expression_scale": "log", "weight_floor": 0.3}, ROUNDING),
    ("nrlmf", {}, ROUNDING),
    ("nrlmf", {"penalty": 0.5, "rank": 6, "importance": 2, "alpha": 1, "neighbours": 2}, ITERATED),
    ("mclpmda", {}, ROUNDING),
    ("mclpmda", {"retention": 0.3, "mirna_weight": 0.8}, ROUNDING),
    ("lplns", {}, ROUNDING),
    ("lplns", {"absorption": 0.9, "mirna_neighbours": 7, "disease_neighbours": 2}, ROUNDING),
    ("lfemda", {"lambda_0": 1}, 0.02),
    ("lfemda", {"lambda_0": 0.5, "lambda_1": 2, "mu": 0.5, "rank": 4}, 0.02),
    ("lfemda", {"solver": "exact", "lambda_0": 1, "sweeps": 40}, ROUNDING),
]
VIEWS = {
    "leak-free": {},
    "kernels": {"similarity": "gip"},
    "cold": {"cold": True},
    "tiny": {"shape": (5, 4), "cold": True},
}


@pytest.mark.parametrize("setting", VIEWS)
@pytest.mark.parametrize(("name", "parameters", "allowed"), CASES, ids=str)
def test_scores_match_the_literal_version(name, parameters, allowed, setting):
    model = build(name, **parameters)
    train = view(model, **VIEWS[setting])
    scores, expected = model.score(train), LITERAL[name](model, train)
    assert distance(scores, expected) < allowed
    # The known pairs' scores can dwarf the others, which are the ones that get ranked.
    assert distance(scores[train.queries], expected[train.queries]) < 2 * allowed


def test_every_literal_version_has_a_case():
    assert {name for name, _, _ in CASES} == set(LITERAL)


@pytest.mark.parametrize("name", ["rlsmda", "rwrmda", "ncpmda", "wbsmda", "hdmp", "mclpmda"])
def test_asymmetric_similarities_are_read_the_right_way_round(name):
    rng, model = np.random.default_rng(0), build(name)
    train = by_hand(rng.random((9, 7)) < 0.4, rng.random((9, 9)), rng.random((7, 7)))
    assert distance(model.score(train), LITERAL[name](model, train)) < ROUNDING


@pytest.mark.parametrize("name", LITERAL)
@given(known=arrays(bool, st.tuples(st.integers(1, 6), st.integers(1, 6))))
@pytest.mark.filterwarnings("error")
def test_any_small_matrix_gets_finite_scores(name, known):
    model = build(
        name, **({"sweeps": 35} if name in ("imcmda", "lfemda", "grnmf", "nrlmf") else {})
    )
    scores = model.score(by_hand(known))
    assert scores.shape == known.shape
    assert np.isfinite(scores).all()


def imcmda_objective(model, train, h, w):
    scores = (train.mirna_similarity @ h) @ (train.disease_similarity @ w).T
    misfit = ((train.associations - scores) ** 2).sum()
    return misfit + model.lambda_1 * (h**2).sum() + model.lambda_2 * (w**2).sum()


@pytest.mark.parametrize("similarity", ["leak-free", "gip"])
@pytest.mark.parametrize(
    "parameters",
    [{}, {"rank": 8}, {"lambda_1": 0.01, "lambda_2": 0.01}, {"lambda_1": 20}, {"sweeps": 400}],
    ids=str,
)
def test_fast_imcmda_reaches_the_literal_objective(parameters, similarity):
    model = build("imcmda", **parameters)
    train = mdbench.training_view(
        {"name": "simulated", "mirnas": 90, "diseases": 60}, model, None, similarity
    )
    factors = np.split(np.exp(model.start(train)["logs"].astype(float)), [90])
    literal = imcmda_objective(model, train, *literal_models.imcmda_factors(model, train))
    assert imcmda_objective(model, train, *factors) < 1.005 * literal


def test_merging_parallel_columns_keeps_imcmda_scores_and_penalty():
    rng = np.random.default_rng(0)
    columns = rng.random((20, 3))[:, rng.integers(3, size=60)] * rng.uniform(0.5, 2, 60)
    merged = np.exp(merging._merge_parallel(np.log(columns), 5))
    assert merged.shape[1] == 5
    assert distance(merged @ merged.T, columns @ columns.T) < 1e-6


def test_imcmda_goes_back_to_every_column_if_too_few_were_kept(monkeypatch):
    model = build("imcmda")
    monkeypatch.setattr(merging, "_merge_parallel", lambda logs, _: logs[:, :2])
    assert model.start(view(model))["logs"].shape[1] == model.rank


@pytest.mark.parametrize(
    "parameters",
    [{}, {"variant": "plain"}, {"weights": "reversed"}, {"expression": "cohort"}],
    ids=str,
)
def test_imipmf_minimises_the_literal_objective(parameters):
    model = build("imipmf", penalty=0.1, rank=3, **parameters)
    train = view(model, cold=True)
    scores, objective = literal_models.imipmf_problem(model, train)
    constrained = model.variant == "constrained"
    problem = imipmf._Problem(train, model._weights(train), 0.1, constrained=constrained)
    point = model.start(train)["point"]
    elsewhere = np.random.default_rng(0).normal(size=point.shape).astype(np.float32)
    value, gradient = problem.objective(elsewhere)
    expected_value, expected_gradient = objective(elsewhere.ravel().astype(float))
    assert value == pytest.approx(expected_value, rel=1e-5)
    assert distance(gradient.ravel(), expected_gradient) < ROUNDING
    assert distance(model.score(train), scores(point.ravel())) < ROUNDING
    assert np.linalg.norm(objective(point.ravel())[1]) < 0.01 * np.linalg.norm(expected_gradient)


def test_imipmf_keeps_its_objective_from_the_start_to_the_last_step():
    model = build("imipmf", penalty=0.1, rank=3)
    train = view(model)
    _, objective = literal_models.imipmf_problem(model, train)
    start, end = train.rng().normal(0, 0.1, 300), model.start(train)["point"].ravel()
    values = model.fit(train).history["objective"]
    assert values.is_monotonic_decreasing
    assert list(values.iloc[[0, -1]]) == pytest.approx(
        [objective(x)[0] for x in (start, end)], 1e-5
    )


def test_the_literal_imipmf_gradient_is_the_slope_of_its_objective():
    model = build("imipmf", rank=2)
    _, objective = literal_models.imipmf_problem(model, view(model))
    point, step = np.random.default_rng(0).normal(size=(2, 200)) * [[1], [1e-6]]
    slope = (objective(point + step)[0] - objective(point - step)[0]) / 2
    assert objective(point)[1] @ step == pytest.approx(slope, rel=1e-5)
