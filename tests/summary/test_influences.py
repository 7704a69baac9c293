"""Influences, against finite differences of scikit-learn's metrics with weighted cells."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from mdbench import Influence, Metric, Ranks
from mdbench.results.readings import reading_of
from mdbench_plugins.metrics.auc import Auc, DiseaseAuc, MirnaAuc
from mdbench_plugins.metrics.average_precision import ApAll, AveragePrecision, DiseaseAp, MirnaAp
from mdbench_plugins.metrics.matched_auc import MatchedAuc
from tests.metrics.cases import Case, random_case
from tests.summary.cells import estimate_of

STEP = 1e-6


def one_list(figure, weight=lambda case: 1):
    def weighted(case, weights):
        ranked = case.test | case.candidates
        weights = weights * np.where(case.test, weight(case), 1)
        return figure(case.test[ranked], case.scores[ranked], sample_weight=weights[ranked])

    return weighted


def lists_of(side, figure):
    """A list counts by the mean weight of its held-out pairs."""

    def weighted(case, weights):
        matrices = (case.test, case.candidates, case.scores, weights)
        figures, counts = [], []
        for test, candidates, scores, own in zip(
            *(np.moveaxis(each, side, 0) for each in matrices), strict=True
        ):
            if test.any() and candidates.any():
                ranked = test | candidates
                figures.append(figure(test[ranked], scores[ranked], sample_weight=own[ranked]))
                counts.append(own[test].mean())
        return np.average(figures, weights=counts)

    return weighted


def matched(case, weights):
    degrees, chances, counts = case.train.sum(axis=1), [], []
    for mirna, disease in np.argwhere(case.test):
        peers = case.candidates[:, disease] & (degrees == degrees[mirna])
        if peers.any():
            wins = (np.sign(case.scores[mirna, disease] - case.scores[peers, disease]) + 1) / 2
            chances.append(np.average(wins, weights=weights[peers, disease]))
            counts.append(weights[mirna, disease])
    return np.average(chances, weights=counts)


def all_pairs_weight(case):
    return (case.train.sum() + case.test.sum()) / case.test.sum()


@pytest.mark.parametrize(
    ("metric", "reference"),
    [
        (Auc(), one_list(roc_auc_score)),
        (AveragePrecision(), one_list(average_precision_score)),
        (ApAll(), one_list(average_precision_score, all_pairs_weight)),
        (DiseaseAuc(), lists_of(1, roc_auc_score)),
        (DiseaseAp(), lists_of(1, average_precision_score)),
        (MirnaAuc(), lists_of(0, roc_auc_score)),
        (MirnaAp(), lists_of(0, average_precision_score)),
        (MatchedAuc(), matched),
    ],
    ids=lambda item: getattr(item, "name", ""),
)
@settings(max_examples=4)
@given(seed=st.integers(0, 2**32), levels=st.sampled_from([3, 10**6]))
def test_an_influence_is_the_derivative_by_the_weight_of_a_cell(metric, reference, seed, levels):
    case = random_case(seed, (12, 7), levels, signal=levels // 3)
    found = estimate_of(metric, {"a": case.ranks()}).influences
    held_out = np.zeros((12, 7))
    held_out[reading_of(metric, {"a": case.ranks()}).sums.shares.toarray() > 0] = found.pairs
    assert found.pairs_by_mirna == pytest.approx(held_out.sum(axis=1))
    assert found.pairs_by_disease == pytest.approx(held_out.sum(axis=0))
    rng = np.random.default_rng(seed)
    by_pair = rng.normal(size=(12, 7)) * case.test
    by_mirna, by_disease = rng.normal(size=12), rng.normal(size=7)
    # One derivative in a random direction checks every entry. Candidates' sums have 8 bits.
    for direction, change, tolerance in (
        (by_pair, (held_out * by_pair).sum(), 1e-6),
        (by_mirna[:, None] * case.candidates, found.candidates_by_mirna @ by_mirna, 1e-3),
        (by_disease * case.candidates, found.candidates_by_disease @ by_disease, 1e-3),
    ):
        up, down = (reference(case, 1 + step * direction) for step in (STEP, -STEP))
        assert change == pytest.approx((up - down) / (2 * STEP), abs=tolerance)


def test_the_influences_of_several_splits_and_of_leave_one_out_are_those_of_the_mean():
    case = random_case(0, (12, 7), levels=50, signal=15)
    pairs = np.argwhere(case.test)
    alone = []
    for pair in pairs:
        test = np.zeros_like(case.test)
        test[*pair] = True
        alone.append(Case(case.scores, case.train, test, case.candidates).ranks())
    whole = estimate_of(Auc(), {"a": case.ranks()}).influences
    for splits in (dict(enumerate(alone)), {"pooled": Ranks.concatenate(alone)}):
        found = estimate_of(Auc(), splits).influences
        assert found.pairs == pytest.approx(whole.pairs)
        assert found.candidates_by_mirna == pytest.approx(whole.candidates_by_mirna, abs=3e-4)
        assert found.candidates_by_disease == pytest.approx(whole.candidates_by_disease, abs=3e-4)


class ScaledPrecision(Metric):
    """A third party's metric, which says nothing of how it resembles ours."""

    def measure(self, ranks):
        part = self.influence(ranks)
        return part.lists.mean(part.credit)

    def influence(self, ranks):
        lists, credit, slope, lift, *_ = AveragePrecision().influence(ranks)
        return Influence(lists, 100 * credit, 100 * slope, 100 * lift, bounds=(0, 100))


def test_another_metric_gets_the_candidates_of_the_one_that_it_resembles():
    splits = {"a": random_case(0, (40, 20), levels=1000, signal=300).ranks()}
    theirs, ours = (estimate_of(each, splits) for each in (ScaledPrecision(), AveragePrecision()))
    assert theirs.interval()[:2] == pytest.approx(100 * np.array(ours.interval()[:2]))
