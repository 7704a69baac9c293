import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdbench
from mdbench.leaks.embeddings import features_follow_pairs
from mdbench.leaks.follows_pairs import follows_pairs
from mdbench_plugins.numerics.kernels import best_match_average
from perf.audits import refusals
from tests.files import matrices
from tests.files.matrices import MEASURES, rough
from tests.protocols.toys import toy

RANDOM = np.random.default_rng(0).random((60, 20)) < 0.25
SKEWED = toy(150, 60).known
SEEDS = st.integers(0, 99)


@pytest.mark.parametrize("name", [*MEASURES, "best match"])
def test_each_measure_is_found_in_each_disguise(name):
    rng = np.random.default_rng(0)
    honest, of_partners = (matrices.smooth(rng.normal(size=(size, 4))) for size in SKEWED.shape)
    disguises = matrices.disguises(matrices.measures_over(of_partners)[name], SKEWED, honest)
    missed = {
        disguise
        for disguise, values in disguises.items()
        if not follows_pairs(values, SKEWED, [of_partners])
    }
    # Small counts give too few values to be told among others.
    assert missed <= ({"filling 15% of its rows"} if name == "linear" else set())


@given(st.sampled_from(list(MEASURES)), st.integers(16, 80), st.integers(12, 80), SEEDS)
def test_a_plain_measure_is_found_at_any_size(name, rows, columns, seed):
    profiles = np.random.default_rng(seed).random((rows, columns)) < 0.35
    assert follows_pairs(MEASURES[name](profiles), profiles)


@pytest.mark.parametrize("decimals", [3, 15])
@pytest.mark.parametrize("density", [0.2, 1])
def test_a_best_match_average_is_found_over_an_unknown_similarity(density, decimals):
    values = best_match_average(RANDOM, rough(20, density=density) ** 0.3)
    assert follows_pairs(values.round(decimals), RANDOM)


@pytest.mark.real_data
def test_it_is_found_on_hmdd2_too_whose_partners_outnumber_the_sample():
    known = mdbench.load("hmdd2").known
    assert "best-match" in follows_pairs(best_match_average(known, rough(383)).round(4), known)


BLENDS = {
    "filled": lambda own, kernel: np.where(own > 0, own, kernel),
    "averaged": lambda own, kernel: (own + kernel) / 2,
    "averaged or filled": lambda own, kernel: np.where(own > 0, (own + kernel) / 2, kernel),
    "weighted": lambda own, kernel: 0.8 * own + 0.2 * kernel,
    "added": lambda own, kernel: own + kernel,
}


@pytest.mark.parametrize("decimals", [2, 3, 4, 15])
@pytest.mark.parametrize("blend", BLENDS)
def test_a_baked_kernel_is_found(blend, decimals):
    profiles = toy(200, 30).known
    values = BLENDS[blend](rough(200, density=0.4), MEASURES["Gaussian"](profiles))
    assert "kernel" in follows_pairs(values.round(decimals), profiles)


def test_a_kernel_is_found_beneath_a_matrix_without_zeros():
    profiles = toy().known
    assert follows_pairs(0.2 * rough(60) + 0.8 * MEASURES["Gaussian"](profiles) ** 0.7, profiles)


SHAPES = st.tuples(st.integers(2, 120), st.integers(2, 120))


@given(SHAPES, st.integers(2, 8), st.floats(0, 5), st.floats(0.05, 0.4), SEEDS)
def test_latent_factors_raise_no_alarm(shape, rank, strength, density, seed):
    known, honest, of_partners = matrices.latent_world(shape, rank, strength, density, seed)
    assert not any(follows_pairs(values, known, [of_partners]) for values in honest)


@given(SHAPES, st.integers(1, 6), st.floats(0.2, 0.8), SEEDS)
def test_families_and_noise_raise_no_alarm(shape, families, chance, seed):
    known, honest, of_partners = matrices.family_world(shape, families, chance, seed)
    size = len(known)
    for values in (*honest, np.eye(size), np.ones((size, size)), rough(size, seed).round(1)):
        assert follows_pairs(values, known, [of_partners]) is None


@pytest.mark.parametrize(
    "dataset",
    [
        "simulated",
        {"name": "simulated", "mirnas": 20, "diseases": 12},
        *(
            pytest.param(name, marks=pytest.mark.real_data)
            for name in ("hmdd2", "yamanishi-nr", "yamanishi-gpcr")
        ),
    ],
    ids=str,
)
def test_no_built_in_similarity_is_refused(dataset):
    assert set(refusals([dataset])) == {False}


@pytest.mark.parametrize("size", [4, 32])
def test_embeddings_of_the_pairs_are_refused(size):
    known = mdbench.load("simulated").known
    for name, features in matrices.embeddings(known, size).items():
        if name.split(",")[0] in ("SVD", "principal components", "spectral embedding"):
            is_disguised = "noise" in name or "length 1" in name
            assert is_disguised or features_follow_pairs(features, known), name


@pytest.mark.parametrize("seed", range(4))
def test_the_very_factors_that_made_the_pairs_are_not(seed):
    for known, features in (
        matrices.latent_features((120, 90), 4, 8, 0.2, seed),
        matrices.family_features((120, 90), 5, 0.6, seed),
    ):
        assert features_follow_pairs(features, known) is None
