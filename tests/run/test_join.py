"""A suite that joins finished results, and the merging of runs."""

import gzip
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import mdbench
from mdbench.core.board import Board, Numbers
from mdbench.results.table_columns import COLUMNS
from mdbench.runner.packed_splits import packed_splits, repacked
from mdbench.runner.stored_folds import FoldNumbers
from mdbench.suite.joining import SHIPPED, FinishedRun
from mdbench.suite.read import read_suite
from tests.protocols.toys import Twinned, toy
from tests.run.support import SMALL, mdbench_cli, model, write_suite

MINE = {"name": "rlsmda", "label": "mine", "eta": 5}
THEIRS = ["rlsmda", "ncpmda", "random", {"name": "hdmp", "grid": {"neighbours": [3, 9]}}]
TEST = {
    "datasets": [{**SMALL, "mirnas": 60, "associations": 400}],
    "similarities": ["leak-free", {"name": "own", "mirna": "gip", "disease": ["semantic", "gip"]}],
    "protocols": [{"name": "kfold", "folds": 3}, {"name": "holdout", "negatives": "1:2"}],
    "metrics": ["auc", "ap"],
    "seed": 7,
    "seeds": 2,
}


def stored(suite, folder):
    """A run's files without its report, which takes longer to draw than the rest."""
    folder.mkdir(exist_ok=True)
    results = mdbench.run(suite, jobs=1)
    for name in ("results.json.gz", "board.json.gz"):
        (folder / name).write_bytes(results.files()[name])
    return folder


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return stored(TEST | {"models": THEIRS}, tmp_path_factory.mktemp("runs") / "theirs")


@pytest.fixture(scope="module")
def one_run():
    return mdbench.run(TEST | {"models": [*THEIRS, MINE], "focus": "mine"}, jobs=1)


def joining(board, **keys):
    return {"join": str(board), "models": [MINE], "focus": "mine"} | keys


def assert_same(joined, whole):
    for name in COLUMNS.keys() - {"times"}:
        ours, theirs = (
            getattr(each, name).drop(columns="source", errors="ignore") for each in (joined, whole)
        )
        rounded = (
            ["ci_low", "ci_high", "p", "p_holm"]
            if name in ("tests", "ablations", "matched")
            else []
        )
        rounded = ours.columns.intersection(rounded)
        pd.testing.assert_frame_equal(
            ours.drop(columns=rounded), theirs.drop(columns=rounded), check_exact=True
        )
        np.testing.assert_allclose(ours[rounded], theirs[rounded], rtol=0, atol=5e-4)


def test_a_join_gives_what_one_run_of_all_the_methods_gives(board, one_run):
    joined = mdbench.run(joining(board), refit=True, jobs=1)
    assert len(one_run.tests) > 50 and one_run.tests.p.between(0.01, 0.5).any()
    assert set(one_run.ablations.kind) == {"entry", "recipe"}
    assert_same(joined, one_run)
    assert joined.fits.computed == (3 + 1) * 2 * (
        2 + 1
    )  # Splits, seeds, and mine twice with degree.
    sources = joined.table.groupby("model").source.first()
    assert sources["mine"] == sources["degree"] == ""
    assert sources["ncpmda"] == f"theirs, with mdbench {joined.manifest['versions']['mdbench']}"


def test_a_join_does_not_rest_on_numpys_generator(board, one_run, monkeypatch):
    usual = np.random.default_rng
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed: usual([1, seed]) if seed == 7 else usual(seed)
    )
    assert_same(mdbench.run(joining(board), jobs=1), one_run)
    with pytest.raises(mdbench.InputError, match="'kfold' cut simulated into other splits"):
        mdbench.run(joining(board, protocols=[{"name": "kfold", "folds": 3}]))


def test_two_runs_merge_and_the_result_can_be_joined_again(board, one_run, tmp_path):
    own = stored(TEST | {"models": [MINE], "focus": "mine"}, tmp_path / "own")
    done = mdbench_cli("report", board, own, "--out", tmp_path / "both")
    assert done.returncode == 0, done.stderr
    assert_same(mdbench.Results.open(tmp_path / "both"), one_run)
    for name in ("report.html", "report.md", "paper/methods.tex"):
        assert "not measured here" in (tmp_path / "both" / name).read_text()
    again = mdbench.run({"join": tmp_path / "both", "models": ["wbsmda"]}, jobs=1).table
    assert again.query("model == 'mine'").source.str.fullmatch("own, with .*, by way of both").all()
    assert set(again.model) == {*one_run.table.model, "wbsmda"}
    for out in (None, own):
        with pytest.raises(mdbench.InputError, match="--out"):
            mdbench.redraw([board, own], out=out)


