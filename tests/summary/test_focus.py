import json

import pytest

import mdbench
from mdbench.suite.read import read_suite
from mdbench_plugins.models.rlsmda import Rlsmda
from tests.run.support import SMALL, THREE_FOLDS

MODELS = [
    {"name": "rlsmda", "label": "mine", "eta": 1},
    {"name": "rlsmda", "label": "stiff", "eta": 100},
    {"name": "rlsmda", "label": "sweep", "grid": {"eta": [0.01, 1]}},
    "random",
]


def suite(**keys):
    return {"datasets": [SMALL], "models": MODELS, "protocols": [THREE_FOLDS], **keys}


def holm(p_values):
    """From the definition."""
    rising = sorted(p_values)
    steps = [(len(rising) - place) * p for place, p in enumerate(rising)]
    return [min(max(steps[: rising.index(p) + 1]), 1) for p in p_values]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    body = suite(focus="mine", similarities=["leak-free", "gip", "published"], metrics=["auc"])
    return mdbench.run(body, cache=tmp_path_factory.mktemp("cache"), debug=True)


def test_every_other_model_is_tested_against_the_focus(results):
    tests = results.tests.query("against == 'focus' and similarity == 'gip'")
    assert list(tests.model) == ["stiff", "random", "degree"] and set(tests.reference) == {"mine"}
    means = results.table.query("similarity == 'gip'").set_index("model")["mean"]
    assert list(tests.difference) == pytest.approx(list(means[tests.model] - means["mine"]))
    assert list(tests.p_holm) == pytest.approx(holm(list(tests.p)))


def test_each_gap_has_one_quoted_test_and_that_of_the_focus_comes_first(results):
    tests = results.tests
    gaps = [" ".join(sorted(two)) for two in zip(tests.model, tests.reference, strict=True)]
    by_gap = tests.assign(gap=gaps).groupby(["similarity", "gap"])
    assert by_gap.size().max() > 1 and (by_gap.quoted.sum() == 1).all()
    assert tests.query("against == 'focus'").quoted.all()


def test_entries_grid_points_and_honest_recipes_make_the_ablations(results):
    rows = results.ablations.query("reference_similarity == 'leak-free'")
    assert list(zip(rows.kind, rows.model, map(json.loads, rows.change), strict=True)) == [
        ("entry", "stiff", {"eta": 100}),
        ("grid", "sweep[eta=0.01]", {"eta": 0.01}),
        ("recipe", "mine", {"similarity": "gip"}),
    ]
    assert list(results.ablations.kind).count("recipe") == 1
    means = results.table.set_index(["similarity", "model"])["mean"]
    for row in rows.itertuples():
        gap = means[row.similarity, row.model] - means["leak-free", "mine"]
        assert row.ci_low < row.difference == pytest.approx(gap) and row.difference < row.ci_high
    tests = results.tests.query("against == 'focus' and similarity == 'leak-free'")
    assert rows.p_holm.iloc[0] == tests.set_index("model").p_holm["stiff"]
    assert list(rows.p_holm[1:]) == pytest.approx(holm([*rows.p[1:], *tests.p])[:2])


def test_a_focus_that_ignores_similarities_has_no_ablation_of_them(tmp_path):
    body = suite(models=["random"], focus="random", similarities=["leak-free", "gip"])
    assert mdbench.run(body, cache=tmp_path, debug=True).ablations.empty


def test_a_subclass_and_a_tuned_entry_are_variants_but_another_estimator_is_not():
    class Lesser(Rlsmda):
        name = "lesser"

    tuned = {"name": "rlsmda", "label": "tuned", "tune": {"over": {"eta": [1, 2]}}}
    models = ["rlsmda", Lesser(), tuned, "ncpmda"]
    assert read_suite(suite(models=models, focus="rlsmda")).variants == ["lesser", "tuned"]
    models = [
        "classifier",
        {"name": "classifier", "label": "counts", "features": ["degree"]},
        {"name": "classifier", "label": "bayes", "estimator": "sklearn.naive_bayes.GaussianNB"},
    ]
    assert read_suite(suite(models=models, focus="classifier")).variants == ["counts"]


@pytest.mark.parametrize(
    ("focus", "message"),
    [
        ("Mien", "Did you mean 'mine'"),
        ("rlsmda", "It is labelled 'mine' or 'stiff'"),
        ("sweep", "belongs to a grid"),
        ("sweep[eta=1]", "belongs to a grid"),
    ],
)
def test_a_focus_that_is_no_entry_is_refused(focus, message):
    with pytest.raises(mdbench.InputError, match=message):
        read_suite(suite(focus=focus))
