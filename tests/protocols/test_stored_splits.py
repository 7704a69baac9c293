"""Splits that version 0.1 exported (format 1) open for ever, on the names that they were made with.

That version wrote format-1/splits from format-1/export.yaml. Never write them again.
"""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mdbench
from mdbench.exchange import SplitFolder
from mdbench.exchange.index import pairs_digest
from mdbench.runner.packed_splits import packed_splits
from mdbench_plugins.datasets import hmdd32
from mdbench_plugins.datasets.dbdemc import Dbdemc
from mdbench_plugins.datasets.file import File
from mdbench_plugins.datasets.hmdd2_clean import Hmdd2Clean
from mdbench_plugins.datasets.hmdd4 import Hmdd4Subset
from mdbench_plugins.datasets.hmdd32 import Hmdd32, Hmdd32Benchmark
from mdbench_plugins.datasets.merged import Merged
from mdbench_plugins.datasets.mndr import MndrSubset
from mdbench_plugins.datasets.resources import mesh
from mdbench_plugins.protocols.imported import Imported
from mdbench_plugins.protocols.kfold import KFold
from tests.protocols.toys import cells

FIRST_RELEASE = Path(__file__).with_name("format-1")


@pytest.fixture
def stored(tmp_path):
    folder = shutil.copytree(FIRST_RELEASE, tmp_path / "stored")
    for path in folder.rglob("*"):
        os.utime(path, (1e9, 1e9))
    return folder


def opened(folder, dataset):
    protocol = Imported(path=folder)
    data = mdbench.load(protocol.dataset_to_split(dataset))
    return data, packed_splits(protocol, data, 0)


@pytest.mark.parametrize("protocol", ["kfold", "new-disease", "loocv"])
def test_they_open_whole_although_the_file_now_has_fewer_rows(stored, protocol):
    folder, dataset = stored / "splits/file" / protocol, File(path=stored / "pairs.csv")
    data, splits = opened(folder, dataset)
    assert data.mirnas == tuple(pd.read_csv(folder / "mirnas.csv")["name"])
    assert len(mdbench.load(dataset).mirnas) == len(data.mirnas) - 2
    for split in splits:
        assert cells(split.test()) == cells(pd.read_csv(folder / split.name / "test.csv"))
        train = pd.read_csv(folder / split.name / "train.csv")
        assert cells(np.argwhere(split.known())) == cells(train)
    assert any(split.without_twins for split in splits)


def test_the_same_suite_gives_the_same_figures(stored):
    table = mdbench.run(stored / "import.yaml", cache=stored / "cache", jobs=1).table
    means = dict(zip(table["model"], table["mean"], strict=True))
    assert means["theirs"] == pytest.approx(0.442688679245283)


def test_scores_of_an_export_in_the_files_order_are_marked(stored):
    table = mdbench.run(stored / "import.yaml", cache=stored / "cache", jobs=1).table
    assert dict(zip(table.model, table.file_order, strict=True)) == {
        "theirs": True,
        "degree": False,
    }


@pytest.mark.parametrize("name", ["train.csv", "test.csv"])
def test_one_that_was_cut_short_is_refused(stored, name):
    path = stored / "splits/file/kfold/repeat-1-fold-1" / name
    path.write_text("\n".join(path.read_text().splitlines()[:-2]))
    with pytest.raises(mdbench.InputError, match="not what was exported"):
        mdbench.run(stored / "import.yaml")


def test_exporting_again_does_not_strand_their_scores(stored):
    with pytest.raises(mdbench.InputError, match=r"scores\.csv and 1 more of your files"):
        mdbench.export_splits(stored / "export.yaml", out=stored / "splits")


def test_they_can_be_exported_in_todays_format(stored):
    mdbench.export_splits(stored / "import.yaml", out=stored / "again")
    dataset = File(path=stored / "pairs.csv")
    before, after = (
        [(split.digest, split.twins) for split in opened(stored / folder, dataset)[1]]
        for folder in ("splits/file/kfold", "again/file/imported")
    )
    assert before == after and before[0][1] > 0


