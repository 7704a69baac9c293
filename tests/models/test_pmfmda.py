import numpy as np
import pytest

import mdbench
from mdbench.core.ranking import rank_pairs
from mdbench_plugins.metrics.auc import Auc
from mdbench_plugins.models.pmfmda import Pmfmda
from oracles.pmfmda import factorise, objective

TABLE_4 = [(ridge, weight) for ridge in (1, 0.1, 0.01) for weight in (1, 0.1, 0.01)]
SHAPES = [(60, 40, 300), (30, 120, 1400), (150, 20, 200), (90, 90, 200), (5, 4, 9)]


def penalised(ridge, weight, **more):
    return Pmfmda(lambda_u=ridge, lambda_v=ridge, lambda_1=weight, lambda_2=weight, **more)


def simulated(mirnas, diseases, associations):
    return {
        "name": "simulated",
        "mirnas": mirnas,
        "diseases": diseases,
        "associations": associations,
    }


def fold(dataset, recipe="leak-free"):
    data = mdbench.load(dataset)
    test, *rest = np.array_split(np.random.default_rng(1).permutation(data.pairs), 5)
    return data, test, mdbench.training_view(dataset, Pmfmda(), np.vstack(rest), recipe)


def fitted(model, train):
    state = model.start(train)
    return state["mirna_factors"], state["disease_factors"]


def test_the_exact_solver_is_the_papers_iteration():
    model = Pmfmda(solver="exact", rank=7, sweeps=60, lambda_u=0.3, lambda_1=0.2, lambda_2=0.05)
    train = fold(simulated(*SHAPES[0]))[2]
    u, v = factorise(model, train)
    np.testing.assert_allclose(model.score(train), u @ v.T, atol=1e-4)


@pytest.mark.parametrize("penalties", [(1, 0.005), (1, 0.02), (0.5, 0), (8, 0.15), (0.1, 0.1)])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_default_solver_is_never_quick_and_wrong(shape, penalties):
    model, train = penalised(*penalties, rank=30), fold(simulated(*shape))[2]
    exact = objective(model, train, *factorise(model, train))
    assert objective(model, train, *fitted(model, train)) <= 1.005 * exact


@pytest.mark.parametrize("shape", SHAPES[:4])
def test_the_history_falls_to_the_objective_of_the_factors(shape):
    model, train = Pmfmda(rank=30), fold(simulated(*shape))[2]
    fit = model.fit(train)
    reached = objective(model, train, fit.factors["mirna"], fit.factors["disease"])
    assert list(fit.history["step"]) == list(range(len(fit.history)))
    assert fit.history["objective"].is_monotonic_decreasing
    assert fit.history["objective"].iloc[-1] == pytest.approx(reached, rel=1e-4)


@pytest.mark.real_data
def test_the_default_fit_matches_the_stated_baseline_on_hmdd2():
    model, (data, test, train) = Pmfmda(), fold("hmdd2", "published")
    objectives, aucs = [], []
    for u, v in (fitted(model, train), factorise(model, train)):
        objectives.append(objective(model, train, u, v))
        aucs.append(Auc().measure(rank_pairs(u @ v.T, test, ~data.known, train.known, 1)))
    assert objectives[0] == pytest.approx(objectives[1], rel=0.001)
    assert aucs[0] == pytest.approx(aucs[1], abs=0.001)


@pytest.mark.real_data
@pytest.mark.parametrize("penalties", TABLE_4)
def test_the_default_solver_holds_over_the_papers_grid(penalties):
    train = fold("hmdd2", "published")[2]
    default, exact = penalised(*penalties), penalised(*penalties, solver="exact")
    # Only one point takes the quicker solver. At the others, the default is the exact one.
    assert default._sweeps_converge() == (penalties == (1, 0.01))
    if default._sweeps_converge():
        reached = [objective(model, train, *fitted(model, train)) for model in (default, exact)]
        assert reached[0] <= 1.005 * reached[1]
