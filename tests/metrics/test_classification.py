from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

import mdbench
from mdbench.core import candidate_sums
from mdbench.core.calls import calls_at
from mdbench.core.order import Order
from mdbench.core.training import Context, Training
from mdbench.host.thresholds import Thresholder, ValidationFit
from mdbench.runner.plan import make_plan
from mdbench.runner.record import Record, packed
from mdbench.suite.read import read_suite
from mdbench_plugins.metrics.classification import Classification, OptimisticClassification
from mdbench_plugins.models.degree import Degree
from mdbench_plugins.models.random import Random
from tests.metrics.cases import random_case, tied_cases
from tests.run.support import SMALL
from tests.run.test_leaks import LastPairs, World
from tests.summary.cells import estimate_of

VALIDATED = {"name": "classification", "threshold": "validation"}


def by_scikit_learn(labels, called):
    return {
        "accuracy": sk.accuracy_score(labels, called),
        "precision": sk.precision_score(labels, called, zero_division=0),
        "recall": sk.recall_score(labels, called),
        "specificity": sk.recall_score(~labels, ~called),
        "f1": sk.f1_score(labels, called),
        "mcc": sk.matthews_corrcoef(labels, called),
    }


def figures(metric, ranks):
    return {name: each.measure(ranks) for name, each in metric.expanded_entries().items()}


def with_calls(case, threshold):
    calls = calls_at(threshold, case.scores, np.argwhere(case.test), case.candidates)
    return case.ranks(calls={str(threshold): calls})


def view(known):
    return Training(Context(*(tuple(map(str, range(size))) for size in known.shape)), known)


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from([0.0, 0.3, 0.5, 0.7, 1.0]), st.sampled_from("fd"))
def test_a_stated_threshold_agrees_with_scikit_learn_on_ties_too(seed, threshold, precision):
    case = random_case(seed, levels=9, signal=1)
    case.scores = (case.scores / 10).astype(precision)
    ((labels, scores),) = case.lists()
    found = figures(Classification(threshold=threshold), with_calls(case, threshold))
    assert found == pytest.approx(by_scikit_learn(labels, scores >= threshold))


@settings(max_examples=15)
@given(tied_cases)
def test_the_optimistic_threshold_has_the_best_f1_of_any(case):
    ((labels, scores),) = case.lists()
    precision, recall, _ = sk.precision_recall_curve(labels, scores)
    best = np.max(2 * precision * recall / np.maximum(precision + recall, 1e-12))
    found = figures(OptimisticClassification(), case.ranks())
    assert found["f1"] == pytest.approx(best)
    threshold = case.ranks().calls_at("test").threshold
    assert found == pytest.approx(by_scikit_learn(labels, scores >= threshold))


@pytest.mark.parametrize(
    "metric", Classification(threshold=0.5).expanded_entries().values(), ids=str
)
def test_the_influence_of_a_disease_is_what_more_weight_on_it_would_change(metric, monkeypatch):
    monkeypatch.setattr(candidate_sums, "_rounded", np.asarray)
    case = random_case(3, (30, 6), levels=9, signal=2)
    case.scores /= 10
    ranks = with_calls(case, 0.5)
    tested = case.test | case.candidates
    labels, called = case.test[tested], case.scores[tested] >= 0.5
    weights = 1 + 1e-6 * (np.nonzero(tested)[1] == 1)
    tn, fp, fn, tp = sk.confusion_matrix(labels, called, sample_weight=weights).ravel()
    moved = replace(ranks, calls={"0.5": mdbench.Calls(0.5, tp, fp, fn, tn)})
    change = (metric.measure(moved) - metric.measure(ranks)) / 1e-6
    found = estimate_of(metric, {"a": ranks}).influences
    by_disease = found.pairs_by_disease + found.candidates_by_disease
    assert by_disease[1] == pytest.approx(change, rel=1e-3) and change


class Fixed(mdbench.Model):
    """Scores whose order is given, on a scale that grows with the training pairs."""

    name = "fixed"
    needs = ()

    def score(self, train):
        return ORDER * train.known.sum()


CASE = random_case(0, (40, 30), levels=30)
ORDER = CASE.scores + 12 * (CASE.train | CASE.test)


@pytest.mark.parametrize("ratio", [1, 10])
def test_the_best_validation_threshold_at_the_tests_ratio_is_carried_to_another_scale(ratio):
    train = view(CASE.train)
    validation = train.validation()
    positives, negatives = ORDER[*validation.test.T], ORDER[validation.candidates]
    labels = np.repeat([True, False], [len(positives), len(negatives)])
    weights = np.where(labels, 1, ratio * len(positives) / len(negatives))
    precision, recall, levels = sk.precision_recall_curve(
        labels, np.append(positives, negatives), sample_weight=weights
    )
    best = levels[np.argmax((precision * recall / (precision + recall + 1e-12))[:-1])]
    carried = ValidationFit(Fixed(), train, as_it_is(train)).threshold(Fixed().score(train), ratio)
    assert carried == best * CASE.train.sum()


