import numpy as np

from mdbench import Floats, Model, Training, hookimpl


class Twin(Model):
    """propagate.m in Python, to show that nothing is lost in the exchange of files."""

    name = "propagate-python"
    alpha: float = 0.5

    def score(self, train: Training) -> Floats:
        by_mirna = self._spread(train.mirna_similarity, train.associations)
        by_disease = self._spread(train.disease_similarity, train.associations.T)
        return np.round((by_mirna + by_disease.T) / 2, 9)

    def _spread(self, similarity: Floats, labels: Floats) -> Floats:
        sums = np.outer(similarity.sum(axis=1), similarity.sum(axis=0))
        graph = similarity / np.sqrt(np.maximum(sums, np.finfo(float).eps))
        return (1 - self.alpha) * np.linalg.solve(np.eye(len(graph)) - self.alpha * graph, labels)


@hookimpl
def mdbench_models() -> list[type[Model]]:
    return [Twin]
