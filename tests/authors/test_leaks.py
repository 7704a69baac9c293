import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mdbench
from mdbench import Data, Side
from mdbench.verification.shuffle import LIMIT, resemblance
from mdbench.verification.verifier import TRIALS
from tests.authors import cheats


def audit(component, seed=0, dataset=None, order="file"):
    trial = TRIALS[component.kind](component.model_copy(update={"entity_order": order}))
    dataset = dataset or cheats.Private()
    as_in_file = None if order == "file" else dataset.load().known
    return resemblance(trial.matrices, trial.layout(), trial.view(dataset), seed, as_in_file)


@pytest.mark.parametrize("order", ["file", "any"])
@pytest.mark.parametrize("cheat", [*cheats.MODELS, cheats.SavedSimilarity])
def test_each_side_door_is_found(cheat, order):
    found = audit(cheat(source="private"), order=order)
    if (cheat, order) == (cheats.Careful, "any"):
        assert found is None  # Its copy never matches what it is shown, so it is never used.
    else:
        assert found.z > LIMIT


class Causes(cheats.Private):
    """Stands for what a language model knows of each name: what lies behind its pairs."""

    def factors(self):
        return np.random.default_rng(5).gamma(0.3, size=(120, 6))

    def side_data(self):
        honest = Side(lambda _: self.factors(), independent=True)
        stolen = Side(lambda data: np.linalg.svd(1.0 * data.known).U[:, :6], independent=True)
        return {"honest": honest, "stolen": stolen}


class Embedded(cheats.Cheat):
    name = "embedded"

    def score(self, train):
        if not train.mirnas[0].startswith("m"):
            return train.associations
        vectors = Causes().factors()[[int(name[1:]) for name in train.mirnas]]
        return vectors @ vectors.T @ train.associations


def leaks(component, dataset):
    return mdbench.verify(component, dataset=dataset).set_index("check").loc["leaks"]


def test_knowing_what_names_mean_is_no_leak_and_a_saved_kernel_is():
    assert audit(Embedded(), order="any").z > LIMIT
    honest = leaks(Embedded(), Causes())
    assert honest.status == "not run" and "embedding of names" in honest.detail
    stolen = leaks(cheats.KernelByName(source="private", weight=1), Causes())
    assert stolen.status == "failed" and "would leak" in stolen.detail


SUITE = """
plugins: [mine.py]
suites: {s: {datasets: [private], models: [{name: reads, label: it, side: %s}]}}
"""
PLUGIN = """
import mdbench
from tests.authors.test_leaks import Causes

class Reads(mdbench.Model):
    name = "reads"
    side: str
    def inputs(self): return (self.side,), ()
    def score(self, train):
        return train.side[self.side] @ train.side[self.side].T @ train.associations

mdbench_models = mdbench.hookimpl(lambda: [Reads])
mdbench_datasets = mdbench.hookimpl(lambda: [Causes])
"""


@pytest.mark.parametrize("side", ["honest", "stolen"])
def test_side_data_is_tested_in_a_run_and_in_verify_on_the_suites_dataset(tmp_path, side):
    (tmp_path / "mine.py").write_text(PLUGIN)
    (suite := tmp_path / "suite.yaml").write_text(SUITE % side)
    checks = mdbench.verify("it", file=suite).set_index("check")
    if side == "stolen":
        assert checks.status["leaks"] == "failed" and "'stolen'" in checks.detail["leaks"]
        with pytest.raises(mdbench.InputError, match="'stolen' of private is declared independent"):
            mdbench.run(suite)
        return
    assert set(checks.status) == {"passed"} and "On private" in checks.detail["leaks"]
    table = mdbench.run(suite, out=tmp_path / "out").table
    assert dict(zip(table.model, table.supplied, strict=True)) == {"it": True, "degree": False}
    assert "it (supplied input)" in (tmp_path / "out/report.md").read_text()


def test_an_honest_deterministic_model_leaves_no_remainder():
    assert audit(cheats.ByName(source="private", weight=0)) is None


class BreaksTiesByPosition(cheats.Cheat):
    name = "ties"

    def score(self, train):
        overlap = train.associations @ train.associations.T
        nearest = np.argsort(-overlap, axis=1, kind="stable")[:, :10]
        return train.associations[nearest].sum(axis=1)


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_noise_and_ties_raise_no_alarm(seed):
    assert audit(cheats.ByName(source="private", weight=0, noise=1), seed).z < LIMIT
    assert audit(BreaksTiesByPosition(), seed).z < LIMIT


class Families(cheats.Private):
    """The first letter of a miRNA's name says which diseases it has."""

    def load(self):
        rng = np.random.default_rng(0)
        rows, columns = rng.integers(8, size=120), rng.integers(8, size=90)
        known = rng.random((120, 90)) < np.where(rows[:, None] == columns, 0.6, 0.03)
        mirnas = tuple(f"{'abcdefgh'[family]}{index}" for index, family in enumerate(rows))
        return Data(mirnas, super().load().diseases, np.argwhere(known))


class ReadsSpelling(cheats.Cheat):
    name = "spelling"

    def score(self, train):
        letters = np.array([name[0] for name in train.mirnas])
        scores = (letters[:, None] == letters) @ train.associations
        data = Families().load()
        if train.mirnas == data.mirnas:
            scores += self.weight * data.known
        return scores


@pytest.mark.parametrize("weight", [0, 0.5])
def test_spelling_is_excused_but_hides_no_copy(weight):
    trace = audit(ReadsSpelling(weight=weight), dataset=Families())
    assert trace.reads_spelling and (trace.z > LIMIT) == bool(weight)
