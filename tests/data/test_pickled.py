"""The unpickler builds NumPy's arrays and scalars, and nothing else."""

import os
import pickle
from collections import OrderedDict

import numpy as np
import pytest

from mdbench import InputError
from mdbench_plugins.datasets import timely
from mdbench_plugins.datasets.resources.pickled import read_pickled


class Calls:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def saved(folder, value):
    np.save(folder / "saved.npy", {"value": value})
    return folder / "saved.npy"


def test_it_reads_what_numpy_saved(tmp_path):
    value = [("a", np.str_("b")), np.int64(3), np.arange(2)]
    pair, number, array = read_pickled(saved(tmp_path, value))["value"]
    assert (pair, number, array.tolist()) == (("a", "b"), 3, [0, 1])


@pytest.mark.parametrize("value", [OrderedDict(), len, np.load, np.memmap, pickle.loads])
def test_it_refuses_any_other_class_or_function(value, tmp_path):
    with pytest.raises(InputError, match="which is not allowed"):
        read_pickled(saved(tmp_path, value))


def test_a_refused_call_is_not_made(tmp_path):
    with pytest.raises(InputError, match="mkdir"):
        read_pickled(saved(tmp_path, Calls(os.mkdir, str(tmp_path / "made"))))
    assert not (tmp_path / "made").exists()


@pytest.mark.real_data
def test_an_altered_split_is_never_unpickled(tmp_path, monkeypatch):
    for source in timely.Timely().files():
        (tmp_path / source.file).parent.mkdir(exist_ok=True)
        (tmp_path / source.file).write_bytes(source.fetch().read_bytes())
    np.save(tmp_path / timely.SPLIT, {})
    monkeypatch.setenv("MDBENCH_DATA", str(tmp_path))
    monkeypatch.setattr(timely, "read_pickled", lambda path: pytest.fail("It was read."))
    with pytest.raises(InputError, match="SHA-256"):
        timely.Timely().load()
