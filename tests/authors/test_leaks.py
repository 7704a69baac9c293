import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdbench.verification.leaks import LIMIT, resemblance
from mdbench.verification.run import TRIALS
from tests.authors import cheats


def audit(component, seed=0):
    trial = TRIALS[component.kind](component)
    return resemblance(trial.matrices, trial.layout(), trial.view(cheats.Private()), seed)


@pytest.mark.parametrize("cheat", [*cheats.MODELS, cheats.SavedSimilarity])
def test_each_side_door_is_found(cheat):
    assert audit(cheat(source="private")).z > LIMIT


def test_an_honest_deterministic_model_leaves_no_remainder():
    assert audit(cheats.ByName(source="private", weight=0)) is None


class BreaksTiesByPosition(cheats.Cheat):
    name = "ties"

    def score(self, train):
        overlap = train.associations @ train.associations.T
        nearest = np.argsort(-overlap, axis=1, kind="stable")[:, :10]
        return train.associations[nearest].sum(axis=1)


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_noise_and_ties_raise_no_alarm(seed):
    assert audit(cheats.ByName(source="private", weight=0, noise=1), seed).z < LIMIT
    assert audit(BreaksTiesByPosition(), seed).z < LIMIT