def test_no_held_out_label_moves_the_validation_threshold_though_it_moves_the_optimistic_one():
    def thresholds(moved):
        suite = {
            "datasets": [World(mirnas=40, diseases=30, associations=240, moved=moved)],
            "models": ["ncpmda", "random"],
            "protocols": [LastPairs()],
            "metrics": [VALIDATED, "optimistic-classification"],
        }
        return mdbench.run(suite, debug=True).thresholds.groupby("rule").threshold.apply(list)

    one, other = thresholds(moved=False), thresholds(moved=True)
    assert len(one["validation"]) == 3 and one["validation"] == other["validation"]
    assert one["test"] != other["test"]


class Chances(Random):
    probabilities = True


class Boastful(Degree):
    name = "boastful"
    probabilities = True


def test_only_a_model_that_declares_probabilities_gets_the_usual_threshold(tmp_path):
    suite = {
        "datasets": [SMALL],
        "models": [Chances(label="chances"), "ncpmda", Boastful()],
        "protocols": [{"name": "holdout", "negatives": "1:1"}],
        "metrics": [
            {"name": "classification", "figure": "f1", **rule}
            for rule in ({}, {"threshold": 0.5}, {"threshold": "validation"})
        ],
    }
    table = mdbench.run(suite, debug=True, out=tmp_path).table.set_index(["model", "metric"])
    f1 = table["mean"].unstack()
    chances, ncpmda = f1.loc["chances"], f1.loc["ncpmda"]
    assert chances["f1-at-auto"] == chances["f1-at-0.5"] != chances["f1-at-validation"]
    assert ncpmda["f1-at-auto"] == ncpmda["f1-at-validation"] > 0.5
    assert "declares `probabilities`" in table.reason["ncpmda", "f1-at-0.5"]
    assert "outside 0 to 1" in table.reason["boastful", "f1-at-auto"]
    assert (
        "gives probabilities had the threshold 0.5" in (tmp_path / "paper/methods.tex").read_text()
    )


def test_a_suite_gets_whole_tables_that_match_its_scores(tmp_path):
    suite = {
        "datasets": [SMALL],
        "models": [Chances(entity_order="file")],
        "protocols": [{"name": "holdout", "negatives": "1:1"}, {"name": "loocv", "sample": 2}],
        "metrics": [
            {"name": "classification", "threshold": 0.375},
            VALIDATED,
            "optimistic-classification",
        ],
    }
    results = mdbench.run(suite, cache=tmp_path, jobs=1)
    assert mdbench.run(suite, cache=tmp_path, jobs=1).table.equals(results.table)
    declared = read_suite(suite)
    (split,) = declared.protocols["holdout"].splits(mdbench.load(SMALL), 0)
    known = mdbench.mask_of(split.train, split.candidates.shape)
    scores = np.random.default_rng(mdbench.derive_seed(0, np.packbits(known))).random(known.shape)
    scores = np.append(scores[*split.test.T], scores[split.candidates])
    labels = np.arange(len(scores)) < len(split.test)
    table = results.table.query("protocol == 'holdout'").set_index(["model", "metric"])
    names = {"0.375": "{}-at-0.375", "validation": "{}-at-validation", "test": "optimistic-{}"}
    used = results.thresholds.query("model == 'random'")
    assert list(used.rule) == list(names)
    for rule, threshold in zip(used.rule, used.threshold, strict=True):
        for figure, expected in by_scikit_learn(labels, scores >= threshold).items():
            row = table.loc["random", names[rule].format(figure)]
            assert row["mean"] == pytest.approx(expected)
            assert row.optimistic == (rule == "test") == ("test labels" in row.untested)
    assert "needs a model that declares" in table.reason["degree", "f1-at-0.375"]
    assert table.status["degree", "f1-at-validation"] == "ok"
    assert set(results.table.query("protocol == 'loocv'").status) == {"skipped"}


def test_one_split_with_other_scores_than_probabilities_skips_them_all():
    case = random_case(0)
    case.scores /= 4
    good, bad = with_calls(case, 0.5), case.ranks(calls={"0.5": "not probabilities"})
    with pytest.raises(mdbench.Skip, match="not probabilities"):
        estimate_of(Classification(), {"one": good, "two": bad})


def test_the_usual_threshold_refits_nothing_and_adds_little_to_a_record():
    def keys(*metrics):
        suite = {"datasets": [SMALL], "models": [Chances()], "metrics": metrics}
        return [task.key for task in make_plan(read_suite(suite)).cells[0].all_tasks]

    assert keys("auc") == keys("classification", "optimistic-classification") != keys(VALIDATED)
    calls = Thresholder([], Chances(), view(CASE.train), as_it_is(view(CASE.train))).calls(
        CASE.scores / 30, np.argwhere(CASE.test), CASE.candidates
    )
    plain, larger = (packed(Record(CASE.ranks(calls=each), 0), None) for each in ({}, calls))
    assert 0 < len(larger) - len(plain) < 1000


@pytest.mark.parametrize(
    ("threshold", "message"),
    [("test", "optimistic-classification"), (50, "from 0 to 1"), (True, "write a probability")],
)
def test_a_bad_threshold_is_refused(threshold, message):
    metric = {"name": "classification", "threshold": threshold}
    with pytest.raises(mdbench.InputError, match=message):
        read_suite({"datasets": [SMALL], "models": [], "metrics": [metric]})


def as_it_is(train):
    return Order(*map(np.arange, train.shape), is_hashed=False)
