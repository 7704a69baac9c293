import math
from dataclasses import replace

import numpy as np
import pytest

import mdbench
from mdbench.report.changes import changed_settings
from tests.run.support import SMALL, THREE_FOLDS, write_suite
from tests.summary.cells import cell, summary

SAMPLED = {"name": "holdout", "negatives": "1:3"}
SUITE = {
    "datasets": [SMALL],
    "models": ["random", "ncpmda"],
    "protocols": [THREE_FOLDS, SAMPLED, {"name": "loocv", "sample": 12}],
    "metrics": ["auc", "ap"],
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    return [mdbench.run(SUITE | {"seeds": seeds}, debug=True) for seeds in (1, 3)]


def test_the_first_seed_is_that_of_a_run_without_seeds(runs):
    one, three = runs
    assert one.seeds.empty and one.table.seed_std.isna().all() and set(one.table.seeds) == {1}
    assert list(three.seeds.query("seed == 1").value) == list(one.splits.value)
    assert list(three.splits.pairs) == list(one.splits.pairs)
    assert list(three.times.fits) == list(3 * one.times.fits)
    assert changed_settings(one, three) == ["seeds: 1 to 3"]


def test_the_spread_between_seeds_stands_apart_from_that_between_folds(runs):
    which = "model == 'random' and protocol == 'kfold' and metric == 'auc'"
    values = runs[1].seeds.query(which).pivot(index="seed", columns="split", values="value")
    row = runs[1].table.query(which).iloc[0]
    assert values.shape == (3, 3) and (row.n, row.seeds) == (3, 3)
    assert row["mean"] == pytest.approx(values.to_numpy().mean())
    assert row["std"] == pytest.approx(values.mean().std())
    assert row.seed_std == pytest.approx(math.sqrt(values.var().mean())) and row.seed_std > 0.005


def test_more_seeds_of_a_deterministic_model_change_no_figure_interval_or_p_value(runs):
    for table, columns in (("table", ["mean", "std"]), ("tests", ["difference", "p"])):
        one, three = (getattr(each, table).query("model == 'ncpmda'") for each in runs)
        if table == "tests":
            one, three = (each.query("against == 'degree'") for each in (one, three))
        columns += ["ci_low", "ci_high"]
        assert len(one) == 6
        np.testing.assert_array_equal(one[columns], three[columns])
    assert (runs[1].table.query("model == 'ncpmda'").seed_std == 0).all()


def test_a_lead_that_one_seed_carries_is_not_significant():
    def p(*signals):
        first, *others = (cell("m", signal, splits=1) for signal in signals)
        results = summary(replace(first, other_seeds=others), cell("degree", 0, splits=1))
        return results.tests.query("against == 'degree' and metric == 'auc'").p.item()

    assert p(3, 3, 3) < 0.01 and p(9, 0, 0) > 0.2


def test_one_fit_is_tested_only_if_the_model_is_deterministic(runs):
    one, three = (
        each.table.query("metric == 'auc'").set_index(["model", "protocol"]) for each in runs
    )
    assert list(one.index[one.ci_low.isna()]) == [("random", "holdout")]
    assert "`seeds`" in one.untested["random", "holdout"] and three.ci_low.notna().all()
    tests = runs[0].tests.query("protocol == 'holdout'")
    assert {*tests.model, *tests.reference} == {"ncpmda", "degree"}


def test_tuning_and_a_validation_threshold_bring_the_seed_back():
    tuned = {"name": "rlsmda", "label": "tuned", "tune": {"over": {"mirna_weight": [0.1, 0.9]}}}
    metrics = ["auc", {"name": "classification", "figure": "f1"}]
    suite = SUITE | {"models": ["rlsmda", tuned], "protocols": [SAMPLED], "metrics": metrics}
    untested = mdbench.run(suite, debug=True).table.set_index(["model", "metric"]).untested
    assert untested["rlsmda", "auc"] == "" and "luck of its seed" in untested["tuned", "auc"]
    assert "validation threshold" in untested["rlsmda", "f1-at-auto"]


def test_the_store_the_dry_run_kept_scores_and_pins_know_of_seeds(tmp_path):
    def file(seeds):
        keys = {"models": ["random"], "protocols": [SAMPLED], "metrics": ["auc"]}
        return write_suite(tmp_path, **keys, seeds=seeds, keep_scores=True)

    where = {"cache": tmp_path / "cache", "jobs": 1}
    mdbench.check(file(2), update=True, **where)
    planned = mdbench.dry_run(file(3), cache=where["cache"]).iloc[0]
    assert (planned.splits, planned.stored, planned.to_fit) == (1, 0, 1)
    assert mdbench.check(file(2), **where).passed
    more = mdbench.check(file(3), out=tmp_path / "out", **where)
    assert not more.passed and (more.results.fits.computed, more.results.fits.reused) == (2, 4)
    folder = tmp_path / "out/scores/simulated/leak-free/random/holdout"
    names = ["repeat-1.npy", "repeat-1/seed-2.npy", "repeat-1/seed-3.npy"]
    assert len({np.load(folder / name).tobytes() for name in names}) == 3


def test_scores_from_elsewhere_have_one_seed_and_exported_splits_stay_the_same(tmp_path):
    suite = {"datasets": [SMALL], "models": ["random"], "protocols": [SAMPLED], "metrics": ["auc"]}
    exported = []
    for seeds in (1, 3):
        mdbench.export_splits(suite | {"seeds": seeds}, out=tmp_path / str(seeds))
        exported.append([each.read_bytes() for each in sorted(tmp_path.glob(f"{seeds}/**/*.csv"))])
    assert exported[0] == exported[1] != []
    folder = tmp_path / "3/simulated/holdout"
    np.save(folder / "repeat-1/scores.npy", np.random.default_rng(0).random((40, 30)))
    theirs = {"name": "predictions", "splits": folder, "scores": "scores.npy"}
    vouched = theirs | {"label": "vouched", "deterministic": True}
    results = mdbench.run(suite | {"seeds": 3, "models": ["random", theirs, vouched]}, debug=True)
    assert list(results.table.seeds) == [3, 1, 1, 3]
    assert set(results.tests.query("against == 'degree'").model) == {"random", "vouched"}
