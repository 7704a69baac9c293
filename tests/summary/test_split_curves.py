import numpy as np
import pytest

from tests.report.made_up import cell, results_of


def test_each_splits_curve_has_that_splits_area():
    results = results_of([cell("a", 1.5), cell("a", 1.5, protocol="loocv")])
    assert set(results.split_curves["protocol"]) == {"kfold"}
    roc = results.split_curves.query("curve == 'roc'").groupby("split")
    areas = {split: np.trapezoid(rows["y"], rows["x"]) for split, rows in roc}
    measured = results.splits.query("metric == 'auc' and protocol == 'kfold'")
    assert areas == pytest.approx(measured.set_index("split")["value"].to_dict(), abs=0.003)
