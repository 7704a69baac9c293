import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from mdbench import Metric, Ranks, Skip
from mdbench.results.summarize import summarize
from mdbench.results.table_columns import COLUMNS
from mdbench.runner.cell import Cell
from mdbench_plugins.metrics.auc import Auc
from mdbench_plugins.metrics.average_precision import AveragePrecision, DiseaseAp
from mdbench_plugins.metrics.mrr import Mrr
from mdbench_plugins.metrics.ndcg import Ndcg
from mdbench_plugins.metrics.top_k import Hits, Precision, Recall
from tests.summary.cells import METRICS, cases, cell, numbered, summary


def test_mean_and_std_are_over_splits():
    results = summary(cell("a", 2))
    figures = [case.mean(roc_auc_score) for case in cases(2)]
    row = results.table.iloc[0]
    assert (row["mean"], row["std"]) == pytest.approx((np.mean(figures), np.std(figures, ddof=1)))
    assert (row["n"], row["status"], row["way"], row["interval"]) == (
        5,
        "ok",
        "refit",
        "two-way-clustered",
    )
    assert list(results.splits.query("metric == 'auc'")["value"]) == pytest.approx(figures)
    assert not results.failed


def test_skipped_and_failed_pairings_keep_their_rows():
    results = summary(
        Cell("toy", "gip", "a", "kfold", "skipped", "needs expression"),
        Cell("toy", "gip", "b", "kfold", "failed", "out of memory"),
        cell("c", 1, ranks={"pair_level": False}),
    )
    table = results.table
    assert list(table["status"]) == ["skipped"] * 4 + ["failed"] * 4 + ["ok", "ok", "skipped", "ok"]
    absent = table[table["status"] != "ok"]
    assert absent["mean"].isna().all() and (absent["n"] == 0).all() and absent["reason"].all()
    assert results.failed


@pytest.mark.parametrize("figure", [lambda: 1 / 0, lambda: np.nan, lambda: None])
def test_a_faulty_metric_fails_only_its_own_rows(figure):
    class Faulty(Metric):
        def measure(self, ranks):
            return figure()

    table = summary(cell("a", 1), metrics={"faulty": Faulty(), "auc": Auc()}).table
    assert list(table["status"]) == ["failed", "ok"]


def test_splits_that_a_metric_skips_are_not_counted():
    first = cases(1)[0].ranks()

    class Picky(Metric):
        def measure(self, ranks):
            if np.array_equal(ranks.score, first.score):
                raise Skip("not this one")
            return 0.5

    assert list(summary(cell("a", 1), metrics={"picky": Picky()}).table["n"]) == [4]


def test_leave_one_out_blocks_give_one_figure_with_an_interval():
    blocks = cell("a", 2, ranks={"pooled": True})
    results = summary(blocks, cell("degree", 0, ranks={"pooled": True}))
    row = results.table.iloc[0]
    pooled = Ranks.concatenate([record.ranks for record in blocks.records.values()])
    assert row["mean"] == pytest.approx(pooled.overall.share_below().mean())
    assert row["n"] == 1 and np.isnan(row["std"])
    assert row["ci_low"] < row["mean"] < row["ci_high"]
    assert set(results.splits["split"]) == {"pooled"}
    assert set(results.tests["test"]) == {row["interval"]} == {"two-way-clustered"}


@pytest.mark.parametrize("splits", [1, 5])
def test_a_row_depends_on_neither_other_entries_nor_run_times(splits):
    alone = summary(cell("a", 2, splits)).table
    among = summary(cell("b", 1, splits), cell("a", 2, splits, seconds=9)).table
    pd.testing.assert_frame_equal(alone, among[4:].reset_index(drop=True), check_exact=True)


def test_a_grid_point_is_never_the_best():
    point = cell("a[rank=2]", 8, grid="a", point={"rank": 2})
    results = summary(cell("degree", 0), cell("b", 2), point)
    tested = results.tests.query("metric == 'auc'")[["against", "model", "reference"]]
    assert tested.to_numpy().tolist() == [["best", "degree", "b"], ["degree", "b", "degree"]]
    assert json.loads(results.grid["point"][0]) == {"rank": 2}
    assert list(results.grid["mean"]) == list(results.table.query("grid == 'a'")["mean"])


def test_the_floor_is_found_under_another_label():
    manifest = {"resolved": {"models": {"counts": {"name": "degree"}, "a": {"name": "a"}}}}
    cells = [cell("counts", 0), cell("a", 2)]
    tests = summarize(cells, METRICS, manifest, numbered(cells)).tests
    assert set(tests.query("against == 'degree'")["reference"]) == {"counts"}


def test_tuned_parameters_stand_beside_their_split():
    plain = cell("a", 1, splits=2)
    records = {name: replace(one, tuned={"at": name}) for name, one in plain.records.items()}
    splits = summary(replace(plain, records=records)).splits
    assert [json.loads(tuned)["at"] for tuned in splits["tuned"]] == list(splits["split"])


