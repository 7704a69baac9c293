from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from mdbench import Counts, Metric
from mdbench.results.comparisons import Contest, critical_difference, ranks_across_datasets
from mdbench.results.uncertainty import MEASURED_RESAMPLES, Estimate, bootstrap, holm
from mdbench_plugins.metrics.auc import Auc, DiseaseAuc
from mdbench_plugins.metrics.average_precision import AveragePrecision
from tests.metrics.cases import random_case
from tests.summary.cells import cases, cell, summary


class MeasureOnly(Metric):
    """Stands for a third party's metric, which has no linear form."""

    inner: Metric

    def measure(self, ranks):
        return self.inner.measure(ranks)


def test_the_paired_test_is_a_t_test_widened_for_overlap():
    results = summary(cell("degree", 0), cell("a", 1), cell("b", 3))
    figures = results.splits.query("metric == 'ap'").groupby("model")["value"].apply(np.array)
    held_out = np.mean([case.test.sum() for case in cases(0)])
    widening = np.sqrt(1 + 5 * held_out / (cases(0)[0].ranks().known_pairs - held_out))
    plain = stats.ttest_rel(figures["a"], figures["degree"])
    family = results.tests.query("metric == 'ap' and against == 'degree'").set_index("model")
    row = family.loc["a"]
    assert row["p"] == pytest.approx(2 * stats.t.sf(abs(plain.statistic) / widening, 4))
    low, high = plain.confidence_interval()
    assert row["ci_high"] - row["ci_low"] == pytest.approx((high - low) * widening)
    assert row["difference"] == pytest.approx((low + high) / 2)
    assert family["p_holm"].min() == pytest.approx(2 * family["p"].min())


@pytest.mark.parametrize("splits", [1, 5])
def test_equal_models_do_not_differ(splits):
    tests = summary(cell("degree", 1, splits), cell("a", 1, splits)).tests
    assert len(tests) == 8 and (tests["p"] == 1).all() and (tests["difference"] == 0).all()


def test_holm_on_a_worked_case():
    assert list(holm(np.array([0.04, 0.01, 0.03, 0.6]))) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize("metric", [Auc(), DiseaseAuc()])
def test_the_matrix_product_equals_measuring_each_resample(metric):
    ranks = random_case(0, (30, 12), signal=1).ranks()
    quick = bootstrap(metric, ranks, 0)[:MEASURED_RESAMPLES]
    assert quick == pytest.approx(bootstrap(MeasureOnly(inner=metric), ranks, 0))


@pytest.mark.parametrize("metric", [Auc(), AveragePrecision()])
def test_the_bootstrap_matches_the_spread_over_fresh_draws(metric):
    rng = np.random.default_rng(0)
    template = random_case(0).ranks().take(np.zeros(400, dtype=int))
    disease = np.repeat(np.arange(100), 4)

    def draw():
        score = 1 + rng.normal(size=100)[disease] * 0.6 + rng.normal(size=400) * 0.6
        above = (stats.norm.sf(score) * 20_000).astype(int)
        overall = Counts(above, np.zeros(400, dtype=int), np.full(400, 20_000))
        return replace(template, disease=disease, score=score, overall=overall)

    true_spread = np.std([metric.measure(draw()) for _ in range(400)])
    estimated = np.sqrt(np.mean([bootstrap(metric, draw(), 0).var() for _ in range(40)]))
    assert estimated == pytest.approx(true_spread, rel=0.15)


def test_too_few_diseases_give_no_interval():
    assert bootstrap(Auc(), random_case(0, (30, 2)).ranks(), 0) is None


@pytest.mark.parametrize("models", [2, 7, 40])
def test_critical_difference_uses_the_studentised_range(models):
    quantile = stats.studentized_range.ppf(0.95, models, np.inf) / np.sqrt(2)
    expected = quantile * np.sqrt(models * (models + 1) / (6 * 4))
    assert critical_difference(models, 4) == pytest.approx(expected, rel=1e-4)


def test_ranks_across_datasets_agree_with_friedman():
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
    assert rows[0]["friedman_p"] == pytest.approx(stats.friedmanchisquare(*figures.T).pvalue)
