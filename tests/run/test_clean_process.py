"""Nothing passes from one fit of outside code to the next."""

import sys

import psutil
import pytest

import mdbench
from tests.run.support import alive, model, statuses, wait_until, write_suite

KERNELS = """
KEPT = {}

def kernel(train, keeps):
    made = train.associations @ train.associations.T
    return KEPT.setdefault("kernel", made) if keeps else made

class Smooths(mdbench.Model):
    name = "smooths"
    needs = ()
    leave_one_out = "warm"
    keeps: bool
    power: float = 1
    def score(self, train): return kernel(train, self.keeps) ** self.power @ train.associations
    def start(self, train): return {"kernel": kernel(train, self.keeps)}
    def resume(self, train, state): return self.score(train)

class Overlap(mdbench.Similarity):
    name = "overlap"
    axes = ("mirna",)
    keeps: bool
    def compute(self, train, axis): return mdbench.Part.of(kernel(train, self.keeps))
"""
THREAD = "import threading; threading.Thread(target=time.sleep, args=(600,), daemon=True).start()"
ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere nothing is forked")


def figures(results, column, label):
    return list(results.splits[results.splits[column] == label].value)


def both(**more):
    return [
        {"name": "smooths", "label": str(keeps), "keeps": keeps, **more} for keeps in (True, False)
    ]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_kernel_in_a_global_gives_the_honest_figures(tmp_path, jobs):
    one_out = {"name": "loocv", "sample": 4}
    protocols = ["kfold", one_out, one_out | {"label": "refitted", "shortcuts": False}]
    results = mdbench.run(
        write_suite(tmp_path, KERNELS, models=both(), protocols=protocols), jobs=jobs
    )
    assert figures(results, "model", "True") == figures(results, "model", "False") != []


def test_so_it_does_in_tuning_and_in_the_fit_behind_a_threshold(tmp_path):
    models = both(tune={"over": {"power": [1, 2]}, "folds": 2})
    metrics = ["auc", {"name": "classification", "threshold": "validation"}]
    suite = write_suite(tmp_path, KERNELS, models=models, protocols=["holdout"], metrics=metrics)
    results = mdbench.run(suite, jobs=1)
    assert figures(results, "model", "True") == figures(results, "model", "False") != []


def test_so_it_does_in_a_similarity(tmp_path):
    recipes = [
        {"name": str(keeps), "mirna": {"name": "overlap", "keeps": keeps}, "disease": "gip"}
        for keeps in (True, False)
    ]
    results = mdbench.run(write_suite(tmp_path, KERNELS, similarities=recipes), jobs=1)
    assert figures(results, "similarity", "True") == figures(results, "similarity", "False") != []


def test_so_it_does_where_the_worker_cannot_be_forked(tmp_path):
    protocols = [{"name": "kfold", "folds": 2}]
    suite = write_suite(tmp_path, THREAD, KERNELS, models=both(), protocols=protocols)
    results = mdbench.run(suite, jobs=1)
    assert figures(results, "model", "True") == figures(results, "model", "False") != []


@ON_LINUX
def test_a_library_is_not_imported_again_for_every_fit(tmp_path, monkeypatch):
    (libraries := tmp_path / "site-packages").mkdir()
    (libraries / "heavy.py").write_text(f"open({str(tmp_path / 'imports')!r}, 'a').write('x')")
    monkeypatch.syspath_prepend(libraries)
    mine = model("mine", "import heavy; return train.associations")
    results = mdbench.run(write_suite(tmp_path, mine, models=["mine"], protocols=["kfold"]), jobs=1)
    assert statuses(results)["mine"] == "ok"
    assert (tmp_path / "imports").read_text() == "xx"


@ON_LINUX
def test_what_a_fit_started_ends_with_it(tmp_path):
    start = "import subprocess; pid = subprocess.Popen(['sleep', '600']).pid"
    mine = model("mine", f"{start}; print(pid); return train.associations")
    suite = write_suite(tmp_path, mine, models=["mine"])
    pid = int(mdbench.fit("simulated", "mine", file=suite).output)
    wait_until(lambda: not psutil.pid_exists(pid) or not alive(psutil.Process(pid)), seconds=20)
