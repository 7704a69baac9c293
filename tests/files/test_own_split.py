"""Training, validation and test files, and other ways in which pairs come."""

import numpy as np
import pytest

import mdbench
from mdbench import InputError
from tests.files.saved import load, named, save

pytestmark = pytest.mark.usefixtures("scratch")

TRAIN = "miRNA,disease\nmir-1,Gout\nmir-2,Gout\nmir-2,Acne\nmir-3,Flu\n"


def by_name(data, pairs):
    return {(data.mirnas[i], data.diseases[j]) for i, j in pairs}


def test_labelled_rows_and_a_file_of_their_own_give_the_same_negatives():
    save("train.csv", TRAIN)
    save("both.csv", "miRNA,disease,label\nmir-1,Acne,1\nmir-3,Gout,0\nmir-4,Flu,0\n")
    save("test.csv", "miRNA,disease\nmir-1,Acne\n")
    save("negatives.csv", "disease,miRNA\nGout,mir-3\nFlu,mir-4\n")
    for data in (
        load("train.csv", test_path="both.csv"),
        load("train.csv", test_path="test.csv", test_negatives_path="negatives.csv"),
    ):
        assert len(data.pairs) == 5 and data.shape == (4, 3)
        assert by_name(data, data.own_split.test.pairs) == {("mir-1", "Acne")}
        assert by_name(data, data.own_split.test.negatives) == {("mir-3", "Gout"), ("mir-4", "Flu")}


class Spy(mdbench.Model):
    name = "spy"
    needs = ()

    def score(self, train):
        return train.associations + 0.1 * train.known.sum()


def test_a_test_pair_that_training_lists_under_another_spelling_is_not_trained_on():
    save("train.csv", TRAIN)
    save("test.csv", "miRNA,disease\nhsa-miR-1,GOUT\nmir-3,Acne\n")
    entry = {"name": "file", "path": "train.csv", "test_path": "test.csv"}
    assert "1 held-out pairs from training" in " ".join(mdbench.inspect(entry).summary["notes"])
    suite = {"datasets": [entry], "models": [Spy()], "protocols": ["official"], "metrics": ["auc"]}
    assert mdbench.run(suite, debug=True).table.query("model == 'spy'")["mean"].item() == 0.5


def test_the_files_of_a_split_count_their_indices_alike():
    lists = {
        "mirna_names": save("m.txt", "mir-1\nmir-2\nmir-3\nmir-4\n"),
        "disease_names": save("d.txt", "Gout\nAcne\nFlu\n"),
    }
    # Alone, the training file could count from 0 or from 1.
    save("train.csv", [[1, 1], [2, 2], [3, 1]])
    data = load("train.csv", test_path=save("test.csv", [[0, 0], [3, 2]]), **lists)
    assert by_name(data, data.own_split.test.pairs) == {("mir-1", "Gout"), ("mir-4", "Flu")}
    assert ("mir-2", "Acne") in named(data)


def test_a_split_may_be_matrices():
    train, test = np.eye(4, 3, dtype=int), np.eye(4, 3, -1, dtype=int)
    data = load(save("a.csv", train), test_path=save("b.npy", test), rows="mirnas")
    assert np.array_equal(data.known, train + test)
    assert np.array_equal(data.own_split.test.pairs, np.argwhere(test))
    with pytest.raises(InputError, match="other rows or columns"):
        load("a.csv", test_path=save("c.csv", np.eye(5, 3, dtype=int)), rows="mirnas")


def test_two_files_of_one_column_must_be_in_step():
    save("m.txt", "miRNA\nmir-1\nmir-2\nmir-2\n")
    data = load("m.txt", disease_path=save("d.txt", "disease\nGout\nGout\nHay Fever, Acute\n"))
    assert named(data) == {("mir-1", "Gout"), ("mir-2", "Gout"), ("mir-2", "Hay Fever, Acute")}
    with pytest.raises(InputError, match="the same lines"):
        load("m.txt", disease_path=save("d.txt", "disease\nGout\n\nGout\nFlu\n"))


def test_hdf5_holds_a_matrix_and_its_names():
    h5py = pytest.importorskip("h5py")
    with h5py.File("a.h5", "w") as file:
        file["graph/adjacency"] = [[1, 0, 1], [0, 1, 0]]
        file["rows"], file["columns"] = ["Gout", "Ménière"], ["mir-1", "mir-2", "mir-3"]
    assert named(load("a.h5")) == {("mir-1", "Gout"), ("mir-3", "Gout"), ("mir-2", "Ménière")}
