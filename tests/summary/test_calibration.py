"""A few of the cases of `python -m perf calibration`, with margins that allow for so few runs."""

import pytest

from mdbench.results import clustering, uncertainty
from mdbench_plugins.metrics.auc import Auc
from mdbench_plugins.metrics.average_precision import AveragePrecision
from perf.calibration import CASES, POWER_CASES, simulate


@pytest.mark.parametrize(
    ("name", "power"),
    [("kfold, 1 x 5", 0.55), ("holdout, 5 diseases", 0.05), ("official", 0.05)],
)
def test_intervals_and_tests_are_calibrated_and_find_a_real_lead(name, power):
    for rates in simulate(CASES[name], runs=80):
        assert rates.false_positives <= 0.08 and rates.coverage >= 0.92
        assert rates.power >= power and rates.offered > 0.9


def test_a_mirna_whose_candidates_fill_the_top_must_count_as_a_large_cluster(monkeypatch):
    def rates():
        return simulate(CASES["kfold, errors by miRNA alone"], 120, [AveragePrecision()])[0]

    ours = rates()
    one_way = clustering._one_way

    def blind_to_candidates(held_out, candidates, *others):
        return one_way(held_out + candidates, 0 * candidates, *others)

    monkeypatch.setattr(clustering, "_one_way", blind_to_candidates)
    by_held_out_pairs_alone = rates()
    assert ours.coverage >= 0.93 > by_held_out_pairs_alone.coverage
    assert ours.false_positives < by_held_out_pairs_alone.false_positives


@pytest.mark.parametrize("name", ["temporal, errors by period", "kfold, errors by seed"])
def test_luck_that_a_whole_split_shares_needs_the_test_between_splits(monkeypatch, name):
    ours = simulate(CASES[name], 100, [Auc()])[0]
    variances = uncertainty._variances
    monkeypatch.setattr(uncertainty, "_variances", lambda *given: variances(*given)[:1])
    clustered_alone = simulate(CASES[name], 40, [Auc()])[0]
    assert ours.offered == 1 and ours.false_positives <= 0.08
    assert clustered_alone.false_positives >= 0.15


def test_noisy_seeds_on_one_split_get_no_test_alone_and_a_sound_one_together():
    one, two = (
        simulate(CASES[f"holdout, errors by seed, seeds: {seeds}"], runs, [Auc()])[0]
        for seeds, runs in ((1, 5), (2, 100))
    )
    assert one.offered == 0 and two.offered == 1 and two.false_positives <= 0.07


def test_it_finds_most_of_the_gaps_that_an_oracle_finds():
    auc, ap = simulate(POWER_CASES["errors by cell"], 200, [Auc(), AveragePrecision()])
    assert auc.power >= 0.85 * auc.oracle_power > 0.4
    assert ap.power >= 0.55 * ap.oracle_power > 0.1
