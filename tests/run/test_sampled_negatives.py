"""The view does not depend on which negatives are sampled."""

import pytest

import mdbench
from tests.run.support import THREE_FOLDS, model, write_suite
from tests.run.test_reruns import run, suite_of


def test_one_fit_serves_every_sample_of_negatives(tmp_path):
    ratios = ["all", "1:1", "1:10", "degree-matched"]
    protocols = [{**THREE_FOLDS, "negatives": each, "label": each} for each in ratios]
    together = mdbench.run(write_suite(tmp_path, protocols=protocols), cache=tmp_path)
    assert together.fits.computed == 6
    alone = mdbench.run(write_suite(tmp_path, protocols=protocols[1:2]), cache=tmp_path / "alone")
    assert list(alone.splits.value) == list(together.splits.query("protocol == '1:1'").value)


@pytest.mark.parametrize("count", ["train.queries", "~train.negatives"])
def test_counting_the_view_learns_nothing_of_a_sample(tmp_path, count):
    body = f"return ({count}).sum(1, keepdims=True) + ({count}).sum(0)"
    counter = model("mine", body, "new_disease = new_mirna = True")
    suite = suite_of(tmp_path, counter, protocols=[{"name": "new-both", "negatives": "1:1"}])
    assert run(suite, tmp_path)[0] == 0.5
