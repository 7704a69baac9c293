import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import mdbench
from mdbench import InputError
from mdbench.runner.follows_pairs import baked_kernel
from mdbench.runner.loading import LoadedDataset
from mdbench_plugins.datasets.hmdd2 import Hmdd2
from mdbench_plugins.similarities.matrix import SuppliedMatrix
from tests.protocols.toys import Toy, toy

DATA = toy()


def kernel_of(profiles):
    return np.exp(-cdist(profiles, profiles, "sqeuclidean") / profiles.sum(axis=1).mean())


def honest(size, seed=0, density=1.0):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.random((size, size)) ** 2 * (rng.random((size, size)) < density), 1)
    return upper + upper.T + np.eye(size)


def cause(values, profiles):
    return baked_kernel(values, np.ones(values.shape, dtype=bool), profiles)


BAKES = {
    "alone": lambda own, kernel: kernel,
    "filled": lambda own, kernel: np.where(own > 0, own, kernel),
    "averaged": lambda own, kernel: (own + kernel) / 2,
    "averaged or filled": lambda own, kernel: np.where(own > 0, (own + kernel) / 2, kernel),
    "weighted": lambda own, kernel: 0.8 * own + 0.2 * kernel,
    "added": lambda own, kernel: own + kernel,
}


@pytest.mark.parametrize("decimals", [2, 3, 4, 15])
@pytest.mark.parametrize("bake", BAKES)
def test_a_baked_kernel_is_found(bake, decimals):
    profiles = toy(200, 30).known
    values = BAKES[bake](honest(200, density=0.4), kernel_of(profiles))
    assert "kernel" in cause(values.round(decimals), profiles)


def test_a_kernel_is_found_beneath_a_matrix_without_zeros():
    values = 0.2 * honest(60) + 0.8 * kernel_of(DATA.known) ** 0.7
    assert "correlation" in cause(values, DATA.known)


@pytest.mark.parametrize("size", [2, 5, 12, 30, 100])
def test_honest_matrices_raise_no_alarm(size):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        groups = rng.integers(0, 3, size)
        # The groups drive the associations, as real families do.
        profiles = rng.random((size, 30)) < np.where(
            groups[:, None] == np.arange(30) % 3, 0.6, 0.05
        )
        same = (groups[:, None] == groups) * 1.0
        for values in (same, np.eye(size), honest(size, seed).round(2), (same + honest(size)) / 2):
            assert cause(values, profiles) is None


@pytest.mark.real_data
def test_hmdd2s_semantic_matrix_passes_until_its_gaps_are_filled():
    loaded = LoadedDataset(Hmdd2())
    semantic, profiles = np.nan_to_num(loaded.side("semantic")), loaded.data.known.T
    assert cause(semantic, profiles) is None
    for bake in BAKES.values():
        assert cause(bake(semantic, kernel_of(profiles)).round(2), profiles)


def compute(path, axis="mirna", **options):
    similarity = SuppliedMatrix(path=path, **options)
    return similarity.compute(mdbench.training_view(Toy(), similarity), axis)


def test_a_matrix_is_aligned_by_name(tmp_path):
    values, order = honest(60), np.random.default_rng(0).permutation(60)
    names = [name.replace("hsa-mir", "miR") for name in DATA.mirnas]
    table = pd.DataFrame(values, names, names).iloc[order, order[::-1]]
    table.drop(index="miR-1", columns="miR-1").to_csv(tmp_path / "s.csv")
    part = compute(tmp_path / "s.csv")
    assert part.values[1:, 1:] == pytest.approx(values[1:, 1:])
    assert not part.defined[0].any() and part.defined[1:, 1:].all()
    with pytest.raises(InputError, match="0 of the dataset's 40 disease names"):
        compute(tmp_path / "s.csv", "disease")


def test_a_matrix_without_names_needs_them_or_a_promise(tmp_path):
    values, path = honest(60, density=0.5), tmp_path / "s.npy"
    np.save(path, values)
    with pytest.raises(InputError, match="`names`"):
        compute(path)
    assert np.array_equal(compute(path, in_order=True, zero_is_undefined=True).defined, values > 0)
    (tmp_path / "n.txt").write_text("\n".join(DATA.mirnas[::-1]))
    assert np.array_equal(compute(path, names=tmp_path / "n.txt").values, values[::-1, ::-1])


@pytest.mark.parametrize(("values", "message"), [(np.ones((60, 4)), "square"), (-np.eye(60), "-1")])
def test_what_is_no_similarity_is_refused(tmp_path, values, message):
    np.save(tmp_path / "s.npy", values)
    with pytest.raises(InputError, match=message):
        compute(tmp_path / "s.npy", in_order=True)


def test_a_leak_free_recipe_refuses_a_baked_file(tmp_path):
    np.savetxt(tmp_path / "s.txt", kernel_of(DATA.known), "%.4f")
    matrix = {"name": "matrix", "path": tmp_path / "s.txt", "in_order": True, "independent": True}
    recipe = {"label": "mine", "mirna": [matrix], "disease": ["gip"]}
    with pytest.raises(InputError, match=r"s\.txt.*Gaussian kernel of all known pairs"):
        mdbench.training_view(Toy(), NeedsSimilarities(), similarity=recipe)


class NeedsSimilarities(mdbench.Model):
    name = "needs-similarities"

    def score(self, train):
        return train.mirna_similarity @ train.associations
