from hashlib import sha256

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import mdbench
from mdbench import InputError, Skip
from mdbench.cli.splits import command
from mdbench.core.order import Order
from mdbench.runner.packed_splits import packed_splits, splits_of
from mdbench_plugins.models.predictions import Predictions
from mdbench_plugins.protocols.imported import Imported
from mdbench_plugins.protocols.kfold import KFold
from mdbench_plugins.protocols.loocv import LeaveOneOut
from mdbench_plugins.protocols.new_disease import NewDisease
from mdbench_plugins.protocols.temporal import Temporal
from tests.protocols.toys import Toy, Twinned, candidates, cells, toy

DATA = toy()
ORDER = Order.of(DATA)
SHOWN = ORDER.data(DATA)


def export(folder, protocol, dataset=None):
    suite = {
        "datasets": [dataset or Toy()],
        "models": ["degree"],
        "protocols": [protocol],
        "seed": 4,
    }
    mdbench.export_splits(suite, out=folder)
    return folder / "toy" / protocol.name


def content(split):
    flags = (split.one_at_a_time, split.negative_ratio, split.dropped)
    return split.name, cells(split.train), cells(split.test), candidates(split), flags


@pytest.mark.parametrize(
    "protocol",
    [
        KFold(),
        KFold(negatives="degree-matched"),
        LeaveOneOut(scope="local", sample=41),
        NewDisease(diseases=["illness3"]),
        Temporal(pmid=800),
    ],
)
def test_splits_read_back_exactly(tmp_path, protocol):
    imported = Imported(path=export(tmp_path, protocol))
    read, made = splits_of(imported, DATA, 99), splits_of(protocol, DATA, 4)
    assert list(map(content, read)) == list(map(content, made))
    for flag in ("new_disease", "new_mirna", "pair_level", "local"):
        assert getattr(imported, flag) == getattr(protocol, flag)


@pytest.mark.parametrize(
    "protocol",
    [
        KFold(),
        LeaveOneOut(sample=41),
        NewDisease(negatives="1:1"),
        NewDisease(diseases=["Glioma"]),
        Temporal(pmid=800, negatives="degree-matched"),
    ],
)
def test_our_own_export_has_no_twins_and_shares_the_originals_fits(tmp_path, protocol):
    data, imported = mdbench.load(Twinned()), Imported(path=export(tmp_path, protocol, Twinned()))
    read, made = (
        [(s.view_digest, s.digest, s.twins, s.without_twins) for s in packed_splits(each, data, 4)]
        for each in (imported, protocol)
    )
    assert read == made


def test_the_files_are_plain(tmp_path):
    folder, split = export(tmp_path, KFold()), splits_of(KFold(), DATA, 4)[0]
    mirnas, diseases = (pd.read_csv(folder / f"{side}.csv").name for side in ("mirnas", "diseases"))
    for exported, own in ((mirnas, DATA.mirnas), (diseases, DATA.diseases)):
        assert list(exported) == sorted(own, key=lambda name: sha256(name.encode()).digest())
    rows, columns = (
        np.array([*map(DATA.mirnas.index, mirnas)]),
        [*map(DATA.diseases.index, diseases)],
    )
    test = pd.read_csv(folder / split.name / "test.csv").to_numpy().tolist()
    assert test == sorted(test)
    assert {(rows[mirna], columns[disease]) for mirna, disease in test} == cells(split.test)
    mask = np.loadtxt(folder / "candidates.csv", delimiter=",")
    assert np.array_equal(mask, split.candidates[np.ix_(rows, columns)])


@pytest.mark.parametrize("name", ["train.csv", "test.csv"])
def test_a_file_that_was_cut_short_is_refused_and_one_that_was_saved_again_is_not(tmp_path, name):
    folder = export(tmp_path, KFold())
    path, whole = folder / "repeat-1-fold-2" / name, splits_of(KFold(), DATA, 4)
    lines = path.read_text().splitlines()
    path.write_text("\r\n".join(lines).replace(",", ";"), encoding="utf-8-sig", newline="")
    assert list(map(content, splits_of(Imported(path=folder), DATA, 0))) == list(
        map(content, whole)
    )
    path.write_text("\n".join(lines[:-1]))
    with pytest.raises(InputError, match=f"{name}: it is not what was exported"):
        splits_of(Imported(path=folder), DATA, 0)


def test_other_data_and_damaged_folders_are_refused(tmp_path):
    folder = export(tmp_path, KFold())
    with pytest.raises(Skip, match="other data"):
        splits_of(Imported(path=folder), toy(seed=1), 0)
    with pytest.raises(InputError, match="DATASET/PROTOCOL"):
        splits_of(Imported(path=tmp_path), DATA, 0)
    (folder / "repeat-1-fold-2/test.csv").write_text("mirna_index,disease_index\n0,1\n60,2\n")
    with pytest.raises(InputError, match=r"test\.csv, line 3: mirna_index must be from 0 to 59"):
        splits_of(Imported(path=folder), DATA, 0)


