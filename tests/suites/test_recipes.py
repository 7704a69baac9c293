import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdbench
from mdbench.suite.read import read_suite
from mdbench.suite.recipes import describe_fusion
from mdbench_plugins.models.ncpmda import Ncpmda
from mdbench_plugins.numerics.kernels import best_match_average, gaussian_kernel
from oracles.similarities import literal_best_match, literal_kernel

TINY = {"name": "simulated", "mirnas": 12, "diseases": 30, "associations": 60}


@given(st.integers(0, 2**32), st.integers(1, 8), st.integers(1, 8), st.floats(0.1, 0.9))
def test_kernels_match_their_formulas(seed, rows, columns, density):
    rng = np.random.default_rng(seed)
    profiles, semantic = rng.random((rows, columns)) < density, rng.random((columns, columns))
    profiles[0, 0], semantic = True, (semantic + semantic.T) / 2
    np.testing.assert_allclose(gaussian_kernel(profiles), literal_kernel(profiles))
    np.testing.assert_allclose(
        best_match_average(profiles, semantic), literal_best_match(profiles, semantic), atol=1e-12
    )


def test_best_match_average_on_a_case_worked_on_paper():
    semantic = np.array([[1, 0.5, 0.2], [0.5, 1, 0], [0.2, 0, 1]])
    profiles = np.array([[1, 0, 0], [0, 1, 1]], dtype=bool)
    assert best_match_average(profiles, semantic)[0, 1] == pytest.approx((0.5 + 0.5 + 0.2) / 3)


def test_leak_free_fills_the_gaps_of_both_sides_with_the_training_kernel():
    pairs = mdbench.load(TINY).pairs
    train = mdbench.training_view(TINY, Ncpmda(), pairs[pairs[:, 0] != 3])
    semantic = train.side["semantic"]
    assert np.isnan(semantic).any()
    filled = np.where(np.isnan(semantic), literal_kernel(train.known.T), semantic)
    np.testing.assert_allclose(train.disease_similarity, filled)
    np.testing.assert_allclose(train.similarities("disease").primary, np.nan_to_num(semantic))
    expected, kernel = literal_best_match(train.known, semantic), literal_kernel(train.known)
    expected[3], expected[:, 3] = kernel[3], kernel[:, 3]
    np.testing.assert_allclose(train.mirna_similarity, expected)


@pytest.mark.parametrize(
    ("fusion", "share"), [({"fusion": "mean"}, 0.5), ({"weights": [3, 1]}, 0.75)]
)
def test_a_fusion_averages_the_parts_that_are_defined(fusion, share):
    recipe = {"name": "mine", "mirna": "gip", "disease": {"parts": ["semantic", "gip"], **fusion}}
    train = mdbench.training_view(TINY, Ncpmda(), similarity=recipe)
    semantic, kernel = train.similarities("disease").parts.values()
    mixed = share * semantic.values + (1 - share) * kernel.values
    expected = np.where(semantic.defined, mixed, kernel.values)
    np.testing.assert_allclose(train.disease_similarity, expected)


SUPPLIED = """\
suites:
  mine:
    datasets: [simulated]
    models: [ncpmda]
    similarities:
      - name: mine
        all-pairs: {all_pairs}
        mirna: gip
        disease:
          - semantic
          - parts: [gip, {{name: matrix, path: alike.csv, independent: {independent}}}]
"""


def read_supplied(folder, all_pairs, independent):
    path = folder / "suite.yaml"
    path.write_text(SUPPLIED.format(all_pairs=all_pairs, independent=independent))
    return read_suite(path).recipes["mine"]


def test_a_leak_free_recipe_refuses_a_matrix_that_nobody_vouches_for(tmp_path):
    with pytest.raises(mdbench.InputError, match=r"11.*`independent: true`.*`all-pairs: true`"):
        read_supplied(tmp_path, all_pairs=False, independent=False)


@pytest.mark.parametrize(
    ("all_pairs", "independent", "word"), [(False, True, "the user"), (True, False, None)]
)
def test_each_part_is_described_with_its_origin(tmp_path, all_pairs, independent, word):
    recipe = read_supplied(tmp_path, all_pairs, independent)
    semantic, inner = describe_fusion(recipe.disease)["parts"]
    kernel, matrix = inner["parts"]
    assert [each["origin"] for each in (semantic, kernel, matrix)] == ["side", "pairs", "supplied"]
    assert matrix["vouched-by"] == word