def test_breakdowns_agree_with_the_metrics():
    metrics = [Hits(k=5), Recall(k=5), Auc(warm=True), AveragePrecision(warm=True), DiseaseAp()]
    metrics.append(Auc(min_degree=1, max_degree=4, degree_of="mirna"))
    results = summary(cell("a", 2, splits=1), metrics={m.default_label: m for m in metrics})
    at_5 = results.hits.set_index("k").loc[5]
    band = results.bands.set_index(["side", "band"]).loc["mirna", "1-4"]
    warm = results.warm.iloc[0]
    shown = [at_5["hits"], at_5["recall"], warm["warm_auc"], warm["warm_ap"]]
    shown += [results.diseases["ap"].mean(), band["auc"]]
    assert shown == pytest.approx(list(results.table["mean"]), abs=1e-4)


def test_each_disease_is_named_and_averaged_over_splits():
    names = [f"disease {letter}" for letter in "abcdefghijkl"]
    row = summarize([cell("a", 2)], METRICS, {}, {("toy", "kfold"): names}).diseases.iloc[0]
    first = [case.lists("disease")[0] for case in cases(2)]
    assert row["disease"] == "disease a"
    assert row["pairs"] == np.any([case.test[:, 0] for case in cases(2)], axis=0).sum()
    assert row["auc"] == pytest.approx(np.mean([roc_auc_score(*one) for one in first]), abs=1e-4)


def test_curves_follow_scikit_learn_through_ties():
    curves = summary(cell("a", 2, splits=1)).curves
    [(labels, scores)] = cases(2)[0].lists()
    roc = curves.query("curve == 'roc'")
    expected = np.interp(roc["x"], *roc_curve(labels, scores)[:2])
    assert list(roc["y"]) == pytest.approx([0, *expected[1:]], abs=1e-4)
    area = curves.query("curve == 'pr'")["y"].mean()
    assert area == pytest.approx(average_precision_score(labels, scores), abs=0.01)


def test_local_ranks_have_no_overall_breakdowns():
    results = summary(cell("a", 2, ranks={"local": True}))
    assert results.warm.empty and set(results.curves["curve"]) == {"roc"}
    area = np.trapezoid(results.curves["y"], results.curves["x"])
    assert area == pytest.approx(results.table["mean"][0], abs=0.005)


def test_repeats_do_not_multiply_the_held_out_pairs():
    once = cell("a", 2, splits=1)
    again = replace(once, records=dict.fromkeys("abc", once.records["fold-0"]))
    for name in ("diseases", "bands"):
        pd.testing.assert_frame_equal(getattr(summary(again), name), getattr(summary(once), name))


def test_sampled_negatives_have_no_figure_of_the_top_places():
    metrics = METRICS | {m.name: m for m in (Hits(), Precision(), Recall(), Ndcg(), Mrr())}
    results = summary(cell("a", 2, ranks={"negative_ratio": 1.0}), metrics=metrics)
    assert list(results.table.query("status == 'ok'")["metric"]) == ["auc", "ap", "disease-auc"]
    assert results.table.query("status != 'ok'")["reason"].str.contains("a sample").all()
    assert results.hits.empty and set(results.curves["curve"]) == {"roc", "pr"}


def test_leaks_are_measured_against_the_honest_recipe_which_may_appear_nowhere_else():
    leaking = replace(cell("a", 4), similarity="published", leaks=True, honest_recipe="like")
    like = replace(cell("a", 2), similarity="like", listed=False)
    results = summary(cell("a", 3), like, replace(like, model="b"), leaking)
    for name in COLUMNS.keys() - {"leaks"}:
        assert "like" not in set(getattr(results, name)["similarity"])
    row = results.leaks.set_index("metric").loc["auc"]
    low, high = (np.mean([case.mean(roc_auc_score) for case in cases(n)]) for n in (2, 4))
    assert (row.honest, row.leaking, row.difference) == pytest.approx((low, high, high - low))
    assert 0 < row.ci_low < row.difference < row.ci_high

    broken = summary(replace(like, status="failed", reason="no memory"), leaking).leaks
    assert broken["difference"].isna().all() and set(broken["reason"]) == {"failed: no memory"}


def test_a_notebook_shows_a_table_in_which_labels_stay_text():
    page = summary(cell("<b>a</b>", 2, leaks=True))._repr_html_()
    assert "&lt;b&gt;a" in page and "<b>" not in page and "<th>leaks</th>" in page


def test_records_that_cells_share_are_measured_once():
    calls = []

    def counting(metric, work):
        calls.append(metric.name)
        return work()

    first = cell("degree", 1, records_key="one")
    local = {n: replace(r, ranks=replace(r.ranks, local=True)) for n, r in first.records.items()}
    another = replace(first, model="a", records=local, records_key="two")
    cells = [first, replace(first, similarity="other"), another]
    means = summarize(cells, {"auc": Auc()}, {}, numbered(cells), guard=counting).table["mean"]
    assert len(calls) == 2 and means[0] == means[1] != means[2]
