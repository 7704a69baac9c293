"""The numerics that models share."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import rosen, rosen_der

from mdbench_plugins.models.amvml import _onto_simplex
from mdbench_plugins.models.lplns import _least_on_simplex
from mdbench_plugins.numerics.equal_rows import product_with
from mdbench_plugins.numerics.lbfgs import minimise
from mdbench_plugins.numerics.linear_algebra import single, sparse
from mdbench_plugins.numerics.momentum import advance
from mdbench_plugins.numerics.neighbours import nearest, wknkn
from oracles import models as literal_models
from oracles.models import LITERAL
from tests.models.support import build, by_hand, distance

SMALL_NUMBERS = st.integers(-3, 3).map(float)


@given(arrays(float, (7, 7), elements=SMALL_NUMBERS), st.integers(0, 9))
def test_nearest_breaks_ties_as_a_stable_sort_does(similarity, count):
    assert_array_equal(nearest(similarity, count)[0], literal_models.neighbours(similarity, count))


@given(arrays(float, (5, 4), elements=SMALL_NUMBERS))
def test_sparse_keeps_every_entry(matrix):
    assert_array_equal(sparse(matrix).toarray(), matrix)
    assert_array_equal(sparse(matrix.T).toarray(), matrix.T)


@given(
    arrays(float, (4, 4), elements=SMALL_NUMBERS),
    arrays(int, (2, 9), elements=st.integers(0, 3)),
    st.booleans(),
)
def test_twins_are_merged_only_where_rows_and_columns_agree(kinds, kind_of, alike):
    rows, columns = kind_of[0], kind_of[0 if alike else 1]
    similarity, factors = kinds[rows][:, columns], np.arange(18.0).reshape(9, 2) ** 2
    assert_array_equal(product_with(similarity)(factors), similarity @ factors)


def test_single_drops_what_could_become_denormal():
    assert_array_equal(single(np.array([1e-20, -1e-20, -0.5])), [0, 0, -0.5])


def test_wknkn_on_paper():
    mirnas = [[1, 0.6, 0.2], [0.6, 1, 0], [0.2, 0, 1]]
    smoothed = wknkn(by_hand([[0, 1], [1, 0], [1, 0]], mirnas, np.ones((2, 2))), 2, 0.5)
    assert_allclose(smoothed[0], [((0.6 + 0.5 * 0.2) / 0.8 + 1) / 2, 1])


def test_models_that_work_in_blocks_of_rows_agree_across_blocks(monkeypatch):
    monkeypatch.setattr("mdbench_plugins.numerics.linear_algebra._ENTRIES_IN_CACHE", 1)
    train = by_hand(np.random.default_rng(0).random((70, 40)) < 0.2)
    for model in (
        *(build("hdmp"), build("nrlmf", penalty=1), build("amvml", alpha=0.01, rounds=2)),
        build("imipmf", rank=1, tolerance=0),
    ):
        assert distance(model.score(train), LITERAL[model.name](model, train)) < 0.01


@given(arrays(float, (6, 4), elements=SMALL_NUMBERS))
def test_the_least_point_of_the_simplex_meets_the_optimality_conditions(differences):
    quadratic = differences @ differences.T + np.eye(6)
    weights = _least_on_simplex(quadratic)
    slopes = quadratic @ weights
    assert weights.min() >= 0
    assert_allclose(weights.sum(), 1)
    assert_allclose(slopes[weights > 1e-9], slopes.min(), rtol=1e-6)


@given(arrays(float, (3, 5), elements=st.floats(-2, 2)), arrays(bool, (3, 5)))
def test_projection_onto_the_simplex(rows, allowed):
    for row, mask, projected in zip(rows, allowed, _onto_simplex(rows, allowed), strict=True):
        assert not projected[~mask].any()
        if mask.any():
            assert_allclose(projected[mask], literal_models.simplex(row[mask]), atol=1e-12)


def test_lbfgs_finds_the_floor_of_the_rosenbrock_valley():
    found = minimise(lambda x: (rosen(x), rosen_der(x)), np.array([-1.2, 1]), np.ones(2), 200, 0)
    assert_allclose(found.point, 1, atol=1e-5)


def descent(rates, visited):
    def sweep(point):
        visited.append(point)
        return point * (1 - rates), float(rates @ point**2)

    return sweep


def test_extrapolation_covers_the_same_ground_in_far_fewer_sweeps():
    rates, visited = np.array([1e-3, 0.1, 1]), []
    point = advance(descent(rates, visited), np.ones(3), 999)
    assert_allclose(point, (1 - rates) ** 999, atol=0.04)
    assert len(visited) < 150


def test_extrapolation_backs_off_where_it_would_diverge():
    point = advance(descent(np.array([1.9]), []), np.ones(1), 999)
    assert abs(point[0]) < 1e-3
