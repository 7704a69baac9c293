"""Every metric against scikit-learn, or against every way of breaking the ties."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from mdbench_plugins.metrics.auc import Auc, DiseaseAuc, MirnaAuc
from mdbench_plugins.metrics.average_precision import (
    ApAll,
    AveragePrecision,
    DiseaseAp,
    MirnaAp,
    TrapezoidAupr,
)
from mdbench_plugins.metrics.mrr import Mrr
from mdbench_plugins.metrics.ndcg import Ndcg
from mdbench_plugins.metrics.threshold import F1, Accuracy, Mcc
from mdbench_plugins.metrics.top_k import Hits, Precision, Recall
from tests.metrics.cases import Case, random_case, tied_cases


def trapezoid(labels, scores):
    precision, recall, _ = sk.precision_recall_curve(labels, scores)
    return sk.auc(recall, precision)


def ndcg(k):
    return lambda labels, scores: sk.ndcg_score([labels.astype(int)], [scores], k=k)


@pytest.mark.parametrize(
    ("metric", "reference", "per"),
    [
        (Auc(), sk.roc_auc_score, "split"),
        (DiseaseAuc(), sk.roc_auc_score, "disease"),
        (MirnaAuc(), sk.roc_auc_score, "mirna"),
        (AveragePrecision(), sk.average_precision_score, "split"),
        (DiseaseAp(), sk.average_precision_score, "disease"),
        (MirnaAp(), sk.average_precision_score, "mirna"),
        (TrapezoidAupr(), trapezoid, "split"),
        (TrapezoidAupr(per="disease"), trapezoid, "disease"),
        (Ndcg(k=3), ndcg(3), "disease"),
        (Ndcg(k=20, per="split"), ndcg(20), "split"),
    ],
    ids=lambda item: getattr(item, "default_label", ""),
)
@given(case=tied_cases)
def test_agrees_with_scikit_learn(metric, reference, per, case):
    figure = metric.measure(case.ranks())
    assert figure == pytest.approx(case.mean(reference, per), abs=1e-12)
    influence = metric.influence(case.ranks())
    assert influence.lists.mean(influence.credit) == pytest.approx(figure, abs=1e-12)


@given(tied_cases)
def test_ap_all_is_ap_with_weighted_positives(case):
    [(labels, scores)] = case.lists()
    weights = np.where(labels, (case.train.sum() + labels.sum()) / labels.sum(), 1)
    expected = sk.average_precision_score(labels, scores, sample_weight=weights)
    assert ApAll().measure(case.ranks()) == pytest.approx(expected)


def tie_breaks(labels, scores):
    """The labels, best first, in every order that the scores allow."""
    orders = map(list, permutations(range(len(scores))))
    return [labels[order] for order in orders if (np.diff(scores[order]) <= 0).all()]


def one_disease(labels, scores):
    test = np.array(labels, dtype=bool)[:, None]
    return Case(np.array(scores, dtype=float)[:, None], np.zeros_like(test), test, ~test)


short_lists = st.lists(st.tuples(st.booleans(), st.integers(0, 2)), min_size=2, max_size=5).filter(
    lambda items: len({label for label, _ in items}) == 2
)


@given(short_lists, st.integers(1, 7))
def test_top_k_and_mrr_are_means_over_tie_breaks(items, k):
    case = one_disease(*zip(*items, strict=True))
    orders = tie_breaks(*case.lists()[0])
    hits = np.mean([order[:k].sum() for order in orders])
    reciprocal = np.mean([1 / (1 + np.cumsum(~order)[order]) for order in orders])
    ranks = case.ranks()
    assert Hits(k=k).measure(ranks) == pytest.approx(hits)
    assert Precision(k=k).measure(ranks) == pytest.approx(hits / k)
    assert Recall(k=k).measure(ranks) == pytest.approx(hits / case.test.sum())
    assert Mrr().measure(ranks) == pytest.approx(reciprocal)


@pytest.mark.parametrize(
    ("metric", "reference"),
    [(Accuracy(), sk.accuracy_score), (F1(), sk.f1_score), (Mcc(), sk.matthews_corrcoef)],
)
@settings(max_examples=15)
@given(items=short_lists, data=st.data())
def test_thresholded_metrics_are_means_over_tie_breaks(metric, reference, items, data):
    case = one_disease(*zip(*items, strict=True))
    called = data.draw(st.integers(1, len(items) - 1))
    calls = np.arange(len(items)) < called
    orders, counts = np.unique(tie_breaks(*case.lists()[0]), axis=0, return_counts=True)
    expected = np.average([reference(order, calls) for order in orders], weights=counts)
    ranks = case.ranks(training_density=called / len(items))
    assert metric.measure(ranks) == pytest.approx(expected, abs=1e-12)


def test_sampled_negatives_set_the_threshold_by_their_ratio():
    case = one_disease([1, 0, 1, 0, 0, 0], [6, 5, 4, 3, 2, 1])
    # 1:2 calls the top two: one true positive, one false positive, one false negative.
    assert Accuracy().measure(case.ranks(negative_ratio=2)) == pytest.approx(4 / 6)
    assert F1().measure(case.ranks(negative_ratio=2)) == pytest.approx(1 / 2)
    assert F1().measure(case.ranks(negative_ratio=1)) == pytest.approx(4 / 5)


def test_hits_are_averaged_over_diseases():
    case = random_case(3, (30, 8), levels=10**9)
    expected = case.mean(lambda labels, scores: labels[np.argsort(-scores)][:5].sum(), "disease")
    assert Hits(k=5).measure(case.ranks()) == pytest.approx(expected)
