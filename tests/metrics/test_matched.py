"""matched-auc, against a literal loop."""

import numpy as np
import pytest
from hypothesis import given

import mdbench
from mdbench import Skip
from mdbench.core import matching
from mdbench_plugins.metrics.matched_auc import MatchedAuc
from tests.metrics.cases import random_case, tied_cases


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
    if expected := chances(case.scores, case.train, case.test, case.candidates):
        assert MatchedAuc().measure(case.ranks()) == pytest.approx(np.mean(expected))
    else:
        with pytest.raises(Skip):
            MatchedAuc().measure(case.ranks())


def test_ranking_a_few_pairs_at_a_time_changes_nothing(monkeypatch):
    case = random_case(0, (90, 9))
    whole = case.ranks()
    monkeypatch.setattr(matching, "_COMPARISONS_AT_ONCE", 100)
    assert np.array_equal(case.ranks().matched, whole.matched)
    assert case.ranks().matched_rivals == pytest.approx(whole.matched_rivals)


def test_a_mirnas_tally_is_what_the_pairs_lose_if_its_candidates_count_for_more():
    case = random_case(0, (30, 9))
    degrees, step = case.train.sum(axis=1), 1e-6

    def total_credit(weights):
        total = 0
        for mirna, disease in np.argwhere(case.test):
            peers = case.candidates[:, disease] & (degrees == degrees[mirna])
            wins = (np.sign(case.scores[mirna, disease] - case.scores[peers, disease]) + 1) / 2
            total += np.average(wins, weights=weights[peers]) if peers.any() else 0
        return total

    lost = [(total_credit(np.ones(30)) - total_credit(1 + step * one)) / step for one in np.eye(30)]
    cost, if_all_alike = case.ranks().matched_rivals[:, :30]
    assert cost - if_all_alike == pytest.approx(lost, abs=1e-4)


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
