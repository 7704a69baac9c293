"""matched-auc, against a literal loop."""

import numpy as np
import pytest
from hypothesis import given

import mdbench
from mdbench import Skip
from mdbench_plugins.metrics.matched_auc import MatchedAuc
from tests.metrics.cases import tied_cases
from tests.run.support import SMALL


def chances(scores, train, test, candidates):
    """For each held-out pair that has a matched candidate."""
    found = []
    for mirna, disease in np.argwhere(test):
        wins = [
            (np.sign(scores[mirna, disease] - scores[other, disease]) + 1) / 2
            for other in range(len(scores))
            if candidates[other, disease] and train[other].sum() == train[mirna].sum()
        ]
        if wins:
            found.append(np.mean(wins))
    return found


@given(tied_cases)
def test_it_is_the_mean_over_the_pairs_that_have_a_matched_candidate(case):
    expected = chances(case.scores, case.train, case.test, case.candidates)
    if expected and case.train[case.test.any(axis=1)].any():
        assert MatchedAuc().measure(case.ranks()) == pytest.approx(np.mean(expected))
    else:
        with pytest.raises(Skip):
            MatchedAuc().measure(case.ranks())


def test_it_is_skipped_where_every_tested_mirna_is_new():
    protocols = [{"name": name, "folds": 2} for name in ("new-mirna", "new-both", "new-disease")]
    results = mdbench.run({"datasets": [SMALL], "models": [], "protocols": protocols}, debug=True)
    assert list(results.matched.status) == ["skipped", "skipped", "ok"]
    assert "nothing to match" in results.matched.reason[0]


class Erratic(mdbench.Model):
    """Scores that change with every training pair."""

    name = "erratic"
    needs = ()

    def score(self, train):
        return erratic_scores(train.known)


def erratic_scores(known):
    """They do not depend on the order in which a file lists the names."""
    return (1.0 * known @ known.T @ known + known.sum()) % 4


def test_leave_one_out_matches_on_the_degrees_of_each_pairs_own_fit(tmp_path):
    known = np.random.default_rng(0).random((20, 8)) < 0.3
    known = known[known.any(axis=1)]
    path = tmp_path / "pairs.csv"
    path.write_text("mirna,disease\n" + "".join(f"m{m:02},d{d}\n" for m, d in np.argwhere(known)))
    suite = {
        "datasets": [{"name": "file", "path": str(path)}],
        "models": [Erratic()],
        "protocols": ["loocv"],
        "metrics": ["matched-auc"],
    }
    means = mdbench.run(suite, cache=tmp_path / "cache").table.set_index("model")["mean"]
    expected = []
    for pair in np.argwhere(known):
        test = mdbench.mask_of(pair[None], known.shape)
        expected += chances(erratic_scores(known & ~test), known & ~test, test, ~known)
    assert means["erratic"] == pytest.approx(np.mean(expected))
    assert means["degree"] == 0.5
