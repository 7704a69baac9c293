import gzip
import json
import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdbench
from mdbench.runner.record import MAX_STEPS, thinned
from tests.run.support import SMALL
from tests.summary.cells import cell, summary


@given(st.integers(1, 1500), st.integers(1, 40), st.floats(0, 1), st.booleans())
def test_thinning_keeps_the_ends_the_chosen_row_and_rare_figures(count, every, where, everywhere):
    chosen = int(where * (count - 1))
    rows = [{"epoch": at, "chosen": 0} if everywhere else {"epoch": at} for at in range(count)]
    rows[chosen]["chosen"] = 1
    for row in rows[::every]:
        row["validation_auc"] = 0.5
    kept = dict(thinned(rows))
    assert {0, chosen, count - 1} <= set(kept) and list(kept) == sorted(kept)
    assert min(count, MAX_STEPS) <= len(kept) <= MAX_STEPS + 2
    assert all(rows[place] == row for place, row in kept.items())
    assert sum("validation_auc" in row for row in kept.values()) >= min(len(rows[::every]), 20)


def test_histories_of_the_first_splits_reach_results_from_a_fit_and_from_the_store(tmp_path):
    suite = {
        "datasets": [SMALL],
        "models": ["pmfmda"],
        "protocols": [{"name": "kfold", "folds": 4}, {"name": "loocv", "sample": 3}],
    }
    fresh = mdbench.run(suite, cache=tmp_path, jobs=1)
    stored = mdbench.run(suite, cache=tmp_path, jobs=1)
    assert stored.fits.computed == 0 and stored.histories.equals(fresh.histories)
    assert fresh.histories.groupby(["model", "protocol"]).split.nunique().to_dict() == {
        ("pmfmda", "kfold"): 3
    }
    times = fresh.times.query("model == 'pmfmda'")
    assert list(times.fits) == [4, 3]
    assert list(times.seconds_per_fit * times.fits) == pytest.approx(list(times.seconds), abs=1e-5)


def test_a_loss_that_diverged_is_stored_as_absent():
    one = cell("m", 1, splits=1)
    history = thinned([{"loss": 0.123456789}, {"loss": math.inf}])
    records = {name: replace(each, history=history) for name, each in one.records.items()}
    packed = summary(replace(one, records=records)).files()["results.json.gz"]
    assert json.loads(gzip.decompress(packed))["tables"]["histories"]["value"] == [0.123457, None]
