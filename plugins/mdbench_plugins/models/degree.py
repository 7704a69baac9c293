import numpy as np

from mdbench import Floats, Model, Training


class Degree(Model):
    """The floor under every comparison: (pairs of the miRNA + 1) x (pairs of the disease + 1).

    It knows only how much each has been studied. A method that does not beat it has shown nothing.
    """

    name = "degree"
    needs = ()
    new_disease = True
    new_mirna = True
    deterministic = True

    def score(self, train: Training) -> Floats:
        return np.outer(train.known.sum(axis=1) + 1.0, train.known.sum(axis=0) + 1.0)

    def memory(self, mirnas: int, diseases: int) -> int:
        return 8 * mirnas * diseases
