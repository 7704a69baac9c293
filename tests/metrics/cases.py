"""Small scored matrices, for checking figures against their definitions."""

from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st

from mdbench.core.ranking import rank_pairs


@dataclass
class Case:
    scores: np.ndarray
    train: np.ndarray
    test: np.ndarray
    candidates: np.ndarray

    def ranks(self, **changes):
        known = int(self.train.sum() + self.test.sum())
        pairs = np.argwhere(self.test)
        return replace(
            rank_pairs(self.scores, pairs, self.candidates, self.train, known), **changes
        )

    def lists(self, per="split"):
        """(labels, scores) of each list that has a held-out pair and a candidate."""
        arrange = {
            "split": lambda m: m.reshape(1, -1),
            "mirna": np.asarray,
            "disease": np.transpose,
        }
        rows = zip(*map(arrange[per], (self.test, self.candidates, self.scores)), strict=True)
        return [
            (test[test | rivals], scores[test | rivals])
            for test, rivals, scores in rows
            if test.any() and rivals.any()
        ]

    def mean(self, figure, per="split"):
        return np.mean([figure(labels, scores) for labels, scores in self.lists(per)])


def random_case(seed, shape=(9, 7), levels=4, signal=0):
    """Scores take `levels` values. Held-out pairs are raised by `signal`."""
    rng = np.random.default_rng(seed)
    role = rng.choice(4, size=shape, p=[0.15, 0.2, 0.55, 0.1])
    role[:2, :2] = [[1, 2], [2, 0]]
    scores = rng.integers(levels, size=shape) + signal * (role == 1)
    return Case(scores.astype(float), role == 0, role == 1, role == 2)


tied_cases = st.builds(
    random_case,
    st.integers(0, 2**32),
    st.tuples(st.integers(2, 9), st.integers(2, 6)),
    st.sampled_from([1, 2, 3, 5, 10**9]),
    st.sampled_from([0, 1]),
)
