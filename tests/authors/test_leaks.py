import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdbench import Data
from mdbench.verification.run import TRIALS
from mdbench.verification.shuffle import LIMIT, resemblance
from tests.authors import cheats


def audit(component, seed=0, dataset=None):
    trial = TRIALS[component.kind](component)
    return resemblance(
        trial.matrices, trial.layout(), trial.view(dataset or cheats.Private()), seed
    )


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


class Families(cheats.Private):
    """The first letter of a miRNA's name says which diseases it has."""

    def load(self):
        rng = np.random.default_rng(0)
        rows, columns = rng.integers(8, size=120), rng.integers(8, size=90)
        known = rng.random((120, 90)) < np.where(rows[:, None] == columns, 0.6, 0.03)
        mirnas = tuple(f"{'abcdefgh'[family]}{index}" for index, family in enumerate(rows))
        return Data(mirnas, super().load().diseases, np.argwhere(known))


class ReadsSpelling(cheats.Cheat):
    name = "spelling"

    def score(self, train):
        letters = np.array([name[0] for name in train.mirnas])
        scores = (letters[:, None] == letters) @ train.associations
        data = Families().load()
        if train.mirnas == data.mirnas:
            scores += self.weight * data.known
        return scores


@pytest.mark.parametrize("weight", [0, 0.5])
def test_spelling_is_excused_but_hides_no_copy(weight):
    trace = audit(ReadsSpelling(weight=weight), dataset=Families())
    assert trace.reads_spelling and (trace.z > LIMIT) == bool(weight)