def test_a_suite_may_choose_protocols_metrics_and_methods(board):
    some = {"similarities": ["own"], "metrics": ["ap"]}
    join = {"name": str(board), "models": ["ncpmda"]}
    joined = mdbench.run(joining(board, join=join, protocols=["kfold"], **some), jobs=1)
    body = {"models": ["ncpmda", MINE], "focus": "mine", "protocols": TEST["protocols"][:1]}
    assert_same(
        joined, mdbench.run(TEST | some | body | {"similarities": TEST["similarities"][1:]})
    )
    assert joined.manifest["join_notes"] == ["Only 1 of the 5 methods of theirs were joined."]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"datasets": [SMALL]}, "other names, pairs or papers under the label 'simulated'"),
        ({"protocols": ["by-paper"]}, "no 'by-paper' among their protocols"),
        ({"protocols": [{"name": "holdout", "negatives": "1:3"}]}, "other candidates"),
        ({"metrics": [{"name": "mrr", "label": "auc"}]}, "its own metric 'auc'"),
        ({"similarities": [{"name": "gip", "label": "own"}]}, "its own recipe 'own'"),
        ({"models": [MINE, {"name": "rlsmda", "eta": 2}]}, "its own model 'rlsmda'"),
        ({"models": [MINE, {"name": "rlsmda", "tune": True}]}, "its own model 'rlsmda'"),
        ({"seed": 0}, "`seed: 7`"),
        ({"join": "board-hmd2"}, "Did you mean 'board-hmdd2'"),
    ],
)
def test_a_mismatch_is_refused_with_its_cause_before_any_fit(board, tmp_path, keys, message):
    with pytest.raises(mdbench.InputError, match=message):
        mdbench.run(joining(board) | keys, cache=tmp_path)
    assert not list(tmp_path.glob("records-*"))


def edited(board, folder, change, file="results.json.gz"):
    path = shutil.copytree(board, folder / "edited") / file
    change(content := json.loads(gzip.decompress(path.read_bytes())))
    path.write_bytes(gzip.compress(json.dumps(content).encode()))
    return path.parent


def test_another_floor_is_refused(board, monkeypatch):
    monkeypatch.setattr("mdbench_plugins.models.degree.Degree.score", lambda _, t: t.associations)
    with pytest.raises(mdbench.InputError, match=r"the floor degree has auc 0\.\d+ and 0\.5000"):
        mdbench.run(joining(board), refit=True, debug=True)


@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("results.json.gz", lambda stored: stored["tables"]["table"]["mean"].__setitem__(0, 0.99)),
        ("results.json.gz", lambda stored: stored["manifest"].update(resolved=[])),
        ("results.json.gz", lambda stored: stored["manifest"].update(components=None)),
        ("board.json.gz", lambda board: board["estimates"].pop(0)),
        ("board.json.gz", lambda board: board["shares"].clear()),
        ("board.json.gz", lambda board: board["estimates"][0]["influences"].update(step=None)),
        ("board.json.gz", lambda board: board["folds"][0]["splits"][0]["roles"].update(count=3)),
        (
            "board.json.gz",
            lambda board: board["folds"][0]["splits"][0]["cells"].update(count=10**12),
        ),
        ("board.json.gz", lambda board: board.update(format=2)),
    ],
)
def test_a_damaged_file_is_refused(board, tmp_path, file, change):
    with pytest.raises(mdbench.InputError, match=r"is damaged|past the limit|Upgrade mdbench"):
        mdbench.run(joining(edited(board, tmp_path, change, file)))


def test_a_path_in_a_board_is_not_followed_until_the_suite_declares_it(tmp_path):
    pairs = pd.DataFrame(
        [(f"hsa-mir-{m}", f"illness{d}") for m, d in toy().pairs], columns=["miRNA", "disease"]
    )
    for lab in "ab":
        (tmp_path / lab).mkdir()
        pairs.to_csv(tmp_path / lab / "pairs.csv", index=False)
    entries = [
        [{"name": "file", "label": "ours", "path": str(tmp_path / lab / "pairs.csv")}]
        for lab in "ab"
    ]
    theirs = stored({"datasets": entries[0], "models": ["ncpmda"]}, tmp_path / "theirs")
    with pytest.raises(
        mdbench.InputError, match=r"not followed\. Declare it among your own `datasets`"
    ):
        mdbench.run(joining(theirs))
    assert "ncpmda" in set(mdbench.run(joining(theirs, datasets=entries[1]), jobs=1).tests.model)


def test_anothers_text_stays_text_and_their_marks_stay(board, tmp_path):
    def change(stored):
        table, manifest = stored["tables"]["table"], stored["manifest"]
        table["development"] = [each == "ncpmda" for each in table["model"]]
        manifest["versions"]["mdbench"] = "<script>alert(1)</script>"
        manifest["components"]["model"]["ncpmda"]["citation"] = r"@misc{a, title={\input{/etc/x}}}"

    some = {"protocols": ["kfold"], "similarities": ["own"]}
    results = mdbench.run(joining(edited(board, tmp_path, change), **some), out=tmp_path / "out")
    assert set(results.table.query("development").model) == {"ncpmda"}
    assert "<script>alert" not in (tmp_path / "out/report.html").read_text()
    references = (tmp_path / "out/paper/references.bib").read_text()
    assert "@misc{a," in references and "input" not in references


