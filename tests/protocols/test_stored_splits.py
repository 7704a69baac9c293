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
from mdbench.runner.splits import packed_splits
from mdbench_plugins.datasets.file import File
from mdbench_plugins.datasets.hmdd32 import Hmdd32
from mdbench_plugins.protocols.imported import Imported
from mdbench_plugins.protocols.kfold import KFold
from tests.protocols.toys import cells


@pytest.fixture
def stored(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "stored")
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


# The digests in the splits.json that version 0.1 wrote for `holdout` with seed 0.
@pytest.mark.real_data
@pytest.mark.parametrize(
    ("dataset", "form", "dataset_digest", "training_digest"),
    [
        (
            Hmdd32(),
            Hmdd32(normalise=False),
            "6379e19d74a8a4ec5bd232aab349fd00724b0453bf24ad4f67e1f8530bcb6bc4",
            "9254aaf9532502b36dfe6a9dc5af19375f404ad97681073ba1c8a93412c2abfc",
        ),
        (
            Hmdd32(normalise=True),
            Hmdd32(normalise=True, correct_headings=False),
            "636632373015b216865ebbd2ba2b736d55dee5957ba4e965417d14372ae515ad",
            "d70ed944d330ab1df912abbf8872a2156c8dbb47a6087561bd8b6f4fa52869d6",
        ),
    ],
    ids=["default", "normalised"],
)
def test_those_of_hmdd32_open(stored, dataset, form, dataset_digest, training_digest):
    folder, listed = stored / "splits/file/kfold", mdbench.load(form)
    index = json.loads((folder / "splits.json").read_text())
    entry = index["splits"][0] | {"training_digest": training_digest}
    index |= {"dataset_digest": dataset_digest, "splits": [entry]}
    (folder / "splits.json").write_text(json.dumps(index))
    pairs = listed.pairs[np.random.default_rng(0).permutation(len(listed.pairs))]
    test, train = np.split(pairs, [round(0.2 * len(pairs))])
    for name, part in (("test.csv", test), ("train.csv", train)):
        table = pd.DataFrame(part, columns=["mirna_index", "disease_index"])
        table.to_csv(folder / entry["folder"] / name, index=False)
    np.savetxt(folder / "candidates.csv", ~listed.known, fmt="%d", delimiter=",")

    data, (split,) = opened(folder, dataset)
    assert cells(split.test()) == cells(test)
    assert SplitFolder(folder).find(data.mirnas, data.diseases, split.known())
    assert (split.twins > 0) == (form.normalise is False)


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
