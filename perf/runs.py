"""Whole runs, through the command line and the API."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import mdbench
from perf.components import REGISTRY, offered, protocol_entries, unit
from perf.timing import DATASETS, SEVEN, Row, command, once, ratio, run_command, scratch, suite_file

BENCHMARKS = Path(__file__).parents[1] / "benchmarks.yaml"
QUICK = ["rlsmda", "rwrmda", "ncpmda", "hdmp", "mclpmda", "degree"]


def pmfmda_split(_: Sequence[str]) -> Iterator[Row]:
    """A whole split of PMFMDA on hmdd2, with its similarities, metrics and storing"""
    yield "ms a split", "baseline fit, s", "ratio"
    times = []
    for repeats in (1, 1, 11):  # The first warms up, and the difference leaves out starting.
        with scratch() as folder:
            protocols = [{"name": "kfold", "repeats": repeats}]
            body = {"datasets": ["hmdd2"], "models": ["pmfmda"], "protocols": protocols}
            times.append(once(partial(mdbench.run, body, cache=folder, jobs=1))[0])
    split = (times[2] - times[1]) / 50
    yield 1000 * split, unit(), ratio(unit(), split)


def loocv(_: Sequence[str]) -> Iterator[Row]:
    """Full leave-one-out of PMFMDA on hmdd2, as one command with one worker"""
    yield "recipe", "s", "5,430 baseline fits, s", "ratio", "auc"
    slow = unit() * len(mdbench.load("hmdd2").pairs)
    for recipe in ("leak-free", "published"):
        with scratch() as folder:
            keys = {"similarities": [recipe], "protocols": ["loocv"], "metrics": ["auc"]}
            suite = suite_file(folder, datasets=["hmdd2"], models=["pmfmda"], **keys)
            fast, _peak = run_command(suite, folder, "--jobs", 1)
            auc = mdbench.Results.open(folder / "out").table["mean"].iloc[0]
        yield recipe, fast, round(slow), ratio(slow, fast), f"{auc:.4f}"


def seven(_: Sequence[str]) -> Iterator[Row]:
    """Full leak-free leave-one-out of the seven methods on hmdd2, with two workers"""
    yield "model", "ms a pair", "auc", "s", "units"
    with scratch() as folder:
        keys = {"protocols": ["loocv"], "metrics": ["auc"]}
        suite = suite_file(folder, datasets=["hmdd2"], models=SEVEN, **keys)
        seconds, _peak = run_command(suite, folder, "--jobs", 2)
        results = mdbench.Results.open(folder / "out")
    for row in results.times.merge(results.table).itertuples():
        yield row.model, 1000 * row.seconds_per_fit, f"{row.mean:.4f}", "", ""
    yield "the whole command", "", "", seconds, seconds / unit()


def workers(_: Sequence[str]) -> Iterator[Row]:
    """The first suite of benchmarks.yaml, reports included"""
    yield "run", "s", "ratio"
    with scratch() as one, scratch() as two:
        alone, _peak = run_command(BENCHMARKS, one, "--jobs", 1)
        yield "one worker", alone, ""
        together, _peak = run_command(BENCHMARKS, two, "--jobs", 2)
        yield "two workers", together, f"{ratio(alone, together)} one worker"
        cached, _peak = run_command(BENCHMARKS, two, "--jobs", 2)
        yield "again, from the store", cached, f"{ratio(together, cached)} two workers"
        yield "`mdbench report`", command("report", two / "out")[0], ""
        yield "`mdbench.redraw`", once(partial(mdbench.redraw, two / "out"))[0], ""
    yield "`mdbench --help`", command("--help")[0], ""


def mdstack(_: Sequence[str]) -> Iterator[Row]:
    """A split of mdstack on one core, with its similarities"""
    yield "data", "protocol", "s a split", "units", "largest process, MB", "auc", "ap"
    for dataset, protocol in (
        ("hmdd3.2", "kfold"),
        ("hmdd3.2", "by-paper"),
        ("timely", "official"),
    ):
        with scratch() as folder:
            keys = {"protocols": [protocol], "metrics": ["auc", "ap"]}
            suite = suite_file(folder, datasets=[dataset], models=["mdstack"], **keys)
            _seconds, peak = run_command(suite, folder, "--jobs", 1)
            results = mdbench.Results.open(folder / "out")
        split = float(results.times.seconds_per_fit.iloc[0])
        figures = (f"{mean:.4f}" for mean in results.table["mean"][:2])
        yield dataset, protocol, split, split / unit(), peak, *figures


def memory(_: Sequence[str]) -> Iterator[Row]:
    """Six quick models under repeated 5-fold on hmdd2"""
    yield "repeats", "s", "largest process, MB", "kB a record"
    for repeats in (10, 100):
        with scratch() as folder:
            protocol = {"name": "kfold", "repeats": repeats}
            suite = suite_file(folder, datasets=["hmdd2"], models=QUICK, protocols=[protocol])
            seconds, peak = run_command(suite, folder)
            fits = mdbench.store(folder / "cache").iloc[0]
        yield repeats, seconds, peak, float(fits["bytes"] / fits["files"] / 1000)


def suites(datasets: Sequence[str]) -> Iterator[Row]:
    """Every component in a run with an empty store, reports included"""
    yield "data", "suite", "command, s", "API, s", "largest process, MB"
    recipes = [
        {
            "name": name,
            "mirna": "gip",
            "disease": "gip",
            similarity.axes[0]: list({name: 0, "gip": 0}),
        }
        for name, similarity in REGISTRY.classes("similarity").items()
        if name in offered("similarity") and name != "gip"
    ]
    for dataset in datasets:
        bodies = {
            "every model": {"models": offered("model"), "protocols": ["holdout"]},
            "every similarity": {"similarities": recipes, "protocols": ["holdout"]},
            "every protocol": {"models": ["degree"], "protocols": protocol_entries(dataset)},
        }
        for title, body in bodies.items():
            with scratch() as folder, scratch() as other:
                body = {"datasets": [DATASETS[dataset]], "models": ["ncpmda"], **body}
                seconds, peak = run_command(suite_file(folder, **body), folder)
                api, _ = once(partial(mdbench.run, body, out=other / "out", cache=other))
            yield dataset, title, seconds, api, peak


def scale(_: Sequence[str]) -> Iterator[Row]:
    """5-fold runs on simulated data with 15.3 pairs to a miRNA"""
    yield "models", "size", "s", "s a PMFMDA fit", "largest process, MB"
    sizes = [(SEVEN, 3954, 887), *((["pmfmda"], m, m * 3 // 10) for m in (2500, 5000, 10_000))]
    for models, mirnas, diseases in sizes:
        dataset = {"mirnas": mirnas, "diseases": diseases, "associations": mirnas * 60576 // 3954}
        with scratch() as folder:
            suite = suite_file(folder, datasets=[{"name": "simulated", **dataset}], models=models)
            seconds, peak = run_command(suite, folder)
            fit = mdbench.Results.open(folder / "out").times.seconds_per_record.iloc[0]
        title = "the seven" if models is SEVEN else "pmfmda, degree"
        yield title, f"{mirnas:,} x {diseases:,}", seconds, float(fit), peak
