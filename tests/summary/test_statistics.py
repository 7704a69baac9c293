import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from mdbench import Metric
from mdbench.results.comparisons import Contest, holm, holm_after_selection, ranks_across_datasets
from mdbench.results.friedman import rank_test
from mdbench.results.uncertainty import Estimate
from mdbench_plugins.metrics.auc import Auc, DiseaseAuc
from mdbench_plugins.metrics.average_precision import AveragePrecision
from perf import calibration
from tests.metrics.cases import random_case
from tests.summary.cells import cell, estimate_of, summary


@pytest.mark.parametrize(
    "name",
    ["kfold, 1 x 5", "holdout, 5 diseases", "new-disease, 5 named", "temporal, 3 cuts", "official"],
)
def test_intervals_and_tests_are_calibrated_and_find_a_real_lead(name):
    # The margins allow for so few runs. `python -m perf calibration` makes a thousand.
    for rates in calibration.simulate(calibration.CASES[name], runs=100):
        assert rates.false_positives <= 0.08 and rates.coverage >= 0.92
        assert rates.power >= (0.6 if name.startswith("kfold") else 0.1)


def test_the_same_gap_at_every_pair_gets_a_sign_test_and_not_certainty():
    case = random_case(0, (12, 5))
    case.test = np.eye(12, 5, dtype=bool)
    case.candidates = ~case.test
    estimates = []
    for scores in (case.test * 1.0, np.zeros((12, 5))):
        case.scores = scores
        estimates.append(estimate_of(Auc(), {"a": case.ranks()}))
    gap = estimates[0].minus(estimates[1]).inference()
    assert (gap.p, gap.test) == (stats.binomtest(5, 5).pvalue, "sign")


def test_repeats_of_the_same_errors_add_no_certainty():
    ranks = random_case(0, (40, 20), levels=10**6, signal=3 * 10**5).ranks()
    once = estimate_of(AveragePrecision(), {"a": ranks}).inference()
    often = estimate_of(AveragePrecision(), dict.fromkeys("abcdefghij", ranks)).inference()
    assert often[:3] == pytest.approx(once[:3])


@pytest.mark.parametrize(
    ("metric", "reference"), [(Auc(), roc_auc_score), (AveragePrecision(), average_precision_score)]
)
@pytest.mark.parametrize("side", [0, 1])
def test_a_pull_is_the_change_from_weighting_an_entity_up(metric, reference, side):
    case = random_case(1, (25, 20))
    rng = np.random.default_rng(0)
    case.scores = rng.normal(size=(25, 20)) + rng.normal(size=20) + rng.normal(size=(25, 1))
    case.scores += case.test
    ranked = case.test | case.candidates
    owner = np.indices(ranked.shape)[side][ranked]

    def weighted(weights):
        return reference(case.test[ranked], case.scores[ranked], sample_weight=weights)

    count, step = ranked.shape[side], 1e-6
    expected = [(weighted(1 + step * (owner == n)) - weighted(None)) / step for n in range(count)]
    pulls = estimate_of(metric, {"a": case.ranks()}).pulls.sides[side, :count]
    tolerance = 1e-4 if metric.name == "auc" else 0.3
    assert np.linalg.norm(pulls - expected) < tolerance * np.linalg.norm(expected)


def test_one_disease_a_split_is_at_least_as_cautious_as_a_t_test_over_diseases():
    whole = [random_case(0, (60, 8), 10**6, signal).ranks() for signal in (0, 200_000)]
    worse, better = (
        estimate_of(DiseaseAuc(), {d: ranks.take(ranks.disease == d) for d in range(8)})
        for ranks in whole
    )
    plain = stats.ttest_rel(list(better.values.values()), list(worse.values.values()))
    assert plain.pvalue < better.minus(worse).inference().p < 0.05


def test_a_perfect_figure_is_not_certain():
    low, high, *_ = estimate_of(Auc(), {"a": random_case(0, signal=9).ranks()}).inference()
    assert 0.5 < low < 0.99 and high == 1


@pytest.mark.parametrize("splits", [1, 5])
def test_equal_models_do_not_differ(splits):
    tests = summary(cell("degree", 1, splits), cell("a", 1, splits)).tests
    assert len(tests) == 8 and (tests["p"] == 1).all() and (tests["difference"] == 0).all()


class MeasureOnly(Metric):
    def measure(self, ranks):
        return float(np.median(ranks.overall.share_below()))


class WithLinearForm(MeasureOnly):
    def linear_form(self, ranks):
        return ranks.standings(), ranks.standings().candidates.share_below()


