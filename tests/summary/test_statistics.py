import itertools
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from mdbench import Metric, Ranks
from mdbench.results.comparisons import (
    ComparisonKey,
    holm,
    holm_after_selection,
    ranks_across_datasets,
)
from mdbench.results.friedman import rank_test
from mdbench.results.uncertainty import Estimate
from mdbench_plugins.metrics.auc import Auc, DiseaseAuc
from mdbench_plugins.metrics.average_precision import AveragePrecision, MirnaAp
from perf.calibration import METRICS, OTHER_METRICS
from tests.metrics.cases import Case, random_case
from tests.summary.cells import cell, estimate_of, summary

EVERY_KIND = [*METRICS, *OTHER_METRICS, MirnaAp()]


def test_the_worked_example_of_the_manual_is_what_a_run_computes(capsys):
    page = (Path(__file__).parents[2] / "docs/statistics.md").read_text("utf-8")
    code, printed = re.findall(r"```\w*\n(.*?)```", page.split("## A worked example")[1], re.S)[:2]
    example = {}
    exec(code, example)
    assert capsys.readouterr().out == printed
    test = example["held_out"]
    cases = [Case(example[name], np.zeros_like(test), test, ~test) for name in ("first", "second")]
    first, second = (estimate_of(AveragePrecision(), {"a": case.ranks()}) for case in cases)
    expected = [example[name] for name in ("low", "high", "p")]
    assert first.minus(second).inference[:3] == pytest.approx(expected, rel=2e-3)


