"""Pooled and local ranks, degree bands, warm pairs and labels."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from pydantic import ValidationError
from sklearn.metrics import average_precision_score, roc_auc_score

from mdbench import Ranks, Skip
from mdbench_plugins.metrics.auc import Auc, DiseaseAuc
from mdbench_plugins.metrics.average_precision import ApAll, AveragePrecision, DiseaseAp
from mdbench_plugins.metrics.mrr import Mrr
from mdbench_plugins.metrics.ndcg import Ndcg
from mdbench_plugins.metrics.threshold import Mcc
from mdbench_plugins.metrics.top_k import Hits
from tests.metrics.cases import random_case, tied_cases


@pytest.mark.parametrize("metric", [Auc(), ApAll(), DiseaseAp(), Hits(k=3), Ndcg(), Mrr(), Mcc()])
@pytest.mark.parametrize("levels", [3, 10**9])
def test_pooled_pairs_are_ordered_by_rank_and_not_by_score(metric, levels):
    ranks = random_case(1, (80, 6), levels).ranks()
    blocks = [ranks.take(block) for block in np.array_split(np.arange(len(ranks.score)), 4)]
    shifted = [replace(block, score=block.score + 1e9 * i) for i, block in enumerate(blocks)]
    assert metric.measure(Ranks.concatenate(shifted)) == pytest.approx(metric.measure(ranks))


@given(tied_cases)
def test_local_auc_is_the_mean_over_pairs_within_their_disease(case):
    lists = case.lists("disease")
    expected = np.average(
        [roc_auc_score(*one) for one in lists], weights=[labels.sum() for labels, _ in lists]
    )
    assert Auc().measure(case.ranks(local=True)) == pytest.approx(expected)


def test_warm_leaves_out_cold_pairs_and_cold_candidates():
    case = random_case(0, (20, 9))
    warm = np.outer(case.train.any(axis=1), case.train.any(axis=0))
    assert (case.test & ~warm).any()
    kept = replace(case, test=case.test & warm, candidates=case.candidates & warm)
    expected = kept.mean(average_precision_score)
    assert AveragePrecision(warm=True).measure(case.ranks()) == pytest.approx(expected)


@pytest.mark.parametrize(("side", "axis"), [("disease", 0), ("mirna", 1)])
def test_a_degree_band_keeps_its_pairs_against_all_candidates(side, axis):
    case = random_case(0, (20, 20))
    degree = case.train.sum(axis=axis, keepdims=True)
    kept = replace(case, test=case.test & (degree >= 2) & (degree <= 3))
    metric = Auc(min_degree=2, max_degree=3, degree_of=side)
    assert metric.measure(case.ranks()) == pytest.approx(kept.mean(roc_auc_score))


@pytest.mark.parametrize(
    ("metric", "changes"),
    [
        (ApAll(), {"pair_level": False}),
        (ApAll(), {"local": True}),
        (Auc(min_degree=99), {}),
        (Auc(warm=True), {"local": True}),
    ],
)
def test_a_figure_without_meaning_is_skipped(metric, changes):
    with pytest.raises(Skip):
        metric.measure(random_case(0).ranks(**changes))


@pytest.mark.parametrize(
    ("metric", "label"),
    [
        (Hits(k=20), "hits@20"),
        (Hits(k=5, per="mirna"), "mirna-hits@5"),
        (Auc(per="disease"), "disease-auc"),
        (DiseaseAuc(), "disease-auc"),
        (Auc(warm=True), "warm-auc"),
        (Auc(max_degree=4), "auc/disease-degree-0-4"),
        (Auc(min_degree=20, degree_of="mirna"), "auc/mirna-degree-20+"),
    ],
)
def test_default_labels_tell_forms_apart(metric, label):
    assert metric.default_label == label


@pytest.mark.parametrize(
    "parameters", [{"k": 0}, {"warm": True}, {"min_degree": 3, "max_degree": 2}]
)
def test_impossible_parameters_are_refused(parameters):
    with pytest.raises(ValidationError):
        Hits(**parameters)