class Squared(Auc):
    def measure(self, ranks):
        return super().measure(ranks) ** 2


@pytest.mark.parametrize("metric", [MeasureOnly(), WithLinearForm(), Squared()])
def test_a_metric_without_its_own_influence_has_figures_and_no_test(metric):
    results = summary(cell("degree", 0), cell("a", 2), metrics={"theirs": metric})
    assert results.table["mean"].notna().all() and results.table["ci_low"].isna().all()
    assert results.table["untested"].str.contains("influence").all() and results.tests.empty


@pytest.mark.parametrize(("shape", "noun"), [((30, 4), "diseases"), ((4, 30), "miRNAs")])
def test_too_few_entities_give_no_interval(shape, noun):
    estimate = estimate_of(Auc(), {"a": random_case(0, shape).ranks()})
    assert f"fewer than 5 {noun}" in estimate.untested and np.isnan(estimate.inference().p)


def test_figures_from_different_splits_are_not_tested():
    whole = cell("a", 2)
    fewer = replace(cell("degree", 0), records=cell("degree", 0, splits=3).records)
    assert summary(whole, fewer).tests.empty


def test_holm_on_a_worked_case():
    assert list(holm(np.array([0.04, 0.01, 0.03, 0.6]))) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert list(holm_after_selection(np.array([0.04, 0.001, 0.01]))) == pytest.approx(
        [0.04, 0.006, 0.03]
    )


def test_the_best_of_sixteen_equal_models_seldom_beats_another():
    means = np.random.default_rng(0).normal(size=(2000, 16))
    gaps = np.sort(means.max(axis=1, keepdims=True) - means)[:, 1:]
    p_values = 2 * stats.norm.sf(gaps / np.sqrt(2))
    assert np.mean([holm_after_selection(p).min() < 0.05 for p in p_values]) < 0.05
    assert np.mean([holm(p).min() < 0.05 for p in p_values]) > 0.1


@pytest.mark.parametrize("datasets", [2, 4, 5, 6, 12])
def test_two_models_make_a_sign_test(datasets):
    p, gap = rank_test(np.tile([1.0, 2.0], (datasets, 1)))
    assert p == stats.binomtest(0, datasets).pvalue
    assert (gap <= 1) == (p < 0.05)


def test_ranks_across_datasets_agree_with_every_permutation():
    figures = np.array([[0.9, 0.8, 0.7], [0.6, 0.6, 0.5], [0.8, 0.9, 0.1], [0.7, 0.3, 0.2]])
    contests = {
        Contest(f"data-{number}", "gip", "kfold", "auc"): {
            model: Estimate({"all": figure}) for model, figure in zip("abc", row, strict=True)
        }
        for number, row in enumerate(figures)
    }
    next(iter(contests.values()))["on-one-dataset"] = Estimate({"all": 1.0})
    rows = list(ranks_across_datasets(contests))
    assert {row["model"]: row["mean_rank"] for row in rows} == {"a": 1.375, "b": 1.625, "c": 3}
    shuffled = np.array(list(itertools.product(*map(itertools.permutations, figures))))
    spreads = stats.rankdata(shuffled, axis=2).sum(axis=1).var(axis=1)
    assert rows[0]["friedman_p"] == pytest.approx(np.mean(spreads >= spreads[0] - 1e-9))


def test_with_many_datasets_the_rank_tests_meet_their_approximations():
    figures = np.random.default_rng(0).normal(size=(60, 5)) + np.linspace(0, 0.5, 5)
    p, gap = rank_test(stats.rankdata(figures, axis=1))
    assert p == pytest.approx(stats.friedmanchisquare(*figures.T).pvalue, abs=0.004)
    nemenyi = stats.studentized_range.ppf(0.95, 5, np.inf) * np.sqrt(5 * 6 / 12 / 60)
    assert gap == pytest.approx(nemenyi, rel=0.03)


def test_a_lead_that_is_clear_at_every_cut_is_significant_though_the_cuts_differ():
    def estimate(signals, forecast):
        cases = [random_case(n, (120, 60), 1000, signal) for n, signal in enumerate(signals)]
        ranks = {n: case.ranks(forecast=forecast) for n, case in enumerate(cases)}
        return estimate_of(Auc(), ranks)

    def p(forecast):
        return estimate([50, 150, 400], forecast).minus(estimate([0] * 3, forecast)).inference().p

    assert p(forecast=True) < 0.001 and p(forecast=False) > 0.05
