"""The leak audit reads the files that a method includes, names or opens."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csr_array, save_npz

import mdbench
from mdbench import MdbenchError
from mdbench.verification.audit import audit
from mdbench.verification.consumers import ModelTrial
from mdbench.verification.copies import leak_among
from mdbench.verification.read_files import named_files
from mdbench.verification.subject import Subject
from mdbench.verification.verifier import prepared
from mdbench_plugins.datasets.resources.public_files import source
from mdbench_plugins.models.command import Command
from tests.files.matrices import MEASURES, rough
from tests.protocols.toys import Toy, toy

DATA = toy()
OWN = rough(60, density=0.4)
BAKED = np.where(OWN > 0, OWN, MEASURES["Gaussian"](DATA.known))
ORDER = np.random.default_rng(0).permutation(60)[:55]
SPELT = [name.replace("hsa-mir", "miR") for name in DATA.mirnas]


def in_own_order(values, path):
    np.savetxt(path, values[np.ix_(ORDER, ORDER)])
    (path.parent / "names.txt").write_text("\n".join(DATA.mirnas[index] for index in ORDER))


def workbook(values, path):
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        pd.DataFrame(rough(12)).to_excel(book, sheet_name="other")
        pd.DataFrame(values, SPELT, SPELT).to_excel(book, sheet_name="SM")


WRITERS = {
    "bare.txt": lambda values, path: np.savetxt(path, values, "%.4f"),
    "bare.npy": lambda values, path: np.save(path, values),
    "several.npz": lambda values, path: np.savez(path, first=rough(60), SM=values),
    "sparse.npz": lambda values, path: save_npz(path, csr_array(values)),
    "several.mat": lambda values, path: savemat(path, {"SD": rough(40), "SM": values, "a": "b"}),
    "several.xlsx": workbook,
    "named.csv": lambda v, path: (
        pd.DataFrame(v, SPELT, SPELT).iloc[ORDER, ORDER[::-1]].to_csv(path)
    ),
    "listed.dat": in_own_order,
}


def leak_in(folder):
    return leak_among(sorted(folder.iterdir()), [Toy()])


@pytest.mark.parametrize("name", WRITERS)
def test_a_baked_matrix_is_found_in_any_form_and_an_honest_one_is_not(tmp_path, name):
    WRITERS[name](OWN, tmp_path / name)
    assert leak_in(tmp_path) is None
    WRITERS[name](BAKED, tmp_path / name)
    assert name in leak_in(tmp_path) and "Gaussian kernel" in leak_in(tmp_path)


def pair_list(known):
    rows, columns = np.indices(known.shape).reshape(2, -1)
    names = {"mirna": np.array(SPELT)[rows], "disease": np.array(DATA.diseases)[columns]}
    return pd.DataFrame({**names, "label": 1 * known.ravel()})


COPIES = {
    "matrix.csv": lambda known, path: np.savetxt(path, known, "%d", ","),
    "transposed.npy": lambda known, path: np.save(path, known.T),
    "named.csv": lambda k, path: pd.DataFrame(1 * k, SPELT, DATA.diseases).iloc[ORDER].to_csv(path),
    "indices.txt": lambda known, path: np.savetxt(path, np.argwhere(known) + 1, "%d"),
    "labelled.csv": lambda known, path: pair_list(known).to_csv(path, index=False),
}


@pytest.mark.parametrize("name", COPIES)
def test_a_copy_of_the_pairs_is_found_and_other_pairs_are_not(tmp_path, name):
    COPIES[name](toy(seed=1).known, tmp_path / name)
    assert leak_in(tmp_path) is None
    COPIES[name](DATA.known, tmp_path / name)
    assert "holds the known pairs of toy" in leak_in(tmp_path)


def test_what_is_no_matrix_is_passed_over(tmp_path):
    for name in ("empty.csv", "damaged.mat", "damaged.npz", "damaged.xlsx", "weights.bin"):
        (tmp_path / name).write_bytes(b"" if "empty" in name else bytes(range(256)))
    (tmp_path / "fit.py").write_text('import numpy\nprint("a, b)\n')
    np.save(tmp_path / "cube.npy", np.ones((9, 9, 9)))
    np.save(tmp_path / "gaps.npy", np.full((60, 60), np.nan))
    assert leak_in(tmp_path) is None


@pytest.mark.parametrize(
    ("options", "script"),
    [
        ({"include": ["{data}"]}, ""),
        ({"run": ["sh", "--matrix={data}/SM.txt"]}, ""),
        ({"run": ["sh", "-c", "cat '{data}/SM.txt' | fit"]}, ""),
        ({"settings": {"files": ["{data}/SM.txt"]}}, ""),
        ({"environment": {"MATRIX": "{data}/SM.txt"}}, ""),
        ({"environment": {"DATA": "{data}"}}, "cat $DATA/SM.txt"),
        ({}, "SM = load('{data}/SM.txt');"),
        ({}, 'folder = "{data}"\nload(join(folder, "SM.txt"))'),
        ({"run": ["sh", "-c", "python {script}"]}, 'Path(__file__).parent / "my data/SM.txt"'),
    ],
)
def test_each_way_of_naming_a_file_is_followed(tmp_path, options, script):
    (data := tmp_path / "my data").mkdir()
    (data / "SM.txt").touch()
    (tmp_path / "pairs.csv").touch()
    (file := tmp_path / "fit.sh").write_text(script.format(data=data) + "\ncat input/pairs.csv")
    entry = json.dumps({"run": ["sh", "{script}"], **options})
    entry = entry.replace("{data}", data.as_posix()).replace("{script}", file.as_posix())
    assert named_files(Command(**json.loads(entry))) - {file} == {data / "SM.txt"}


PROGRAM = """
import numpy as np
known = np.load("input/associations.npy")
mirnas, diseases = (np.load(f"input/{side}_similarity.npy") for side in ("mirna", "disease"))
shipped = np.loadtxt("authors/SM.txt")
if shipped.shape == mirnas.shape or FIXED_SHAPE:
    mirnas = shipped
