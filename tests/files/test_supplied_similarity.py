import numpy as np
import pandas as pd
import pytest

import mdbench
from mdbench import InputError
from mdbench_plugins.datasets.resources.public_files import source
from mdbench_plugins.similarities.matrix import SuppliedMatrix
from tests.files.matrices import MEASURES, rough
from tests.protocols.toys import Toy, toy

DATA = toy()


def compute(path, axis="mirna", **options):
    similarity = SuppliedMatrix(path=path, **options)
    return similarity.compute(mdbench.training_view(Toy(), similarity), axis)


def test_a_matrix_is_aligned_by_name(tmp_path):
    values, order = rough(60), np.random.default_rng(0).permutation(60)
    names = [name.replace("hsa-mir", "miR") for name in DATA.mirnas]
    table = pd.DataFrame(values, names, names).iloc[order, order[::-1]]
    table.drop(index="miR-1", columns="miR-1").to_csv(tmp_path / "s.csv")
    part = compute(tmp_path / "s.csv")
    assert part.values[1:, 1:] == pytest.approx(values[1:, 1:])
    assert not part.defined[0].any() and part.defined[1:, 1:].all()
    with pytest.raises(InputError, match="0 of the dataset's 40 disease names"):
        compute(tmp_path / "s.csv", "disease")


def test_a_matrix_without_names_needs_them_or_a_promise(tmp_path):
    values, path = rough(60, density=0.5), tmp_path / "s.npy"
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


def view_with(dataset, path, axis="mirna", all_pairs=False, **options):
    matrix = {"name": "matrix", "path": path, "in_order": True, "independent": True, **options}
    recipe = {"label": "mine", "mirna": "gip", "disease": "gip", "all-pairs": all_pairs}
    return mdbench.training_view(dataset, NeedsSimilarities(), similarity=recipe | {axis: matrix})


@pytest.mark.parametrize("axis", ["mirna", "disease"])
@pytest.mark.parametrize("measure", ["Dice", "Gaussian"])
def test_a_file_that_follows_the_pairs_is_refused_whatever_the_user_says(tmp_path, axis, measure):
    profiles = DATA.known if axis == "mirna" else DATA.known.T
    np.savetxt(tmp_path / "s.txt", MEASURES[measure](profiles), "%.4f")
    with pytest.raises(InputError, match=rf"s\.txt.*{measure}.*`all-pairs: true`"):
        view_with(Toy(), tmp_path / "s.txt", axis, zero_is_undefined=True)
    view_with(Toy(), tmp_path / "s.txt", axis, all_pairs=True)


class SavedDice(mdbench.Similarity):
    name = "saved-dice"
    uses_pairs = False

    def compute(self, train, axis):
        return mdbench.Part.of(MEASURES["Dice"](DATA.known))


def test_a_plugin_that_denies_using_the_pairs_is_refused_too():
    recipe = {"label": "mine", "mirna": SavedDice(), "disease": "gip"}
    with pytest.raises(InputError, match=r"saved-dice.*Dice"):
        mdbench.training_view(Toy(), NeedsSimilarities(), similarity=recipe)


@pytest.mark.real_data
def test_misim_is_refused_on_hmdd2_and_its_semantic_matrix_is_not():
    with pytest.raises(InputError, match="'functional' matrix, which derives from associations"):
        view_with("hmdd2", source("hmdd2/mirna-functional.txt").fetch(), zero_is_undefined=True)
    train = view_with("hmdd2", source("hmdd2/disease-semantic-1.txt").fetch(), "disease")
    assert "functional" not in train.side


class NeedsSimilarities(mdbench.Model):
    name = "needs-similarities"

    def score(self, train):
        return train.mirna_similarity @ train.associations