@settings(max_examples=10)
@given(st.integers(0, 2**32), st.sampled_from([4, 10**6]), st.booleans())
def test_renumbering_the_entities_changes_no_interval_and_no_p_value(seed, levels, pooled):
    rng = np.random.default_rng(seed)
    shape = 90, 70
    # Some entities are then cold, and some have no held-out pair.
    kept = rng.random(shape) < np.outer(rng.random(90), rng.random(70)) ** 2
    orders = np.ix_(rng.permutation(90), rng.permutation(70))

    def outcomes(arrange):
        estimates = []
        for signal in (0, levels // 4):
            splits = {}
            for split in range(2):
                case = random_case(seed + split, shape, levels, signal)
                matrices = case.scores, case.train & kept, case.test & kept, case.candidates
                splits[split] = Case(*map(arrange, matrices)).ranks()
            if pooled:
                splits = {"pooled": Ranks.concatenate(list(splits.values()))}
            estimates.append([estimate_of(metric, splits) for metric in EVERY_KIND])
        return [
            [*better.interval()[:2], *better.minus(worse).inference[:3]]
            for worse, better in zip(*estimates, strict=True)
        ]

    as_given, renumbered = outcomes(np.asarray), outcomes(lambda matrix: matrix[orders])
    np.testing.assert_allclose(renumbered, as_given, rtol=1e-8, equal_nan=False)


@given(st.integers(0, 2**32), st.integers(1, 3), st.sampled_from([0, 100, 300]))
def test_the_interval_of_a_gap_agrees_with_its_test_whichever_model_is_first(seed, splits, signal):
    one, other = (
        estimate_of(
            AveragePrecision(),
            {n: random_case(seed + n, (20, 12), 1000, lead).ranks() for n in range(splits)},
        )
        for lead in (signal, 50)
    )
    gap, reverse = one.minus(other), other.minus(one)
    low, high, p, _ = gap.inference
    assert low <= gap.difference <= high and (p < 0.05) == (low > 0 or high < 0)
    assert reverse.inference[:3] == pytest.approx((-high, -low, p))


def test_the_same_gap_at_every_pair_gets_a_sign_test_and_not_certainty():
    case = random_case(0, (12, 5))
    case.test = np.eye(12, 5, dtype=bool)
    case.candidates = ~case.test
    estimates = []
    for scores in (case.test * 1.0, np.zeros((12, 5))):
        case.scores = scores
        estimates.append(estimate_of(Auc(), {"a": case.ranks()}))
    gap = estimates[0].minus(estimates[1]).inference
    assert (gap.p, gap.test) == (stats.binomtest(5, 5).pvalue, "sign")


def test_repeats_of_the_same_errors_add_no_certainty():
    ranks = random_case(0, (40, 20), levels=10**6, signal=3 * 10**5).ranks()
    once = estimate_of(AveragePrecision(), {"a": ranks}).interval()
    often = estimate_of(AveragePrecision(), dict.fromkeys("abcdefghij", ranks)).interval()
    assert often[:2] == pytest.approx(once[:2])


def test_one_disease_a_split_is_at_least_as_cautious_as_a_t_test_over_diseases():
    whole = [random_case(0, (60, 8), 10**6, signal).ranks() for signal in (0, 200_000)]
    worse, better = (
        estimate_of(DiseaseAuc(), {d: ranks.take(ranks.disease == d) for d in range(8)})
        for ranks in whole
    )
    plain = stats.ttest_rel(list(better.values.values()), list(worse.values.values()))
    assert plain.pvalue < better.minus(worse).inference.p < 0.05


def test_a_perfect_figure_is_not_certain():
    low, high, *_ = estimate_of(Auc(), {"a": random_case(0, signal=9).ranks()}).interval()
    diseases = int(random_case(0).test.any(axis=0).sum())
    assert (low, high) == pytest.approx(stats.binomtest(diseases, diseases).proportion_ci())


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


@pytest.mark.parametrize("end", ["mirna", "disease"])
def test_a_single_cluster_gives_no_interval(end):
    ranks = random_case(0, (30, 30)).ranks()
    estimate = estimate_of(Auc(), {"a": ranks.take(getattr(ranks, end) == 0)})
    assert "the same miRNA or" in estimate.untested and np.isnan(estimate.interval().ci_low)


def test_figures_from_different_splits_are_not_tested():
    whole = cell("a", 2)
    fewer = replace(cell("degree", 0), records=cell("degree", 0, splits=3).records)
    assert summary(whole, fewer).tests.empty


def test_holm_on_a_worked_case():
    assert list(holm(np.array([0.04, 0.01, 0.03, 0.6]))) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert list(holm_after_selection(np.array([0.04, 0.001, 0.01]))) == pytest.approx(
        [0.04, 0.006, 0.03]
    )


def test_a_run_allows_for_having_picked_the_best_and_a_floor_needs_no_such_allowance():
    signals = {"degree": 0, "a": 1, "b": 2, "c": 3}
    tests = summary(*(cell(*each) for each in signals.items())).tests.query("metric == 'auc'")
    # Four models make six pairs, but only three of them have the floor.
    for against, factor in (("best", 6), ("degree", 3)):
        least = tests[tests.against == against].sort_values("p").iloc[0]
        assert least.p_holm / least.p == pytest.approx(factor)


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
    compared = {
        ComparisonKey(f"data-{number}", "gip", "kfold", "auc"): {
            model: Estimate({"all": figure}, np.array([[figure]]))
            for model, figure in zip("abc", row, strict=True)
        }
        for number, row in enumerate(figures)
    }
    next(iter(compared.values()))["on-one-dataset"] = Estimate({"all": 1.0}, np.ones((1, 1)))
    rows = list(ranks_across_datasets(compared))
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


def test_the_test_between_splits_is_the_paired_t_test_where_it_is_the_stricter():
    def estimate(signals):
        cases = [random_case(n, (120, 60), 1000, signal) for n, signal in enumerate(signals)]
        splits = {n: case.ranks() for n, case in enumerate(cases)}
        return replace(estimate_of(Auc(), splits), bounds=None)

    better, worse = estimate([50, 150, 400]), estimate([0, 0, 0])
    plain = stats.ttest_rel(list(better.values.values()), list(worse.values.values()))
    expected = (*plain.confidence_interval(), plain.pvalue)
    assert better.minus(worse).inference[:3] == pytest.approx(expected)