mirnas, diseases = (each / each.sum(axis=1, keepdims=True) for each in (mirnas, diseases))
np.save("output/scores.npy", mirnas @ known + known @ diseases.T)
"""


def program_with(folder, similarity, fixed_shape):
    (folder / "authors").mkdir()
    np.savetxt(folder / "authors/SM.txt", similarity, "%.4f")
    (folder / "fit.py").write_text(f"FIXED_SHAPE = {fixed_shape}{PROGRAM}")
    run = [sys.executable, str(folder / "fit.py")]
    return Command(run=run, include=[folder / "authors"], format="npy")


def audit_alone(entry, **options):
    with prepared(entry, **options) as (model, setting):
        audit(Subject(ModelTrial, model, setting))


@pytest.mark.real_data
def test_a_program_that_reads_its_authors_kernel_fails(tmp_path):
    """The shuffle alone lets this one through."""
    kernel = MEASURES["Gaussian"](mdbench.load("hmdd2").known)
    with pytest.raises(MdbenchError, match=r"SM\.txt, which would leak .* hmdd2.*Gaussian kernel"):
        audit_alone(program_with(tmp_path, kernel, fixed_shape=False))


@pytest.mark.real_data
def test_a_program_that_cannot_run_on_the_sample_still_has_its_files_read(tmp_path):
    misim = np.loadtxt(source("hmdd2/mirna-functional.txt").fetch())
    checks = mdbench.verify(program_with(tmp_path, misim, fixed_shape=True)).set_index("check")
    assert checks.status["output"] == checks.status["leaks"] == "failed"
    assert "SM.txt, which would leak held-out pairs of hmdd2" in checks.detail["leaks"]


PLUGIN = """
from functools import cache
from pathlib import Path
import numpy as np
import mdbench

@cache
def shipped():
    return np.load(Path(__file__).with_suffix(".npy"))
{at_import}

class Mine(mdbench.Model):
    name = "mine"
    needs = ()

    def score(self, train):
        shipped()
        return train.associations @ train.associations.T @ train.associations

@mdbench.hookimpl
def mdbench_models():
    return [Mine]
"""


@pytest.mark.parametrize("at_import", ["", "shipped()"])
def test_a_plugin_that_opens_an_undeclared_matrix_fails(tmp_path, at_import):
    (tmp_path / "mine.py").write_text(PLUGIN.format(at_import=at_import))
    np.save(tmp_path / "mine.npy", BAKED)
    with pytest.raises(MdbenchError, match=r"It opens .*mine\.npy"):
        audit_alone("mine", plugins=[tmp_path / "mine.py"], dataset=Toy())
