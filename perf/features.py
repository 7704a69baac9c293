"""What users wait for beside fits, through the command line and the API."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import mdbench
from perf.components import build
from perf.timing import Row, command, once, ratio, run_command, scratch, suite_file

PROTOCOLS = {
    "hmdd2": ["by-paper", "temporal", "kfold-holdout"],
    "timely": ["official", "kfold-holdout"],
}
FIVE_DATASETS = ["hmdd2", "mndr-subset", "merged", "lncrna-disease", "yamanishi-gpcr"]
PLUGIN = """
import mdbench
from sklearn.preprocessing import normalize


class Votes(mdbench.Model):
    name = "votes"

    def score(self, train):
        return normalize(train.mirna_similarity) @ train.associations


@mdbench.hookimpl
def mdbench_models():
    return [Votes]
"""
COPY_OF_DEGREE = """
import {}
import mdbench
from mdbench_plugins.models.degree import Degree


class Copy(Degree):
    name = "copy"


@mdbench.hookimpl
def mdbench_models():
    return [Copy]
"""


def features(_: Sequence[str]) -> Iterator[Row]:
    """Features other than fits, with quick models and two workers"""
    yield "data", "task", "command, s", "API, s", "largest process, MB"
    for dataset in PROTOCOLS:
        mdbench.fetch(dataset)
        for rows in (_protocols, _reruns, _inspection, _explanations):
            with scratch() as folder:
                yield from ((dataset, *row) for row in rows(dataset, folder))


def clean_process(_: Sequence[str]) -> Iterator[Row]:
    """What a clean process adds to each fit of outside code, over 400 pairs of leave-one-out"""
    yield "the plugin imports", "built in, ms a fit", "as a plugin, ms a fit", "added, ms"
    for libraries in ("numpy", "sklearn.ensemble, pandas", "torch"):
        with scratch() as folder:
            (folder / "copy_of_degree.py").write_text(COPY_OF_DEGREE.format(libraries))
            body = {"protocols": [{"name": "loocv", "sample": 400}], "metrics": ["auc"]}
            suite = suite_file(
                folder, ["copy_of_degree.py"], datasets=["hmdd2"], models=["copy"], **body
            )
            times = mdbench.run(suite, cache=folder, jobs=1).times.set_index("model")
        own, outside = 1000 * times["seconds_per_fit"][["degree", "copy"]]
        yield libraries, own, outside, outside - own


def small_datasets(_: Sequence[str]) -> Iterator[Row]:
    """A quick model under 5-fold on 21 small datasets, through the API with two workers"""
    yield "built in, s", "as a plugin, s", "ratio"
    datasets = [
        {"name": "simulated", "label": f"small-{seed}", "mirnas": 60, "diseases": 40, "seed": seed}
        for seed in range(21)
    ]
    times = []
    for model in ("degree", "degree", "copy"):  # The first warms up.
        with scratch() as folder:
            (folder / "copy_of_degree.py").write_text(COPY_OF_DEGREE.format("numpy"))
            plugins = ["copy_of_degree.py"] * (model == "copy")
            models = [{"name": model, "label": "quick"}]
            suite = suite_file(folder, plugins, datasets=datasets, models=models)
            times.append(once(partial(mdbench.run, suite, cache=folder, jobs=2))[0])
    yield *times[1:], ratio(times[2], times[1])


def report(_: Sequence[str]) -> Iterator[Row]:
    """The report of 26 methods on 5 datasets"""
    yield "task", "command, s", "API, s", "largest process, MB"
    models = [{"name": "rwrmda", "label": f"walk-{n}", "restart": n / 26} for n in range(1, 26)]
    with scratch() as folder:
        suite = suite_file(folder, datasets=FIVE_DATASETS, models=models, focus="walk-1")
        yield _run("first run", suite, folder, fresh=True)
        yield _run("again, from the store", suite, folder)
        yield _both("redraw", ["report", folder / "out"], partial(mdbench.redraw, folder / "out"))
        arguments = ["store", "--cache", folder / "cache"]
        yield _both("show the store", arguments, partial(mdbench.store, folder / "cache"))


def join(_: Sequence[str]) -> Iterator[Row]:
    """A plugin that joins board-hmdd2, from an empty store, with two workers"""
    yield "its own fits, s", "command, s", "API, s", "the board's fits, s", "quicker by"
    with scratch() as folder:
        (folder / "votes.py").write_text(PLUGIN)
        suite = suite_file(
            folder, ["votes.py"], join="board-hmdd2", models=["votes"], focus="votes"
        )
        _, seconds, api, _ = _run("", suite, folder, fresh=True)
        fits = mdbench.Results.open(folder / "out").times.groupby("model")["seconds"].sum()
    # Two workers would share the board's fits. Its times are those that it stores.
    rerun = fits.sum() / 2
    yield fits["votes"], seconds, api, round(fits.drop("votes").sum()), ratio(rerun, seconds)


def _protocols(dataset: str, folder: Path) -> Iterator[Row]:
    for protocol in PROTOCOLS[dataset]:
        suite = suite_file(folder, datasets=[dataset], models=[], protocols=[protocol])
        yield _run(f"`{protocol}`, floors only", suite, folder, fresh=True)
    metrics = ["auc", {"name": "classification", "threshold": "validation"}]
    body = {"protocols": ["holdout"], "metrics": metrics, "seeds": 3}
    suite = suite_file(folder, datasets=[dataset], models=[], **body)
    yield _run("3 seeds and a validated threshold, floor only", suite, folder, fresh=True)


def _reruns(dataset: str, folder: Path) -> Iterator[Row]:
    (folder / "votes.py").write_text(PLUGIN)
    suite = suite_file(folder, plugins=["votes.py"], datasets=[dataset], models=["votes"])
    yield _run("5-fold of a plugin", suite, folder, fresh=True)
    yield _run("again", suite, folder)
    models = [{"name": "votes", "reuse": True}]
    suite = suite_file(folder, plugins=["votes.py"], datasets=[dataset], models=models)
    yield _run("again, with `reuse: true`", suite, folder)


def _inspection(dataset: str, folder: Path) -> Iterator[Row]:
    view = mdbench.training_view(dataset, build("model", "ncpmda"))
    np.savetxt(folder / "associations.csv", view.known, "%d", ",")
    for axis in ("mirna", "disease"):
        pd.Series(view.names(axis)).to_csv(folder / f"{axis}_names.csv", header=False)
        np.savetxt(folder / f"{axis}_sim.csv", view.similarities(axis).primary, "%.4g", ",")
    yield _both("inspect a folder", ["inspect", folder], partial(mdbench.inspect, folder))


def _explanations(dataset: str, folder: Path) -> Iterator[Row]:
    data = mdbench.load(dataset)
    most_studied = np.argsort(-data.known.sum(axis=0))
    for count in (1, 50):
        diseases = [data.diseases[index] for index in most_studied[:count]]
        arguments = ["predict", "--dataset", dataset, "--model", "degree", "--refit"]
        arguments += [f"--disease={each}" for each in diseases]
        predict = partial(mdbench.predict, dataset, "degree", diseases, refit=True)
        yield _both(f"explain {20 * count:,} candidates", arguments, predict)


def _run(task: str, suite: Path, folder: Path, fresh: bool = False) -> Row:
    def forget() -> None:
        if fresh:
            shutil.rmtree(folder / "cache", ignore_errors=True)

    forget()
    seconds, peak = run_command(suite, folder)
    forget()
    api, _ = once(partial(mdbench.run, suite, out=folder / "out", cache=folder / "cache"))
    return task, seconds, api, peak


def _both(task: str, arguments: Sequence[object], call: Callable[[], Any]) -> Row:
    seconds, peak = command(*arguments)
    return task, seconds, once(call)[0], peak