def test_the_command_says_what_it_wrote_and_skipped(tmp_path):
    suite = tmp_path / "suite.yaml"
    suite.write_text(
        "suites: {s: {datasets: [{name: file, path: p.csv}], models: [degree],"
        " protocols: [{name: kfold, folds: 2}, {name: temporal, pmid: 5}]}}"
    )
    (tmp_path / "p.csv").write_text("mir-1,Gout\nmir-2,Asthma\nmir-3,Gout\n")
    result = CliRunner().invoke(command, [str(suite), "--out", str(tmp_path / "out")])
    assert "file, kfold: 2 in " in result.output
    assert "temporal: skipped: the dataset has no PMIDs" in result.output


def as_list(scores):
    return pd.DataFrame([(*cell, score) for cell, score in np.ndenumerate(scores)])


def as_named(scores):
    return pd.DataFrame(scores, SHOWN.mirnas, SHOWN.diseases)


WRITERS = {
    "matrix": (lambda s, path: np.savetxt(path, s), {}),
    "transposed": (lambda s, path: np.savetxt(path, s.T), {"rows": "diseases"}),
    "named": (lambda s, path: as_named(s).T.iloc[::-1, ::-1].to_csv(path), {}),
    "indices": (lambda s, path: as_list(s).to_csv(path, header=False, index=False), {}),
    "from-1": (
        lambda s, path: (as_list(s) + np.array([1, 1, 0])).to_csv(path, header=False, index=False),
        {"index_base": 1},
    ),
    "names": (
        lambda s, path: (
            as_named(s).T.stack().to_csv(path, header=["score"], index_label=["disease", "miRNA"])
        ),
        {},
    ),
}


@pytest.mark.parametrize("form", WRITERS)
def test_predictions_are_found_by_their_training_pairs(tmp_path, form):
    folder, (write, options) = export(tmp_path, KFold(folds=2)), WRITERS[form]
    model, splits = Predictions(splits=folder, **options), splits_of(KFold(folds=2), DATA, 4)
    scores = np.random.default_rng(0).random((2, *DATA.shape))
    for split, expected in zip(splits, scores, strict=True):
        write(expected, folder / split.name / "scores.csv")
        assert model.score(
            mdbench.training_view(Toy(), model, split.train, as_in_a_run=True)
        ) == pytest.approx(expected)
    assert sum(path.name == "scores.csv" for path in model.files()) == 2


def test_predictions_must_cover_the_split(tmp_path):
    folder, split = export(tmp_path, KFold()), splits_of(KFold(), DATA, 4)[0]
    model, path = Predictions(splits=folder), folder / split.name / "scores.csv"
    view = mdbench.training_view(Toy(), model, split.train, as_in_a_run=True)
    with pytest.raises(Skip, match="these training pairs"):
        model.score(view.without(view.pairs[:1]))
    with pytest.raises(InputError, match="Save the scores of 'repeat-1-fold-1'"):
        model.score(view)
    path.write_text("".join(f"{m},{d},0.9\n" for m, d in ORDER.pairs(split.test)))
    with pytest.raises(InputError, match="every candidate"):
        model.score(view)
    path.write_text("mirna_index,disease_index,score\n1,1,0.5\n60,40,0.2\n")
    with pytest.raises(InputError, match=r"line 3.*index_base"):
        model.score(view)


def test_predictions_score_as_the_model_that_made_them(tmp_path):
    folder = export(tmp_path, KFold(folds=2))
    for split in splits_of(KFold(folds=2), DATA, 4):
        known = mdbench.mask_of(ORDER.pairs(split.train), DATA.shape)
        np.save(folder / split.name / "s.npy", np.outer(known.sum(axis=1), known.sum(axis=0)))
    suite = {
        "datasets": [Toy()],
        "models": [Predictions(splits=folder, scores="s.npy")],
        "protocols": [Imported(path=folder)],
        "metrics": ["auc"],
    }
    mdbench.run(suite, out=tmp_path / "out", jobs=1)
    means = pd.read_csv(tmp_path / "out/results.csv").set_index("model")["mean"]
    assert means["predictions"] == pytest.approx(means["degree"], abs=0.005)


@pytest.mark.parametrize("exported", ["all", "1:1"])
def test_only_exported_pairs_need_scores_and_no_other_is_made_up(tmp_path, exported):
    protocol = KFold(folds=2, negatives=exported)
    folder, data = export(tmp_path, protocol, Twinned()), mdbench.load(Twinned())
    for split in splits_of(protocol, data, 4):
        test, unknown = map(Order.of(data).pairs, (split.test, np.argwhere(split.candidates)))
        rows = [(*pair, 3) for pair in test] + [(*pair, 1) for pair in unknown]
        np.savetxt(folder / split.name / "scores.csv", rows, fmt="%d", delimiter=",")
    suite = {
        "datasets": [Twinned()],
        "models": [Predictions(splits=folder)],
        "protocols": [Imported(path=folder), KFold(folds=2)],
        "metrics": ["auc"],
        "seed": 4,
    }
    table = mdbench.run(suite, cache=tmp_path / "cache", jobs=1).table
    theirs = table[table["model"] == "predictions"].set_index("protocol")
    assert theirs.loc["imported", "mean"] == 1
    assert (theirs.loc["kfold", "status"] == "ok") == (exported == "all")
