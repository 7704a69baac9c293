"""The random control."""

from mdbench import Floats, Model, Training


class Random(Model):
    """Scores drawn uniformly at random. It shows what each metric gives for no knowledge."""

    name = "random"
    needs = ()
    # Chance is a fair control under every protocol, so none should skip it.
    new_disease = True
    new_mirna = True

    def score(self, train: Training) -> Floats:
        return train.rng().random(train.shape)

    def memory(self, mirnas: int, diseases: int) -> int:
        return 8 * mirnas * diseases
