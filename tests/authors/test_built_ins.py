"""Every built-in component passes verify. They share their workers, to keep this cheap."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mdbench
from mdbench import Source
from mdbench.core.order import Order
from mdbench.host.registry import KINDS, Registry
from mdbench.suite.components import Builder
from mdbench.verification.consumers import ModelTrial
from mdbench.verification.sample import Sample
from mdbench.verification.verifier import facilities_for, findings
from mdbench_plugins.models.degree import Degree
from tests.models.support import marks, quick

REGISTRY = Registry()
COPY = "cp input/associations.csv output/scores.csv"
STUDY = {"dataset": Sample(), "model": "pmfmda", "diseases": ["Disease 1"], "top": 3}
PARAMETERS = {
    "command": {"run": ["sh", "-c", COPY], "similarities": False},
    "predictions": {"splits": "splits/sample/cases"},
    "matrix": {"path": "matrix.csv"},
    "file": {"path": "pairs.csv"},
    "external": {"test": {"name": "file", "path": "pairs.csv"}},
    "temporal": {"pmid": 26_000_000},
    "imported": {"path": "splits/sample/cases"},
    "case-study": {**STUDY, "sources": []},
    "network": {**STUDY, "sources": []},
    "enrichment": STUDY,
    "survival": {**STUDY, "expression": "expression.csv", "clinical": "clinical.csv", "curves": 1},
    "tsne": {"dataset": Sample(), "model": "pmfmda", "perplexity": 5},
}


def built_in():
    for kind in KINDS:
        for name, component in REGISTRY.classes(kind).items():
            if name == "features":  # It serves one side, and verify's sample asks it for both.
                continue
            public = kind == "dataset" and name not in PARAMETERS and not component.simulated
            needs = [pytest.mark.real_data] if public else marks(name)
            yield pytest.param(kind, name, marks=needs, id=name)


class Cases(mdbench.Protocol):
    """The views that verify uses, so that scores for them can be made elsewhere."""

    name = "cases"

    def splits(self, data, seed):
        for name in ("first", "second", "cold"):
            known = Order.of(data).back.array(ModelTrial(Degree()).case(name).known)
            test = np.argwhere(data.known & ~known)
            yield mdbench.Split(name, np.argwhere(known), test, ~data.known)


class SplitSample(Sample):
    name = "split-sample"

    def load(self):
        data = super().load()
        test = mdbench.HeldOut(data.pairs[::5], np.argwhere(~data.known)[::5])
        return replace(data, own_split=mdbench.OwnSplit(test))


def write_files(folder):
    data, rng = Sample().load(), np.random.default_rng(0)
    pairs = [(mirna, data.diseases[index % 9]) for index, mirna in enumerate(data.mirnas)]
    pd.DataFrame(pairs, columns=["mirna", "disease"]).to_csv(folder / "pairs.csv", index=False)
    names, patients = [*data.mirnas, *data.diseases], [f"p{index}" for index in range(20)]
    pd.DataFrame(np.eye(len(names)), names, names).to_csv(folder / "matrix.csv")
    levels = rng.random((len(data.mirnas), len(patients)))
    pd.DataFrame(levels, data.mirnas, patients).to_csv(folder / "expression.csv")
    clinical = {"patient": patients, "time": rng.integers(1, 99, len(patients)), "event": 1}
    pd.DataFrame(clinical).to_csv(folder / "clinical.csv", index=False)
    suite = {"datasets": [Sample()], "models": [], "protocols": [Cases()]}
    mdbench.export_splits(suite, out=folder / "splits")
    for split in filter(lambda path: path.is_dir(), (folder / "splits/sample/cases").iterdir()):
        np.savetxt(split / "scores.csv", rng.random(data.shape), delimiter=",")


def hide_tcga():
    """Reading every TCGA cohort for every dataset would take minutes."""
    at_hand = Source.at_hand
    Source.at_hand = lambda file: "tcga" not in file.file and at_hand(file)


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    builder = Builder(REGISTRY, tmp_path_factory.mktemp("files"))
    write_files(builder.folder)
    with facilities_for(builder, None) as check_options:
        check_options.workers[0].call(hide_tcga)
        # The audit on real data is perf/audits.py's job.
        yield builder, replace(check_options, default_dataset=Sample())


def test_every_plugin_loads():
    assert not REGISTRY.broken


@pytest.mark.parametrize(("kind", "name"), list(built_in()))
def test_passes_verify(bench, kind, name):
    builder, check_options = bench
    component = builder.build(kind, {**quick(name), **PARAMETERS.get(name, {})})
    if name == "official":
        check_options = replace(check_options, dataset=SplitSample())
    excused = {"leaks", "abilities"} if name == "predictions" else {"leaks"}
    problems = [
        f"{each.check} {each.status}: {each.detail}"
        for each in findings(component, check_options)
        if each.status == "failed" or (each.status == "not run" and each.check not in excused)
    ]
    assert not problems, "\n".join(problems)