@pytest.mark.parametrize("name", ["format-1", "format-3", "format-4"])
def test_earlier_results_say_why_they_cannot_be_joined(name):
    with pytest.raises(
        mdbench.InputError, match=f"measured in format {name[-1]}, which kept neither"
    ):
        mdbench.run(joining(Path(__file__).parents[1] / "summary" / name))


def test_a_board_of_format_1_can_be_joined():
    """Never rewrite that folder."""
    joined = mdbench.run(joining(Path(__file__).parents[1] / "summary/format-5"), jobs=1)
    assert {"ncpmda", "degree"} <= set(joined.tests.query("against == 'focus'").model)


def test_the_gate_pins_only_what_was_measured_here(board, tmp_path):
    def check(body, **options):
        write_suite(tmp_path, model("mine", body))
        suite = {"join": str(board), "models": ["mine"], "protocols": ["kfold"]}
        path.write_text(yaml.safe_dump({"plugins": ["mine.py"], "suites": {"trial": suite}}))
        return mdbench.check(path, jobs=1, **options)

    path, counting = (
        tmp_path / "suite.yaml",
        "return train.associations.sum(1)[:, None] + train.known",
    )
    assert set(check(counting, update=True).verdicts.model) == {"mine", "degree"}
    assert set(check(counting).verdicts.verdict) == {"pass"}
    assert not check("return train.associations").passed


@pytest.mark.parametrize(
    "entry",
    [
        "kfold",
        "by-paper",
        "new-both",
        "kfold-holdout",
        {"name": "loocv", "sample": 50},
        {"name": "temporal", "negatives": "degree-matched"},
        {"name": "by-paper", "grid": {"keep": [0.5], "noise": [0.1, 0.3]}},
    ],
    ids=str,
)
def test_fold_numbers_give_the_splits_back_and_hold_no_pair(entry):
    data = mdbench.load(Twinned())
    numbers, suite = FoldNumbers(data), {"datasets": [SMALL], "models": [], "protocols": [entry]}
    for protocol in read_suite(suite).protocols.values():
        splits = packed_splits(protocol, data, 0)
        board = Board(folds=[numbers.folds("toy", "some", splits)])
        (folds,) = Board.model_validate_json(gzip.decompress(board.content())).folds
        again = repacked(protocol, numbers.splits(folds), data)
        assert [(s.digest, s.twins, s.dropped) for s in again] == [
            (s.digest, s.twins, s.dropped) for s in splits
        ]
        for split in folds.splits:
            cells = np.concatenate([split.cells.read().cumsum(), split.false_pairs.read()])
            assert not data.known.flat[cells].any()
            assert split.cells.count < np.count_nonzero(~data.known) / 2


def test_the_pairs_of_another_dataset_are_not_stored():
    data, whole = toy(), toy()
    test = {"name": "external", "test": whole}
    suite = {"datasets": [replace(data, pairs=data.pairs[:400], evidence={})], "models": []}
    (folds,) = mdbench.run(suite | {"protocols": [test]}, jobs=1).board.folds
    assert folds.digests["splits"] and not folds.splits


@given(st.lists(st.integers(-(2**30), 2**30)))
def test_numbers_are_stored_exactly(numbers):
    assert Numbers.of(np.array(numbers)).read().tolist() == numbers


def test_the_shipped_board_is_small_and_has_what_the_manual_says():
    assert sum(file.stat().st_size for file in SHIPPED.rglob("*") if file.is_file()) <= 5_000_000
    resolved = FinishedRun.open("board-hmdd2", Path()).manifest["resolved"]
    assert list(resolved["protocols"]) == ["kfold", "by-paper", "temporal"]
    assert list(resolved["metrics"]) == ["auc", "ap", "matched-auc"]


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["board-hmdd2", "board-hmdd3.2", "board-hmdd4-recent"])
def test_each_published_board_can_be_joined_and_a_refit_agrees_with_it(name):
    folder = (
        SHIPPED / name if name == "board-hmdd2" else Path(__file__).parents[2] / "reports" / name
    )
    join = {"name": str(folder), "models": ["ncpmda", "mdstack"]}
    again = {"name": "ncpmda", "label": "again"}
    joined = mdbench.run({"join": join, "models": [again], "protocols": ["temporal"]}, jobs=1)
    means = joined.table.pivot(index="metric", columns="model", values="mean")
    assert list(means["again"]) == pytest.approx(list(means["ncpmda"]), abs=1e-4)
