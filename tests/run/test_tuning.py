import json

import pytest

import mdbench
from mdbench.suite.read import read_suite
from mdbench.suite.tuning import choices, points
from tests.run.support import model, statuses, write_suite

# Popularity is a good guide, so the best `share` of it is 1 and the worst is -1.
BLEND = model(
    "blend",
    "return self.share * train.associations.sum(1, keepdims=True)"
    " + 9 * train.rng().random(train.shape)",
    "share: float = 0; other: float = 0; new_disease = True",
)


def test_a_grid_is_a_row_for_each_point_and_wins_no_comparison(tmp_path):
    entry = {"name": "blend", "grid": {"share,other": [-1, 1]}}
    results = mdbench.run(write_suite(tmp_path, BLEND, models=[entry], metrics=["auc"]))
    auc = results.table.set_index("model")["mean"]
    assert auc["blend[share=1]"] > 0.5 > auc["blend[share=-1]"]
    assert results.manifest["resolved"]["models"]["blend[share=1]"]["other"] == 1
    assert not results.tests.model.str.startswith("blend").any()


@pytest.mark.parametrize("protocol", ["kfold", "new-disease", {"name": "loocv", "sample": 9}])
def test_tuning_picks_the_best_point_on_inner_folds(tmp_path, protocol):
    tuned = {"name": "blend", "tune": {"over": {"share": [-1, 1, 0]}}}
    fixed = {"name": "blend", "label": "fixed", "share": 1}
    suite = write_suite(tmp_path, BLEND, models=[tuned, fixed], protocols=[protocol])
    splits = mdbench.run(suite).splits.set_index("model")
    assert set(splits.tuned["blend"]) == {'{"share": 1}'}
    assert list(splits.value["blend"]) == list(splits.value["fixed"])


def test_optuna_searches_a_range_repeatably(tmp_path):
    pytest.importorskip("optuna")
    search = {"method": "optuna", "trials": 8, "over": {"share": {"low": -1.0, "high": 1.0}}}
    suite = write_suite(tmp_path, BLEND, models=[{"name": "blend", "tune": search}])
    first, second = (mdbench.run(suite, cache=tmp_path / name) for name in "ab")
    assert statuses(first)["blend"] == "ok"
    assert first.splits.equals(second.splits)
    chosen = first.splits.query("model == 'blend'").tuned
    assert all(json.loads(point)["share"] > 0 for point in chosen)


# It is perfect on any pair that it was trained on, and otherwise worse than chance.
RECALL = model(
    "recall",
    "degree = train.associations.sum(1, keepdims=True) + train.associations.sum(0)\n        "
    "return 1e6 * train.associations - degree if self.by_heart else degree",
    "by_heart: bool = False; new_disease = new_mirna = True",
)


@pytest.mark.parametrize("protocol", ["kfold", "new-disease", "new-mirna"])
def test_tuning_never_trains_on_its_own_validation_pairs(tmp_path, protocol):
    tuned = {"name": "recall", "tune": {"over": {"by_heart": [True, False]}}}
    splits = mdbench.run(write_suite(tmp_path, RECALL, models=[tuned], protocols=[protocol])).splits
    assert set(splits.query("model == 'recall'").tuned) == {'{"by_heart": false}'}


CLASSICAL = "pmfmda imipmf rlsmda rwrmda ncpmda cmfmda imcmda wbsmda "
CLASSICAL += "hdmp grnmf amvml pmamca nrlmf mclpmda lplns lfemda"


def tuned(entry):
    suite = read_suite({"datasets": ["simulated"], "models": [entry]})
    return next(iter(suite.models.values())).model


@pytest.mark.parametrize("name", CLASSICAL.split())
def test_each_classical_model_has_a_search_space_that_starts_from_its_defaults(name):
    model = tuned({"name": name, "tune": True})
    first, *others = points(choices(model.search))
    assert model.at(first).parameters() == model.model.parameters() and others


def test_a_parameter_that_the_entry_sets_is_not_searched():
    assert list(tuned({"name": "rlsmda", "eta": 3, "tune": True}).search.over) == ["mirna_weight"]
    assert tuned({"name": "rlsmda", "tune": False}) == tuned("rlsmda")
    with pytest.raises(mdbench.InputError, match="search space of model 'random' is empty"):
        tuned({"name": "random", "tune": True})


def test_one_fold_is_the_usual_validation_cut():
    model = tuned({"name": "rlsmda", "tune": {"folds": 1}})
    train = mdbench.training_view("simulated", model)
    cut = train.validation()
    best = max(points(choices(model.search)), key=lambda p: cut.auc(model.at(p).score(cut.train)))
    assert model.best_point(train) == best