def export_as_first_release(folder, data):
    """One split of `data` in format 1, and its held-out pairs."""
    pairs = data.pairs[np.random.default_rng(0).permutation(len(data.pairs))]
    test, train = np.split(pairs, [round(0.2 * len(pairs))])
    index = json.loads((folder / "splits.json").read_text())
    whole, training = (
        pairs_digest(data.mirnas, data.diseases, mdbench.mask_of(part, data.shape))
        for part in (pairs, train)
    )
    entry = index["splits"][0] | {"training_digest": training}
    index |= {"dataset_digest": whole, "splits": [entry]}
    (folder / "splits.json").write_text(json.dumps(index))
    for name, part in (("test.csv", test), ("train.csv", train)):
        table = pd.DataFrame(part, columns=["mirna_index", "disease_index"])
        table.to_csv(folder / entry["folder"] / name, index=False)
    for name, names in (("mirnas.csv", data.mirnas), ("diseases.csv", data.diseases)):
        pd.DataFrame({"name": names}).to_csv(folder / name, index_label="index")
    np.savetxt(folder / "candidates.csv", ~data.known, fmt="%d", delimiter=",")
    return whole, test


# How the digests start in the splits.json that version 0.1 wrote.
@pytest.mark.real_data
@pytest.mark.parametrize(
    ("dataset", "start"),
    [
        (Hmdd32(), "6379e19d74a8a4ec"),
        (Hmdd32(normalise=True), "636632373015b216"),
        (Hmdd2Clean(), "0498b3a3b77a2014"),
        (Merged(), "0110d3c8f29b52cc"),
        (Dbdemc(), "596e4b095c0e7312"),
        (Hmdd4Subset(), "7313acdb801cc565"),
        (Hmdd4Subset(normalise=True), "dc74a8c739591b02"),
        (MndrSubset(normalise=True), "a4a0e15b116ea9e2"),
    ],
)
def test_those_of_public_data_open_on_the_names_of_then(stored, monkeypatch, dataset, start):
    with monkeypatch.context() as first_release:
        first_release.setattr(mesh, "load_mesh", mesh.load_mesh_2019)
        first_release.setattr(hmdd32, "_corrected", lambda heading, _: heading)
        then = (dataset.unmerged() if dataset == Hmdd32() else dataset).load()
    folder = stored / "splits/file/kfold"
    digest, test = export_as_first_release(folder, then)
    assert digest.startswith(start)

    data, (split,) = opened(folder, dataset)
    assert (data.mirnas, data.diseases) == (then.mirnas, then.diseases)
    assert cells(split.test()) == cells(test)
    assert SplitFolder(folder).find(data.mirnas, data.diseases, split.known())
    with pytest.raises(mdbench.Skip, match="made from other data"):
        opened(folder, Hmdd32Benchmark())


@pytest.mark.real_data
def test_names_that_have_since_merged_keep_their_side_data(stored):
    rows = [
        f"mir-{number},{name}" for number in range(20) for name in ("gout", "asthma")[: number % 3]
    ]
    rows += ["mir-30,covid-19", "mir-31,D000086382"]
    (stored / "later.csv").write_text("mirna,disease\n" + "\n".join(rows))
    export_as_first_release(
        folder := stored / "splits/file/kfold", File(path=stored / "later.csv").load()
    )
    dataset = {"name": "file", "path": str(stored / "later.csv"), "names": "standard", "side": True}
    results = mdbench.run(
        {
            "datasets": [dataset],
            "protocols": [{"name": "imported", "path": str(folder)}],
            "models": ["ncpmda"],
        }
    )
    assert set(results.table.status) == {"ok"}
    (described,) = results.manifest["data"].values()
    assert described["diseases"] == 4


@pytest.mark.parametrize("version", [2, 3])
def test_later_formats_open_and_an_export_keeps_its_order(tmp_path, version):
    folder = shutil.copytree(Path(__file__).with_name(f"format-{version}"), tmp_path / "stored")
    exported, data = folder / "splits/file/kfold", mdbench.load(File(path=folder / "pairs.csv"))
    read, made = (
        [split.digest for split in packed_splits(protocol, data, 0)]
        for protocol in (Imported(path=exported), KFold(folds=2))
    )
    assert read == made
    (exported / "repeat-1-fold-1/scores.csv").touch()
    before = {path: path.read_bytes() for path in exported.rglob("*.csv")}
    mdbench.export_splits(folder / "export.yaml", out=folder / "splits")
    assert before == {path: path.read_bytes() for path in before}
    assert SplitFolder(exported).index.order == ("file" if version == 2 else "hash")
