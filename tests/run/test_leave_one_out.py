import numpy as np
import pytest

import mdbench
from mdbench.runner import worker
from mdbench_plugins.models.ncpmda import Ncpmda
from mdbench_plugins.similarities.functional import Functional
from tests.run.support import write_suite

TINY = {"name": "simulated", "mirnas": 14, "diseases": 10, "associations": 40}
MEMORISER = """
class Memoriser(mdbench.Model):
    name = "memoriser"
    needs = ()
    leave_one_out = "warm"
    _seen: list = []

    def score(self, train):
        return train.associations

    def start(self, train):
        return {"pairs": train.associations}

    def resume(self, train, state):
        self._seen.append(train.associations)
        return state["pairs"] + sum(self._seen)
"""


def test_each_pair_gets_a_fit_on_all_the_others_with_similarities_rebuilt(tmp_path):
    suite = write_suite(tmp_path, datasets=[TINY], protocols=["loocv"], metrics=["auc"])
    data, wins = mdbench.load(TINY), []
    everything = mdbench.training_view(TINY, Ncpmda())
    for pair in data.pairs:
        scores = Ncpmda().score(everything.without(pair[None]))
        wins.append(np.mean(1 + np.sign(scores[tuple(pair)] - scores[~data.known])) / 2)
    row = mdbench.run(suite).table.iloc[0]
    assert (row["mean"], row.way) == (pytest.approx(np.mean(wins)), "refit")


@pytest.mark.parametrize("most_bytes", [10**8, 5000], ids=["room for all", "room for some"])
def test_models_share_a_blocks_similarities_and_get_exactly_their_own(monkeypatch, most_bytes):
    computed, compute = [], Functional.compute
    monkeypatch.setattr(Functional, "compute", lambda *given: computed.append(1) or compute(*given))
    protocol = {"name": "loocv", "sample": 12}

    def run(*models):
        suite = {"datasets": [TINY], "models": models, "protocols": [protocol]}
        computed.clear()
        return mdbench.run(suite, debug=True, refit=True).files()["results.csv"], len(computed)

    monkeypatch.setattr(worker, "_MOST_BYTES", 0)
    apart, times_apart = run("ncpmda", "rlsmda", "rwrmda")
    monkeypatch.setattr(worker, "_MOST_BYTES", most_bytes)
    shared, times_shared = run("ncpmda", "rlsmda", "rwrmda")
    assert shared == apart and times_shared < times_apart
    assert (3 * times_shared == times_apart) == (most_bytes == 10**8)


def test_a_warm_start_has_never_seen_the_pair(tmp_path):
    suite = write_suite(tmp_path, MEMORISER, models=["memoriser"], protocols=["loocv"])
    row = mdbench.run(suite).table.iloc[0]
    assert (row.metric, row["mean"], row.way) == ("auc", 0.5, "warm")


def test_a_shortcut_is_taken_only_while_similarities_are_fixed(tmp_path):
    cold = {"name": "loocv", "label": "cold", "shortcuts": False}
    suite = write_suite(
        tmp_path,
        datasets=[TINY],
        models=["rwrmda"],
        similarities=["published", "leak-free"],
        protocols=["loocv", cold],
        metrics=["auc"],
    )
    table = mdbench.run(suite).table.query("model == 'rwrmda'")
    assert list(table.way) == ["exact", "refit", "refit", "refit"]
    assert table["mean"].iloc[0] == pytest.approx(table["mean"].iloc[2])


@pytest.mark.real_data
def test_warm_and_cold_refits_of_pmfmda_agree_on_200_pairs_of_hmdd2():
    sample = {"name": "loocv", "sample": 200}
    suite = {
        "datasets": ["hmdd2"],
        "models": ["pmfmda"],
        "protocols": [sample, {**sample, "label": "cold", "shortcuts": False}],
        "metrics": ["auc"],
    }
    table = mdbench.run(suite).table.query("model == 'pmfmda'")
    auc = table.pivot(index="similarity", columns="way", values="mean")
    np.testing.assert_allclose(auc.warm, auc.refit, atol=0.002)
