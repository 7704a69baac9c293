"""Scores are never read against training pairs that they were not made from."""

import os
import shutil

import numpy as np
import pytest

import mdbench
from mdbench import InputError
from mdbench.core.order import Order
from mdbench.runner.packed_splits import packed_splits
from mdbench_plugins.models.predictions import Predictions
from mdbench_plugins.protocols.kfold import KFold
from tests.protocols.toys import Toy, toy

FOLD = "repeat-1-fold-1"


def export(out, seed=0, draw=0, **options):
    suite = {"datasets": [Toy(draw=draw)], "models": ["degree"], "protocols": [KFold(**options)]}
    mdbench.export_splits({**suite, "seed": seed}, out=out)
    return out / "toy" / "kfold"


def content(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def save(path):
    path.parent.mkdir(exist_ok=True)
    path.write_text("mine")


@pytest.mark.parametrize("name", [f"{FOLD}/scores.csv", f"{FOLD}/runs/.a.npy", "all-folds.npz"])
@pytest.mark.parametrize("change", [{"seed": 1}, {"draw": 1}, {"folds": 3}, {"within": "disease"}])
def test_other_splits_are_not_written_beside_a_users_file(tmp_path, name, change):
    save(export(tmp_path) / name)
    before = content(tmp_path)
    with pytest.raises(InputError, match=r"other training pairs.*Nothing was written"):
        export(tmp_path, **change)
    assert content(tmp_path) == before


@pytest.mark.parametrize("change", [{}, {"repeats": 2}, {"negatives": "1:1"}])
def test_the_same_training_pairs_may_be_written_again(tmp_path, change):
    folder = export(tmp_path)
    save(folder / FOLD / "scores.csv")
    save(folder / "README")
    export(tmp_path, **change)
    assert (folder / FOLD / "scores.csv").read_text() == "mine"


def test_a_folder_with_nothing_of_the_users_is_replaced(tmp_path):
    folder = export(tmp_path)
    save(folder / FOLD / ".DS_Store")
    before = (folder / FOLD / "train.csv").read_text()
    assert (export(tmp_path, seed=1) / FOLD / "train.csv").read_text() != before


@pytest.mark.parametrize("removed", ["splits.json", f"{FOLD}/train.csv"])
def test_removing_our_files_does_not_free_the_scores(tmp_path, removed):
    folder = export(tmp_path)
    save(folder / FOLD / "scores.csv")
    (folder / removed).unlink()
    with pytest.raises(InputError, match="other training pairs"):
        export(tmp_path, seed=1)
    assert (export(tmp_path) / removed).is_file()


def test_scores_of_a_split_that_was_dropped_do_not_meet_a_later_one(tmp_path):
    save(export(tmp_path, repeats=2) / "repeat-2-fold-1/scores.csv")
    export(tmp_path)
    with pytest.raises(InputError, match="repeat-2-fold-1"):
        export(tmp_path, seed=1, repeats=2)


def svd(known):
    left, values, right = np.linalg.svd(known.astype(float), full_matrices=False)
    return left[:, :10] * values[:10] @ right[:10]


def blanked(known):
    return np.where(known, -9, svd(known))


@pytest.mark.parametrize("method", [svd, blanked])
@pytest.mark.parametrize("seed", [0, 1])
def test_scores_older_than_the_export_must_show_that_they_belong(tmp_path, method, seed):
    """As when an earlier version overwrote the folder, or the scores were moved into it."""
    made = tmp_path / "scores.csv"
    scores = method(Order.of(toy()).array(packed_splits(KFold(), toy(), 0)[0].known()))
    np.savetxt(made, scores)
    os.utime(made, (1e9, 1e9))
    folder = export(tmp_path, seed=seed)
    shutil.move(made, folder / FOLD)
    model, known = Predictions(splits=folder), packed_splits(KFold(), toy(), seed)[0].known()
    view = mdbench.training_view(Toy(), model, np.argwhere(known), as_in_a_run=True)
    if seed == 0:
        assert model.score(view) == pytest.approx(scores)
    else:
        with pytest.raises(InputError, match="older than the training pairs"):
            model.score(view)
