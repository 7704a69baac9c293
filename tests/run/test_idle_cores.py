import threading

import numpy as np

import mdbench
from mdbench.verification.altered_views import with_idle_cores
from mdbench_plugins.models.mdstack import MdStack
from tests.run.support import SMALL


def test_a_lone_fit_gets_the_idle_cores(tmp_path):
    class Meets(mdbench.Model):
        name, needs = "meets", ()

        def score(self, train):
            both = threading.Barrier(2, timeout=30)
            assert sorted(train.map(lambda _: both.wait(), "ab")) == [0, 1]
            return train.associations

    suite = {"datasets": [SMALL], "models": ["degree"], "protocols": ["holdout"]}
    mdbench.run(suite, cache=tmp_path, jobs=1)
    assert not mdbench.run(suite | {"models": [Meets()]}, cache=tmp_path, jobs=2).failed


def test_mdstack_gives_the_same_bits_on_idle_cores():
    model = MdStack(folds=3, epochs=1)
    train = mdbench.training_view(SMALL, model)
    np.testing.assert_array_equal(model.score(with_idle_cores(train)), model.score(train))
