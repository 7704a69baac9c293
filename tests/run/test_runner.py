import json
import subprocess
import sys
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import mdbench
from mdbench.runner.packed_splits import splits_of
from mdbench.runner.plan import make_plan
from mdbench.runner.task import batches
from mdbench.suite.read import read_suite
from mdbench_plugins.protocols.kfold import KFold
from tests.run.support import (
    SMALL,
    THREE_FOLDS,
    mdbench_cli,
    model,
    reason,
    records,
    statuses,
    write_suite,
)

NOISE = model("noise", "return train.rng().random(train.shape)")


def test_a_run_writes_its_files_and_agrees_with_scikit_learn(tmp_path):
    out = tmp_path / "out"
    done = mdbench_cli("run", write_suite(tmp_path, **{"keep-scores": True}), "--out", out)
    assert done.returncode == 0, done.stderr
    assert {"report.md", "report.html", "splits.csv"} <= {path.name for path in out.iterdir()}
    assert json.loads((out / "manifest.json").read_text())["data"]["simulated"]["mirnas"] == 40
    table = pd.read_csv(out / "results.csv").set_index(["model", "metric"])
    assert set(table.index.levels[0]) == {"ncpmda", "degree"}

    figures = []
    for split in splits_of(KFold(folds=3), mdbench.load(SMALL), 0):
        folder = out / "scores/simulated/leak-free/ncpmda/kfold"
        scores = np.load(folder / f"{mdbench.file_name(split.name)}.npy")
        ranked = np.concatenate([scores[tuple(split.test.T)], scores[split.candidates]])
        labels = np.arange(len(ranked)) < len(split.test)
        figures.append([roc_auc_score(labels, ranked), average_precision_score(labels, ranked)])
    measured = table.loc["ncpmda"].loc[["auc", "ap"], "mean"]
    np.testing.assert_allclose(measured, np.mean(figures, axis=0), atol=1e-6)


def test_figures_depend_on_neither_jobs_nor_order_nor_other_entries(tmp_path):
    alone = write_suite(tmp_path, NOISE, models=["pmfmda", "noise"])
    first = mdbench.run(alone, cache=tmp_path / "a", jobs=1).splits
    crowded = write_suite(
        tmp_path,
        NOISE,
        models=["rlsmda", "noise", "pmfmda"],
        similarities=["gip", "leak-free"],
        protocols=["holdout", THREE_FOLDS],
    )
    second = mdbench.run(crowded, cache=tmp_path / "b", jobs=2).splits
    keys = ["similarity", "model", "protocol", "metric", "split"]
    both = first.merge(second, on=keys)
    assert len(both) == len(first)
    assert (both.value_x == both.value_y).all()


def test_a_model_without_similarities_is_fitted_once_and_never_marked_as_leaking(tmp_path):
    suite = write_suite(tmp_path, similarities=["leak-free", "published"])
    table = mdbench.run(suite, cache=tmp_path).table
    # degree, and ncpmda under both recipes and under the first built from all pairs
    assert len(records(tmp_path)) == 3 * 4
    leaking = table[table.leaks]
    assert set(zip(leaking.similarity, leaking.model, strict=True)) == {("published", "ncpmda")}


def test_impossible_pairings_are_skipped_with_the_reason(tmp_path):
    picky = model("picky", "return train.associations", 'needs = ("proteins",); new_disease = True')
    suite = write_suite(tmp_path, picky, models=["rwrmda", "picky"], protocols=["new-disease"])
    results = mdbench.run(suite)
    assert statuses(results) == {"degree": "ok", "picky": "skipped", "rwrmda": "skipped"}
    assert "new disease" in reason(results, "rwrmda")
    assert "proteins" in reason(results, "picky")
    assert not results.failed


def test_a_dataset_without_semantic_similarity_runs_on_kernels_and_says_so(tmp_path):
    pairs = mdbench.load(SMALL).pairs
    (tmp_path / "pairs.csv").write_text(
        "mirna,disease\n" + "".join(f"m{i},d{j}\n" for i, j in pairs)
    )
    dataset = {"name": "file", "path": "pairs.csv"}
    suite = write_suite(tmp_path, datasets=[dataset], similarities=["leak-free", "gip"])
    table = mdbench.run(suite, out=tmp_path / "out").table.query("model == 'ncpmda'")
    leak_free, gip = (rows for _, rows in table.groupby("similarity", sort=False))
    assert list(leak_free["mean"]) == list(gip["mean"])
    assert "Runs on gip alone" in (tmp_path / "out/report.html").read_text()


def test_a_model_that_has_none_of_its_side_data_is_noted():
    pairs = pd.DataFrame(
        [(f"m{i % 7}", f"d{i % 9}") for i in range(30)], columns=["mirna", "disease"]
    )
    suite = {"datasets": [pairs, "simulated"], "models": ["imipmf"], "metrics": ["auc"]}
    notes = mdbench.run(suite, jobs=1).table.query("model == 'imipmf'")["note"]
    assert list(notes) == ["Runs with none of its side data: expression.", ""]


def test_a_plugins_fits_follow_each_other_over_all_datasets(tmp_path):
    datasets = [{**SMALL, "label": f"small-{seed}", "seed": seed} for seed in range(3)]
    plugin = model("mine", "return train.associations")
    plan = make_plan(read_suite(write_suite(tmp_path, plugin, datasets=datasets, models=["mine"])))
    fits = [[task] for cell in plan.cells for task in cell.all_tasks]
    plugins = [tasks[0].setup.plugins for batch in batches(fits, 1) for tasks in batch]
    assert len(plugins) == 18 and len(list(groupby(plugins))) == 2


def test_a_dry_run_fits_nothing(tmp_path):
    done = mdbench_cli("run", write_suite(tmp_path), "--dry-run", "--cache", tmp_path, cwd=tmp_path)
    assert "Pairings: 2. Fits to compute: 6." in done.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["suite.yaml"]


def test_the_api_takes_a_class_defined_in_a_script_with_no_main_guard(tmp_path):
    script = f"""import mdbench
{NOISE}
results = mdbench.run({{"datasets": [{SMALL}], "models": [M_noise()]}}, jobs=1)
print(set(results.table.status))"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "{'ok'}", done.stderr


def test_workers_have_one_blas_thread(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    count = "max(each['num_threads'] for each in __import__('threadpoolctl').threadpool_info())"
    counter = model("counter", f'raise mdbench.Skip(f"{{{count}}} threads")')
    results = mdbench.run(write_suite(tmp_path, counter, models=["counter"]))
    assert reason(results, "counter") == "1 threads"


def test_help_imports_no_numeric_library():
    script = (
        "import sys; from mdbench.cli.main import main; main(['--help'], standalone_mode=False);"
        "print({'numpy', 'scipy', 'pandas', 'matplotlib', 'sklearn'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "run" in done.stdout
    assert done.stdout.endswith("set()\n")


def test_list_names_every_kind():
    listed = mdbench_cli("list").stdout
    assert all(name in listed for name in ("pmfmda", "gip", "hmdd2", "kfold", "ap-all"))


def test_list_shows_one_kind_on_request():
    listed = mdbench_cli("list", "protocols").stdout
    assert "kfold" in listed and "pmfmda" not in listed and "recipes" not in listed
    refused = mdbench_cli("list", "methods")
    assert refused.returncode == 2 and "Choose from models" in refused.stderr


@pytest.mark.real_data
def test_fetch_checks_and_credits_the_files():
    files = mdbench.fetch("hmdd2")
    assert files.path.str.endswith("associations-index.txt").any()
    assert files.credit.all()
