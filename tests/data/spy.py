"""What a model is shown in a real run."""

from typing import ClassVar

import numpy as np

import mdbench


class Spy(mdbench.Model):
    """It keeps its views, and scores nothing."""

    name = "spy"
    needs = ()
    wants = ("targets",)
    new_disease = new_mirna = True
    seen: ClassVar[list] = []

    def score(self, train):
        self.seen.append(train)
        return np.zeros(train.shape)


def views(dataset, protocol, folder, order="file"):
    Spy.seen.clear()
    suite = {
        "datasets": [dataset],
        "models": [{"name": Spy(), "order": order}],
        "protocols": [protocol],
        "metrics": ["auc"],
    }
    assert not mdbench.run(suite, cache=folder, debug=True).failed
    return list(Spy.seen)
